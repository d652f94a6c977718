package dev.serac.spark.read;

import dev.serac.data.read.TableRead;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.scan.ScanFile;
import dev.serac.scan.ScanPlan;
import dev.serac.scan.ScanTask;
import dev.serac.scan.TaskPlanner;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.spark.convert.SparkFilters;
import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.convert.SparkTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportPartitioning;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.connector.read.partitioning.KeyGroupedPartitioning;
import org.apache.spark.sql.connector.read.partitioning.Partitioning;
import org.apache.spark.sql.connector.read.partitioning.UnknownPartitioning;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.jspecify.annotations.Nullable;

/** A scan of one snapshot. */
public final class SeracScan
    implements SupportsReportStatistics, SupportsRuntimeV2Filtering, SupportsReportPartitioning {
  private static final long FEW_KEYS = 10_000;

  /**
   * The driver takes as long to prepare one of a join's keys as a task takes to read these rows.
   */
  private static final long ROWS_PER_KEY = 50;

  private static final long SMALL_TASK_ROWS = 250_000;
  private static final int MIN_RANGES = 1000;
  private static final int MAX_RANGES = 40_000;
  private static final int MAX_RANGES_IN_ALL_TASKS = 2_000_000;

  private final Selection selection;
  private final StructType projection;
  private final ReadOptions options;
  private final Tasks unfiltered;
  private final @Nullable Function<String, MicroBatchStream> streams;

  /**
   * Spark asks for the batch straight after it gives a runtime filter. Several plan nodes can share
   * this scan, so the filter goes to that one batch and the scan itself never narrows.
   */
  private final Map<Thread, Tasks> justFiltered = new ConcurrentHashMap<>();

  private volatile Tasks latest;
  private @Nullable Statistics statistics;

  SeracScan(
      Selection selection,
      StructType projection,
      ReadOptions options,
      @Nullable Function<String, MicroBatchStream> streams) {
    this.streams = streams;
    this.selection = selection;
    this.projection = projection;
    this.options = options;
    this.unfiltered = new Tasks(selection, Truth.TRUE);
    this.latest = unfiltered;
  }

  @Override
  public org.apache.spark.sql.types.StructType readSchema() {
    return SparkTypes.toSpark(projection.fields());
  }

  @Override
  public String description() {
    return "Serac " + selection;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public synchronized Statistics estimateStatistics() {
    if (statistics == null) {
      statistics = ScanStatistics.of(selection, projection, options.columnStatistics());
    }
    return statistics;
  }

  @Override
  public NamedReference[] filterAttributes() {
    return projection.fields().stream()
        .filter(field -> !ReservedFields.isReserved(field.id()))
        .map(field -> SparkTransforms.reference(selection.source().schema().require(field.id())))
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Predicate[] predicates) {
    long mostKeys = Math.max(FEW_KEYS, estimateStatistics().numRows().orElse(0) / ROWS_PER_KEY);
    Predicate[] worthwhile =
        Arrays.stream(predicates)
            .filter(keys -> keys.children().length <= mostKeys)
            .toArray(Predicate[]::new);
    Filter filter = SparkFilters.inclusive(selection.source().schema(), worthwhile);
    latest = new Tasks(selection.narrow(filter), filter);
    justFiltered.put(Thread.currentThread(), latest);
  }

  @Override
  public Batch toBatch() {
    Tasks filtered = justFiltered.remove(Thread.currentThread());
    return filtered == null ? unfiltered : filtered;
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpoint) {
    return Objects.requireNonNull(streams).apply(checkpoint);
  }

  @Override
  public Partitioning outputPartitioning() {
    KeyGrouping grouping = grouping();
    return grouping.fields().isEmpty()
        ? new UnknownPartitioning(0)
        : new KeyGroupedPartitioning(
            grouping.keys(), grouping.group(selection.plan().files()).size());
  }

  /** Whether the scan is so little work that what follows it gains nothing from more tasks. */
  public boolean isOneSmallTask() {
    return estimateStatistics().numRows().orElse(0) <= SMALL_TASK_ROWS
        && grouping().fields().isEmpty()
        && unfiltered.planInputPartitions().length == 1;
  }

  private KeyGrouping grouping() {
    return KeyGrouping.of(
        selection.source().metadata(),
        projection,
        options.groupByPartition() ? selection.plan().files() : List.of());
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return ScanMetrics.all();
  }

  @Override
  public CustomTaskMetric[] reportDriverMetrics() {
    return ScanMetrics.of(latest.wanted.plan());
  }

  private List<Object> identity() {
    return List.of(selection.identity(), projection, options);
  }

  /** Spark reuses the results of scans that are equal. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SeracScan that && identity().equals(that.identity());
  }

  @Override
  public int hashCode() {
    return projection.hashCode();
  }

  /** The scan's tasks, perhaps under a runtime filter. */
  private final class Tasks implements Batch {
    private final Selection wanted;
    private final Filter runtimeFilter;

    Tasks(Selection wanted, Filter runtimeFilter) {
      this.wanted = wanted;
      this.runtimeFilter = runtimeFilter;
    }

    @Override
    public InputPartition[] planInputPartitions() {
      ScanPlan plan = wanted.plan();
      TaskPlanner planner = options.taskPlanner();
      KeyGrouping grouping = grouping();
      if (grouping.fields().isEmpty()) {
        List<ScanTask> tasks =
            options.splitRowGroups()
                ? planner.planFinely(plan.files())
                : planner.plan(plan.files());
        Filter rowFilter = rowFilter(tasks.size());
        return tasks.stream()
            .map(task -> new TaskPartition.Plain(task, rowFilter))
            .toArray(InputPartition[]::new);
      }
      Filter rowFilter = rowFilter(plan.files().size());
      List<InputPartition> partitions = new ArrayList<>();
      grouping
          .group(plan.files())
          .forEach(
              (List<@Nullable Object> key, List<ScanFile> files) ->
                  planner
                      .plan(files)
                      .forEach(
                          task ->
                              partitions.add(
                                  new TaskPartition.Keyed(
                                      task, rowFilter, grouping.toSpark(key)))));
      return partitions.toArray(InputPartition[]::new);
    }

    /** The runtime filter travels with every task, so the more tasks, the coarser it must be. */
    private Filter rowFilter(int tasks) {
      int share = MAX_RANGES_IN_ALL_TASKS / Math.max(1, tasks);
      return runtimeFilter.widenedTo(Math.max(MIN_RANGES, Math.min(share, MAX_RANGES)));
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      ScanSource source = selection.source();
      return new TaskReaderFactory(
          TableRead.of(source.metadata(), source.table().storage(), projection, selection.filter())
              .withBatchSize(options.batchSize()));
    }

    private SeracScan scan() {
      return SeracScan.this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Tasks that
          && scan().equals(that.scan())
          && runtimeFilter.equals(that.runtimeFilter);
    }

    @Override
    public int hashCode() {
      return scan().hashCode();
    }
  }
}
