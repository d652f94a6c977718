package dev.serac.spark.read;

import dev.serac.data.read.TableRead;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.scan.Split;
import org.apache.spark.rdd.InputFileBlockHolder;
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
        BatchReader.concat(work.task().splits(), split -> open(narrowed, split, counters)));
  }

  /** Spark's {@code input_file_name()} gives whichever file the task's thread last announced. */
  private static BatchReader open(TableRead read, Split split, ReadCounters counters) {
    InputFileBlockHolder.set(split.file().path(), split.start(), split.length());
    return read.open(split, counters);
  }
}
