package dev.serac.parquet.write;

import dev.serac.format.BatchChecker;
import dev.serac.format.BatchWriter;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsMode;
import dev.serac.format.MetricsModes;
import dev.serac.format.ValueStats;
import dev.serac.parquet.Codec;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.OutputFile;
import dev.serac.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes batches to one Parquet file, a column at a time. */
public final class ParquetWriter implements BatchWriter {
  /** How many rows go into a row group before its size is known well enough to take more. */
  private static final int MIN_ROWS_PER_CHECK = 100;

  private final OutputFile file;
  private final StructType type;
  private final MetricsModes modes;
  private final WriterOptions options;
  private final BatchChecker checker;
  private final List<Leaf> leaves;
  private final Footer footer;
  private final Codec codec;
  private final FileSink out;
  private final List<ValueStats> stats;
  private final long[] sizes;
  private RowGroupWriter rowGroup;

  private ParquetWriter(OutputFile file, StructType type, Settings settings, MetricsModes modes) {
    FileSchema schema = new FileSchema(type);
    this.file = file;
    this.type = type;
    this.modes = modes;
    this.options = new WriterOptions(settings, Schema.of(type));
    this.checker = new BatchChecker(type, file.path());
    this.leaves = schema.leaves();
    this.footer = new Footer(schema);
    this.codec = options.newCodec();
    this.out = new FileSink(file);
    this.stats = leaves.stream().map(leaf -> new ValueStats(leaf.field().type())).toList();
    this.sizes = new long[leaves.size()];
    this.rowGroup = new RowGroupWriter(leaves, options, codec);
    out.write(Footer.MAGIC);
  }

  /** Starts a file under the {@code write.parquet.*} settings. The writer closes {@code file}. */
  public static BatchWriter create(
      OutputFile file, StructType type, Settings settings, MetricsModes modes) {
    return new ParquetWriter(file, type, settings, modes);
  }

  @Override
  public void write(Batch batch) {
    checker.check(batch);
    for (int from = 0; from < batch.size(); ) {
      int to = from + (int) Math.min(batch.size() - from, rowsBeforeCheck());
      rowGroup.write(type, batch.columns(), from, to);
      if (rowGroup.estimatedLength() >= options.rowGroupBytes) {
        flush();
      }
      from = to;
    }
  }

  @Override
  public long estimatedLength() {
    return out.position() + rowGroup.estimatedLength();
  }

  @Override
  public long bufferedBytes() {
    return rowGroup.rows() == 0 ? 0 : rowGroup.retainedBytes();
  }

  @Override
  public void flush() {
    if (rowGroup.rows() > 0) {
      writeRowGroup();
      rowGroup = new RowGroupWriter(leaves, options, codec);
    }
  }

  @Override
  public FileMetrics finish() {
    if (rowGroup.rows() > 0) {
      writeRowGroup();
    }
    footer.writeTo(out);
    return new FileMetrics(footer.rows(), out.finish(), columnMetrics(), footer.splitOffsets());
  }

  @Override
  public void close() {
    codec.close();
    file.close();
  }

  /** Half the rows that the row group seems to have room for. */
  private long rowsBeforeCheck() {
    long length = rowGroup.estimatedLength();
    double room = (double) (options.rowGroupBytes - length) / (length + 1) * rowGroup.rows();
    return Math.max(MIN_ROWS_PER_CHECK, (long) (room / 2));
  }

  private void writeRowGroup() {
    List<ChunkWriter> chunks = rowGroup.chunks();
    List<ChunkWriter.Written> written = new ArrayList<>();
    for (int i = 0; i < chunks.size(); i++) {
      long start = out.position();
      written.add(chunks.get(i).writeTo(out));
      sizes[i] += out.position() - start;
      stats.get(i).merge(chunks.get(i).stats());
    }
    for (int i = 0; i < chunks.size(); i++) {
      chunks.get(i).writeBloomFilter(out, written.get(i).chunk());
    }
    footer.addRowGroup(written, rowGroup.rows());
  }

  /** Counts within lists and maps would not be of rows, so those fields get only their size. */
  private Map<Integer, ColumnMetrics> columnMetrics() {
    Map<Integer, ColumnMetrics> metrics = new TreeMap<>();
    for (int i = 0; i < leaves.size(); i++) {
      Leaf leaf = leaves.get(i);
      MetricsMode mode = modes.forField(leaf.field().id());
      Long size = leaf.field().type() == Primitive.VARIANT ? null : sizes[i];
      if (mode.counts()) {
        metrics.put(
            leaf.field().id(),
            leaf.maxRepetition() == 0
                ? stats.get(i).toMetrics(mode, size)
                : new ColumnMetrics(size, null, null, null, null, null));
      }
    }
    return metrics;
  }
}
