package dev.serac.bench.engine;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What is compared. Engines run in this order, so that a run that is cut short has ratios, and
 * Apache Iceberg's files exist when needed.
 */
public enum Engine {
  ICEBERG("Apache Iceberg", "iceberg", "iceberg-spark-runtime"),
  SERAC("Serac", "iceberg", Engine.SERAC_MODULES),
  DELTA("Delta Lake", "delta", "delta-(spark|storage)"),
  PARQUET("Parquet", "parquet", "(?!)"),
  /** Serac, on the tables that Apache Iceberg wrote. */
  SERAC_FOREIGN("Serac on Apache Iceberg's files", "iceberg", Engine.SERAC_MODULES);

  private static final String SERAC_MODULES = "[/-](format-core|connector|sql-extensions)[/-]";

  private final String title;
  private final String provider;
  private final Pattern ownJars;

  Engine(String title, String provider, String ownJars) {
    this.title = title;
    this.provider = provider;
    this.ownJars = Pattern.compile(ownJars);
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String title() {
    return title;
  }

  String provider() {
    return provider;
  }

  public boolean isSerac() {
    return this == SERAC || this == SERAC_FOREIGN;
  }

  /** The engine that builds the fixtures on which this one runs. */
  Engine writer() {
    return this == SERAC_FOREIGN ? ICEBERG : this;
  }

  /** Whether tables live in a file catalog, and not in Spark's own in-memory one. */
  public boolean hasFileCatalog() {
    return this != DELTA && this != PARQUET;
  }

  /** Whether a class path entry is this engine's own or common to all. */
  public boolean loads(String entry) {
    return owns(entry) || Arrays.stream(values()).noneMatch(other -> other.owns(entry));
  }

  private boolean owns(String entry) {
    return ownJars.matcher(entry).find();
  }

  /** The value of {@code spark.sql.extensions}. */
  String extensions() {
    return switch (this) {
      case ICEBERG -> "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions";
      case SERAC, SERAC_FOREIGN -> "dev.serac.sql.SeracExtensions";
      case DELTA -> "io.delta.sql.DeltaSparkSessionExtension";
      case PARQUET -> "";
    };
  }

  /** The least that a session needs to use this engine's tables in a warehouse. */
  Map<String, String> catalogSettings(Path warehouse) {
    return switch (this) {
      case ICEBERG -> fileCatalog("org.apache.iceberg.spark.SparkCatalog", warehouse);
      case SERAC, SERAC_FOREIGN -> fileCatalog("dev.serac.spark.SeracCatalog", warehouse);
      case DELTA ->
          Map.of(
              "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
      case PARQUET -> Map.of();
    };
  }

  private static Map<String, String> fileCatalog(String catalog, Path warehouse) {
    return Map.of(
        "spark.sql.catalog.bench",
        catalog,
        "spark.sql.catalog.bench.type",
        "hadoop",
        "spark.sql.catalog.bench.warehouse",
        warehouse.toString());
  }
}
