package dev.serac.spark.read.change;

import dev.serac.data.change.Carryovers;
import dev.serac.data.change.ChangeRead;
import dev.serac.data.change.ChangeSplit;
import dev.serac.data.read.TableRead;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.metadata.Ref;
import dev.serac.scan.change.ChangePlanner;
import dev.serac.scan.change.CommitRange;
import dev.serac.scan.change.FileChange;
import dev.serac.schema.Field;
import dev.serac.schema.StructType;
import dev.serac.spark.convert.SparkFilters;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.job.SparkWorkers;
import dev.serac.spark.read.ColumnarReaderFactory;
import dev.serac.spark.read.ReadOptions;
import dev.serac.spark.read.ScanSource;
import dev.serac.spark.read.SparkBatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * The columns and rows that a query wants of a table's changes, whether in one batch or many.
 *
 * @param filter only saves work: Spark checks every row again
 */
public record ChangeQuery(
    ScanSource source, ChangeOptions options, StructType projection, Filter filter) {

  private record Task(List<ChangeSplit> splits) implements InputPartition {}

  private record Readers(ChangeRead changes) implements ColumnarReaderFactory {
    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      ReadCounters counters = new ReadCounters();
      return new SparkBatchReader(
          changes.read().projection(),
          counters,
          BatchReader.concat(((Task) partition).splits(), split -> changes.open(split, counters)));
    }
  }

  static ChangeQuery of(ScanSource source, ChangeOptions options) {
    return new ChangeQuery(
        source, options, new StructType(columns(source, options.feed())), Truth.TRUE);
  }

  /** The columns that {@code *} stands for. */
  public static List<Field> columns(ScanSource source, boolean feed) {
    List<Field> columns = new ArrayList<>(source.schema().columns());
    if (feed) {
      columns.addAll(ChangeRead.COLUMNS);
    }
    return columns;
  }

  ChangeQuery on(ScanSource newer) {
    return new ChangeQuery(newer, options, projection, filter);
  }

  ChangeQuery select(org.apache.spark.sql.types.StructType required) {
    List<Field> available = columns(source, options.feed());
    available.addAll(source.metadataColumns());
    return new ChangeQuery(source, options, SparkTypes.project(available, required), filter);
  }

  ChangeQuery where(Predicate... predicates) {
    Filter narrower = SparkFilters.inclusive(source.schema(), predicates);
    return new ChangeQuery(source, options, projection, Filter.and(filter, narrower));
  }

  /** Only main has a log of when it moved, so other versions go by their commits' own times. */
  CommitRange resolve(CommitRange range) {
    boolean isMain =
        source.branch() == null
            ? Objects.equals(source.snapshot(), source.metadata().currentSnapshot().orElse(null))
            : source.branch().equals(Ref.MAIN);
    return isMain ? range.onMain(source.metadata()) : range;
  }

  ChangePlanner planner() {
    return new ChangePlanner(source.metadata(), source.table().storage(), filter, options.policy());
  }

  /** Plans tasks. It runs a job if some of the changes may cancel each other. */
  InputPartition[] partitions(List<FileChange> changes) {
    ReadOptions reading = options.reading(source.metadata().settings());
    String job = "Compare the deleted and inserted rows of " + source.table();
    return new Carryovers(read(source.schema().struct()), options.net(), reading.parallelism())
            .remove(
                ChangeSplit.tasks(changes, reading.taskPlanner()),
                bytes -> SparkWorkers.forBytes(SparkSession.active(), job, bytes))
            .stream()
            .map(Task::new)
            .toArray(InputPartition[]::new);
  }

  PartitionReaderFactory readers() {
    return new Readers(new ChangeRead(read(projection)));
  }

  private TableRead read(StructType columns) {
    return TableRead.of(source.metadata(), source.table().storage(), columns, filter)
        .withBatchSize(options.reading(source.metadata().settings()).batchSize());
  }

  @Override
  public String toString() {
    return "Serac "
        + source.table().name()
        + (options.feed() ? ".changes" : "")
        + (filter == Truth.TRUE ? "" : ", filter: " + filter);
  }
}
