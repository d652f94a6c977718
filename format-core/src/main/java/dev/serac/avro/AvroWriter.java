package dev.serac.avro;

import dev.serac.error.SeracException;
import dev.serac.format.BatchChecker;
import dev.serac.format.BatchWriter;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsCollector;
import dev.serac.format.MetricsMode;
import dev.serac.format.MetricsModes;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.OutputFile;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.StructColumn;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;

/** Writes batches to an Avro container file. */
public final class AvroWriter implements BatchWriter {
  /** The values of {@code write.avro.compression-codec}. */
  public enum Codec {
    UNCOMPRESSED,
    SNAPPY,
    GZIP,
    ZSTD
  }

  private final OutputFile file;
  private final Cursor cursor;
  private final DataFileWriter<Column> container;
  private final BatchChecker checker;
  private final MetricsCollector metrics;
  private long recordCount;

  /**
   * Starts a file without column statistics, which this writer then owns.
   *
   * @param header entries for the container's metadata
   */
  public AvroWriter(
      OutputFile file,
      StructType type,
      String recordName,
      Map<String, String> header,
      CodecFactory codec) {
    this(file, type, recordName, header, codec, new MetricsModes(MetricsMode.NONE, Map.of()));
  }

  private AvroWriter(
      OutputFile file,
      StructType type,
      String recordName,
      Map<String, String> header,
      CodecFactory codec,
      MetricsModes modes) {
    this.file = file;
    this.checker = new BatchChecker(type, file.path());
    this.metrics = new MetricsCollector(type, modes);
    this.cursor = new Cursor(ValueEncoder.ofRecord(type.fields()));
    this.container = new DataFileWriter<>(cursor).setCodec(codec);
    header.forEach(container::setMeta);
    io(() -> container.create(AvroSchemas.of(type, recordName), file));
  }

  /** Starts a data or delete file, by a table's {@code write.avro.*} properties. */
  public static AvroWriter ofRows(
      OutputFile file, StructType type, Settings properties, MetricsModes modes) {
    return new AvroWriter(file, type, "table", Map.of(), codec(properties, "write.avro."), modes);
  }

  /**
   * The codec that the properties {@code compression-codec} and {@code compression-level} name.
   *
   * @param prefix such as {@code write.avro.} or {@code write.manifest.}
   */
  public static CodecFactory codec(Settings properties, String prefix) {
    String level = prefix + "compression-level";
    return switch (properties.choice(prefix + "compression-codec", Codec.GZIP)) {
      case UNCOMPRESSED -> CodecFactory.nullCodec();
      case SNAPPY -> CodecFactory.snappyCodec();
      case GZIP -> CodecFactory.deflateCodec(Math.min(9, properties.intAtLeast(-1, level, -1)));
      case ZSTD -> CodecFactory.zstandardCodec(properties.intAtLeast(-7, level, 1), true);
    };
  }

  @Override
  public void write(Batch batch) {
    checker.check(batch);
    metrics.add(batch);
    StructColumn rows = new StructColumn(batch.columns());
    io(
        () -> {
          for (cursor.row = 0; cursor.row < batch.size(); cursor.row++) {
            container.append(rows);
          }
        });
    recordCount += batch.size();
  }

  @Override
  public long estimatedLength() {
    return file.position();
  }

  @Override
  public long bufferedBytes() {
    return DataFileConstants.DEFAULT_SYNC_INTERVAL;
  }

  @Override
  public void flush() {
    io(container::flush);
  }

  @Override
  public FileMetrics finish() {
    flush();
    return new FileMetrics(recordCount, file.finish(), metrics.finish(Map.of()), List.of());
  }

  @Override
  public void close() {
    file.close();
  }

  private interface Step {
    void run() throws IOException;
  }

  private void io(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      throw SeracException.io("write", file.path(), e);
    }
  }

  /** Presents one row of the columns as the container's next datum. */
  private static final class Cursor implements DatumWriter<Column> {
    private final ValueEncoder encoder;
    private int row;

    Cursor(ValueEncoder encoder) {
      this.encoder = encoder;
    }

    @Override
    public void setSchema(Schema schema) {}

    @Override
    public void write(Column rows, Encoder out) throws IOException {
      encoder.encode(rows, row, (BinaryEncoder) out);
    }
  }
}
