package dev.serac.spark.read;

import dev.serac.data.read.TableRead;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.scan.Split;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Reads {@link TaskPartition}s, always in columns. */
public record TaskReaderFactory(TableRead read) implements ColumnarReaderFactory {
  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    TaskPartition work = (TaskPartition) partition;
    TableRead narrowed = read.narrow(work.runtimeFilter());
    ReadCounters counters = new ReadCounters();
    return new SparkBatchReader(
        read.projection(),
        counters,
        BatchReader.concat(work.task().splits(), (Split split) -> narrowed.open(split, counters)));
  }
}
