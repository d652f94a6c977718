package dev.serac.spark.read;

import dev.serac.format.ReadRequest;
import dev.serac.scan.TaskPlanner;
import dev.serac.settings.Settings;
import dev.serac.spark.convert.SparkSettings;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The settings of one scan.
 *
 * @param splitting the {@code read.split.*} properties in force
 * @param groupByPartition whether tasks are keyed by partition, for storage-partitioned joins
 */
public record ReadOptions(
    Settings splitting,
    int parallelism,
    boolean splitRowGroups,
    int batchSize,
    boolean pushAggregates,
    boolean groupByPartition,
    boolean columnStatistics) {
  public static final String SPLIT_ROW_GROUPS = "split-row-groups";

  private static final String SESSION = "spark.sql.iceberg.";

  public static ReadOptions of(CaseInsensitiveStringMap options, Settings properties) {
    SparkSession spark = SparkSession.active();
    SparkSettings settings = new SparkSettings(options, properties);
    Map<String, String> splitting = new HashMap<>();
    settings
        .find(null, SESSION + "read.adaptive-split-size.enabled", null)
        .text()
        .ifPresent(flag -> splitting.put(TaskPlanner.ADAPTIVE, flag));
    settings
        .option("file-open-cost")
        .findLong()
        .ifPresent(cost -> splitting.put(TaskPlanner.OPEN_FILE_COST, cost.toString()));
    // A size that is given for this very query is taken as it is.
    settings
        .find("split-size", SESSION + "read.split-size", null)
        .findLong()
        .ifPresent(
            size ->
                splitting.putAll(
                    Map.of(
                        TaskPlanner.TARGET_SIZE, size.toString(), TaskPlanner.ADAPTIVE, "false")));
    return new ReadOptions(
        properties.with(splitting),
        settings
            .find(null, SESSION + "read.adaptive-split-size.parallelism", null)
            .intAtLeast(1, spark.leafNodeDefaultParallelism()),
        settings.option(SPLIT_ROW_GROUPS).flag(true),
        settings
            .find("batch-size", null, "read.parquet.vectorization.batch-size")
            .intAtLeast(1, ReadRequest.DEFAULT_BATCH_SIZE),
        settings
            .find("aggregate-push-down-enabled", SESSION + "aggregate-push-down.enabled", null)
            .flag(true),
        settings.find(null, SESSION + "planning.preserve-data-grouping", null).flag(false),
        spark.sessionState().conf().cboEnabled()
            && settings.find(null, SESSION + "report-column-stats", null).flag(true));
  }

  public TaskPlanner taskPlanner() {
    return new TaskPlanner(splitting, parallelism);
  }
}
