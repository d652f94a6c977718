package dev.serac.spark.read;

import dev.serac.filter.Filter;
import dev.serac.scan.ScanTask;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.HasPartitionKey;
import org.apache.spark.sql.connector.read.InputPartition;

/** What one Spark task reads. */
public sealed interface TaskPartition extends InputPartition {
  ScanTask task();

  /** Rows that fail it may be left out. */
  Filter runtimeFilter();

  /** A task in no particular grouping. */
  record Plain(ScanTask task, Filter runtimeFilter) implements TaskPartition {}

  /** A task whose rows share the values of some partition fields. */
  record Keyed(ScanTask task, Filter runtimeFilter, InternalRow partitionKey)
      implements TaskPartition, HasPartitionKey {}
}
