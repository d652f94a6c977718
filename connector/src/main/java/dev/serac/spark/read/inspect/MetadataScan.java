package dev.serac.spark.read.inspect;

import dev.serac.catalog.TableName;
import dev.serac.format.ReadCounters;
import dev.serac.inspect.InspectTask;
import dev.serac.inspect.Inspection;
import dev.serac.inspect.MetadataTable;
import dev.serac.schema.StructType;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.read.ColumnarReaderFactory;
import dev.serac.spark.read.SparkBatchReader;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** One read of a metadata table, planned at most once. */
public final class MetadataScan implements Scan, Batch {
  private record Work(InspectTask task) implements InputPartition {}

  private final TableName name;
  private final MetadataTable kind;
  private final Inspection request;
  private InputPartition @Nullable [] tasks;

  MetadataScan(TableName name, MetadataTable kind, Inspection request) {
    this.name = name;
    this.kind = kind;
    this.request = request;
  }

  @Override
  public org.apache.spark.sql.types.StructType readSchema() {
    return SparkTypes.toSpark(request.projection().fields());
  }

  @Override
  public String description() {
    return "%s.%s [filter: %s]".formatted(name, kind, request.filter());
  }

  /** Saying so spares Spark from planning the tasks just to ask. */
  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public synchronized InputPartition[] planInputPartitions() {
    if (tasks == null) {
      tasks =
          kind.plan(request, SparkSession.active().leafNodeDefaultParallelism()).stream()
              .map(Work::new)
              .toArray(InputPartition[]::new);
    }
    return tasks.clone();
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new Readers(request.projection());
  }

  /** Spark reuses the results of scans that are equal. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MetadataScan that && identity().equals(that.identity());
  }

  @Override
  public int hashCode() {
    return kind.hashCode();
  }

  private List<@Nullable Object> identity() {
    return Arrays.asList(
        kind, request.table(), request.snapshot(), request.projection(), request.filter());
  }

  private record Readers(StructType projection) implements ColumnarReaderFactory {
    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      return new SparkBatchReader(projection, new ReadCounters(), ((Work) partition).task().open());
    }
  }
}
