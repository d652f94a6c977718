package dev.serac.spark.rowlevel;

import dev.serac.manifest.ContentFile;
import dev.serac.storage.Handoff;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What one task did.
 *
 * @param files the inserted rows, and the new versions of updated ones
 * @param dead the positions of deleted and updated rows, by data file
 */
record TaskChanges(List<ContentFile> files, Map<String, Handoff> dead, long rowsUpdated)
    implements Serializable {}
