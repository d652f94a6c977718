package dev.serac.orc;

import dev.serac.error.SeracException;
import dev.serac.format.BatchChecker;
import dev.serac.format.BatchWriter;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsCollector;
import dev.serac.format.MetricsModes;
import dev.serac.schema.NameMapping;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.OutputFile;
import dev.serac.vector.Batch;
import dev.serac.vector.Rows;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.MemoryManagerImpl;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.WriterEncryptionVariant;

/** Writes batches to an ORC file. */
public final class OrcWriter implements BatchWriter {
  private static final String PREFIX = "write.orc.";

  /** A guess at how much smaller buffered values become in the file. */
  private static final int BUFFER_SHRINKAGE = 3;

  private final OutputFile file;
  private final StructType type;
  private final BatchChecker checker;
  private final MetricsCollector metrics;
  private final VectorizedRowBatch vectors;
  private final Map<Integer, TypeDescription> columns;
  private final Writer writer;

  /** Starts a file, which this writer then owns. */
  public OrcWriter(OutputFile file, StructType type, Settings properties, MetricsModes modes) {
    this.file = file;
    this.type = type;
    checker = new BatchChecker(type, file.path());
    metrics = new MetricsCollector(type, modes);
    TypeDescription schema = OrcTypes.of(type);
    columns = OrcTypes.columnsById(schema, NameMapping.EMPTY);
    vectors = schema.createRowBatchV2();
    OrcFile.WriterOptions options = options(properties).setSchema(schema);
    try {
      // The library ends by closing its stream, which would discard the file.
      FSDataOutputStream stream = new FSDataOutputStream(CloseShieldOutputStream.wrap(file), null);
      options.physicalWriter(new PhysicalFsWriter(stream, options, new WriterEncryptionVariant[0]));
      writer = new WriterImpl(null, new Path("orc"), options);
    } catch (IOException e) {
      throw SeracException.io("write", file.path(), e);
    }
  }

  /**
   * The footer is left to claim the hybrid calendar, as Apache Iceberg's does: given the proleptic
   * one, its reader would shift days before 1582.
   */
  private static OrcFile.WriterOptions options(Settings properties) {
    Properties strategy = new Properties();
    strategy.setProperty(
        OrcConf.COMPRESSION_STRATEGY.getAttribute(),
        properties
            .choice(PREFIX + "compression-strategy", OrcFile.CompressionStrategy.SPEED)
            .name());
    return OrcFile.writerOptions(strategy, new Configuration(false))
        .useUTCTimestamp(true)
        .blockPadding(false)
        // The task has one budget for all its writers, in place of the library's for the JVM.
        .memory(new MemoryManagerImpl(Long.MAX_VALUE))
        .stripeSize(properties.longAtLeast(1, PREFIX + "stripe-size-bytes", 64 << 20))
        .compress(properties.choice(PREFIX + "compression-codec", CompressionKind.ZLIB))
        .bloomFilterColumns(properties.text(PREFIX + "bloom.filter.columns", ""))
        .bloomFilterFpp(properties.positive(PREFIX + "bloom.filter.fpp", 0.99, 0.05));
  }

  @Override
  public void write(Batch batch) {
    checker.check(batch);
    metrics.add(batch);
    try {
      for (int from = 0; from < batch.size(); from += vectors.size) {
        vectors.size = Math.min(batch.size() - from, vectors.getMaxSize());
        int[] rows = Rows.range(from, from + vectors.size);
        VectorWriter.writeFields(type.fields(), batch.columns(), rows, vectors.cols);
        writer.addRowBatch(vectors);
      }
    } catch (IOException e) {
      throw SeracException.io("write", file.path(), e);
    }
  }

  @Override
  public long estimatedLength() {
    return file.position() + bufferedBytes() / BUFFER_SHRINKAGE;
  }

  @Override
  public long bufferedBytes() {
    return writer.estimateMemory();
  }

  @Override
  public void flush() {
    try {
      writer.writeIntermediateFooter();
    } catch (IOException e) {
      throw SeracException.io("write", file.path(), e);
    }
  }

  @Override
  public FileMetrics finish() {
    try {
      writer.close();
      ColumnStatistics[] statistics = writer.getStatistics();
      Map<Integer, Long> sizes = new HashMap<>();
      columns.forEach((id, column) -> sizes.put(id, statistics[column.getId()].getBytesOnDisk()));
      return new FileMetrics(
          writer.getNumberOfRows(),
          file.finish(),
          metrics.finish(sizes),
          writer.getStripes().stream().map(StripeInformation::getOffset).toList());
    } catch (IOException e) {
      throw SeracException.io("write", file.path(), e);
    }
  }

  @Override
  public void close() {
    file.close();
  }
}
