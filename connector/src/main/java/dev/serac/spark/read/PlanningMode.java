package dev.serac.spark.read;

import dev.serac.spark.convert.SparkSettings;
import dev.serac.spark.job.SparkWorkers;
import dev.serac.storage.Workers;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Where a query's data manifests are read. */
enum PlanningMode {
  AUTO,
  LOCAL,
  DISTRIBUTED;

  /** A core of the driver decodes this much in under two seconds, and then has it cached. */
  private static final long DRIVER_BYTES_PER_CORE = 128L << 20;

  /**
   * Chooses workers for manifests of a total length.
   *
   * @param filtered whether files may be skipped. If not, executors would only send them all back.
   */
  static Workers workers(ScanSource source, boolean filtered, long bytes) {
    SparkSession spark = SparkSession.active();
    PlanningMode mode =
        new SparkSettings(CaseInsensitiveStringMap.empty(), source.metadata().settings())
            .find(null, "spark.sql.iceberg.data-planning-mode", "read.data-planning-mode")
            .findChoice(PlanningMode.class)
            .orElse(AUTO);
    int cores = Runtime.getRuntime().availableProcessors();
    boolean worthwhile =
        filtered
            && bytes > DRIVER_BYTES_PER_CORE * cores
            && spark.sparkContext().defaultParallelism() > 2 * cores;
    return mode == DISTRIBUTED || (mode == AUTO && worthwhile)
        ? new SparkWorkers(spark, "Plan the scan of " + source.table().name())
        : Workers.LOCAL;
  }
}
