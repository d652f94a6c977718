package dev.serac.data.write;

import dev.serac.avro.AvroWriter;
import dev.serac.error.SeracException;
import dev.serac.format.BatchWriter;
import dev.serac.format.FileFormat;
import dev.serac.format.MetricsModes;
import dev.serac.metadata.TableProperties;
import dev.serac.orc.OrcWriter;
import dev.serac.parquet.write.ParquetWriter;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.OutputFile;

/** Opens the writer of a file format. */
public final class FileWriters {
  private FileWriters() {}

  /** The writer closes {@code file}. If none can be opened, the file is discarded at once. */
  public static BatchWriter open(
      FileFormat format, OutputFile file, StructType type, Settings settings, MetricsModes modes) {
    try {
      return switch (format) {
        case PARQUET -> ParquetWriter.create(file, type, settings, modes);
        case ORC -> new OrcWriter(file, type, settings, modes);
        case AVRO -> AvroWriter.ofRows(file, type, settings, modes);
        case PUFFIN ->
            throw SeracException.unsupported(
                "Cannot write rows to %s. Set %s to parquet, orc or avro.",
                file.path(), TableProperties.FILE_FORMAT);
      };
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }
}
