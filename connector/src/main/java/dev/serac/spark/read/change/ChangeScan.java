package dev.serac.spark.read.change;

import dev.serac.scan.change.FileChange;
import dev.serac.spark.read.ScanSource;
import dev.serac.spark.read.ScanStatistics;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.jspecify.annotations.Nullable;

/** One read of a range of commits, planned at most once. */
final class ChangeScan implements QueryScan, Batch, SupportsReportStatistics {
  private final ChangeQuery query;
  private final Supplier<ScanSource> latest;
  private @Nullable List<FileChange> changes;
  private InputPartition @Nullable [] partitions;

  ChangeScan(ChangeQuery query, Supplier<ScanSource> latest) {
    this.query = query;
    this.latest = latest;
  }

  @Override
  public ChangeQuery query() {
    return query;
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpoint) {
    return new ChangeStream(latest, query.options(), checkpoint);
  }

  private synchronized List<FileChange> changes() {
    if (changes == null) {
      changes =
          query.planner().plan(query.resolve(query.options().range()), query.source().snapshot());
    }
    return changes;
  }

  @Override
  public Statistics estimateStatistics() {
    return ScanStatistics.of(
        changes().stream().map(FileChange::source).toList(),
        query.source().schema(),
        query.projection());
  }

  @Override
  public synchronized InputPartition[] planInputPartitions() {
    if (partitions == null) {
      partitions = query.partitions(changes());
    }
    return partitions;
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return query.readers();
  }
}
