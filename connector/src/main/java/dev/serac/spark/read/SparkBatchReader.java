package dev.serac.spark.read;

import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.schema.StructType;
import dev.serac.spark.columnar.SparkBatches;
import dev.serac.vector.Batch;
import java.util.Objects;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Hands a reader's batches to Spark. */
public final class SparkBatchReader implements PartitionReader<ColumnarBatch> {
  private final SparkBatches views;
  private final ReadCounters counters;
  private final BatchReader batches;
  private @Nullable ColumnarBatch current;

  public SparkBatchReader(StructType projection, ReadCounters counters, BatchReader batches) {
    this.views = new SparkBatches(projection);
    this.counters = counters;
    this.batches = batches;
  }

  @Override
  public boolean next() {
    Batch batch = batches.next();
    current = batch == null ? null : views.wrap(batch);
    return current != null;
  }

  @Override
  public ColumnarBatch get() {
    return Objects.requireNonNull(current);
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return ScanMetrics.of(counters);
  }

  @Override
  public void close() {
    batches.close();
  }
}
