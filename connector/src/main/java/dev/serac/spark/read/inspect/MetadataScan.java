package dev.serac.spark.read.inspect;

import dev.serac.catalog.Table;
import dev.serac.filter.Filter;
import dev.serac.format.ReadCounters;
import dev.serac.inspect.InspectTask;
import dev.serac.inspect.Inspection;
import dev.serac.inspect.MetadataTable;
import dev.serac.metadata.Snapshot;
import dev.serac.schema.StructType;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.job.SparkWorkers;
import dev.serac.spark.read.ColumnarReaderFactory;
import dev.serac.spark.read.SparkBatchReader;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** One read of a metadata table. */
record MetadataScan(
    Table table,
    MetadataTable kind,
    @Nullable Snapshot snapshot,
    StructType projection,
    Filter filter)
    implements Scan, Batch {
  private record Work(InspectTask task) implements InputPartition {}

  @Override
  public org.apache.spark.sql.types.StructType readSchema() {
    return SparkTypes.toSpark(projection.fields());
  }

  @Override
  public String description() {
    return "%s.%s [filter: %s]".formatted(table.name(), kind, filter);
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
  public InputPartition[] planInputPartitions() {
    SparkSession spark = SparkSession.active();
    Inspection request =
        new Inspection(
            table.metadata(),
            table.storage(),
            snapshot,
            projection,
            filter,
            bytes -> SparkWorkers.forBytes(spark, "Read the manifests of " + table.name(), bytes));
    return kind.plan(request, spark.leafNodeDefaultParallelism()).stream()
        .map(Work::new)
        .toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new Readers(projection);
  }

  private record Readers(StructType projection) implements ColumnarReaderFactory {
    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      return new SparkBatchReader(projection, new ReadCounters(), ((Work) partition).task().open());
    }
  }
}
