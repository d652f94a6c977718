package dev.serac.maintain.imports;

import dev.serac.format.FileFormat;
import dev.serac.partition.Partition;
import java.io.Serializable;

/** A file to import, and the partition of the table that its rows belong to. */
public record ForeignFile(String path, long length, FileFormat format, Partition partition)
    implements Serializable {}
