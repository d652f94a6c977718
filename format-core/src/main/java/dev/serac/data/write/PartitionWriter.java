package dev.serac.data.write;

import dev.serac.format.BatchWriter;
import dev.serac.format.FileFormat;
import dev.serac.format.MetricsModes;
import dev.serac.manifest.ContentFile;
import dev.serac.partition.Partition;
import dev.serac.vector.Batch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one partition's rows to one file after another, each of about the target size. */
final class PartitionWriter implements AutoCloseable {
  private final WriteSpec write;
  private final Partition partition;
  private final Consumer<ContentFile> finished;
  private final FileFormat format;
  private final long targetSize;
  private @Nullable BatchWriter file;
  private String path = "";

  PartitionWriter(WriteSpec write, Partition partition, Consumer<ContentFile> finished) {
    this.write = write;
    this.partition = partition;
    this.finished = finished;
    this.format = write.format();
    this.targetSize = write.targetFileSize();
  }

  void write(Batch batch) {
    if (file == null) {
      path = write.newLocation(partition, format);
      MetricsModes modes = write.metricsModes();
      file =
          FileWriters.open(
              format,
              write.storage().create(path),
              write.schema().struct(),
              write.settings(),
              modes);
    }
    file.write(batch);
    if (file.estimatedLength() >= targetSize) {
      finishFile();
    }
  }

  long bufferedBytes() {
    return file == null ? 0 : file.bufferedBytes();
  }

  void flush() {
    if (file != null) {
      file.flush();
    }
  }

  void finishFile() {
    if (file != null) {
      finished.accept(
          ContentFile.data(path, format, partition, file.finish(), write.sortOrderId()));
      close();
    }
  }

  /** Discards the unfinished file, if there is one. */
  @Override
  public void close() {
    BatchWriter open = file;
    file = null;
    if (open != null) {
      open.close();
    }
  }
}
