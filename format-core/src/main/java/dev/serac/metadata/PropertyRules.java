package dev.serac.metadata;

import dev.serac.avro.AvroWriter;
import dev.serac.error.SeracException;
import dev.serac.format.ColumnSettings;
import dev.serac.format.MetricsModes;
import dev.serac.parquet.Codec;
import dev.serac.schema.Json;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Schema;
import dev.serac.schema.SchemaJson;
import dev.serac.settings.Settings;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;

/**
 * The values that table properties can take. A bad one is refused when it is set, not by some later
 * write. Properties that are not listed here can hold any text.
 */
final class PropertyRules {
  /** A name that ends in a dot stands for all the keys under it. */
  private record Rule(BiConsumer<Settings, String> check, List<String> names) {
    boolean covers(String key) {
      return names.stream()
          .anyMatch(name -> name.endsWith(".") ? key.startsWith(name) : key.equals(name));
    }
  }

  private static final String COLUMN_METRICS = "write.metadata.metrics.column.";

  private static final List<Rule> RULES =
      List.of(
          rule(
              (table, key) -> table.flag(key, false),
              "commit.manifest-merge.enabled",
              "gc.enabled",
              "read.split.adaptive-size.enabled",
              "write.metadata.delete-after-commit.enabled",
              "write.object-storage.enabled",
              "write.object-storage.partitioned-paths",
              "write.parquet.bloom-filter-enabled.column.",
              "write.parquet.dict-encoding-enabled.column.",
              "write.parquet.stats-enabled.column.",
              "write.spark.accept-any-schema",
              "write.spark.fanout.enabled",
              "write.wap.enabled"),
          rule(
              (table, key) -> table.longAtLeast(0, key, 0),
              "commit.retry.",
              "commit.status-check.",
              "history.expire.max-ref-age-ms",
              "history.expire.max-snapshot-age-ms",
              "read.split.open-file-cost",
              "serac.maintain.every-commits"),
          rule(
              (table, key) -> table.longAtLeast(1, key, 1),
              "commit.manifest.target-size-bytes",
              "read.split.metadata-target-size",
              "read.split.target-size",
              "serac.maintain.max-bytes",
              "serac.write.task-memory-bytes",
              "write.delete.target-file-size-bytes",
              "write.orc.stripe-size-bytes",
              "write.parquet.bloom-filter-ndv.column.",
              "write.parquet.row-group-size-bytes",
              "write.spark.advisory-partition-size-bytes",
              "write.target-file-size-bytes"),
          rule(
              intAtLeast(0),
              "commit.manifest.min-count-to-merge",
              "write.metadata.metrics.max-inferred-column-defaults",
              "write.metadata.previous-versions-max",
              "write.summary.partition-limit"),
          rule(
              intAtLeast(1),
              "history.expire.min-snapshots-to-keep",
              "read.parquet.vectorization.batch-size",
              "serac.txn-limit",
              "write.parquet.dict-size-bytes",
              "write.parquet.page-row-limit",
              "write.parquet.page-size-bytes"),
          rule(intAtLeast(32), "write.parquet.bloom-filter-max-bytes"),
          rule(
              intAtLeast(-7),
              "write.avro.compression-level",
              "write.manifest.compression-level",
              "write.parquet.compression-level"),
          rule(
              (table, key) -> table.positive(key, 0.99, 0),
              "write.orc.bloom.filter.fpp",
              "write.parquet.bloom-filter-fpp.column."),
          rule(
              oneOf("parquet", "orc", "avro"),
              "write.format.default",
              "write.delete.format.default"),
          rule(
              (table, key) -> Codec.forWriting(table.text(key, ""), null),
              "write.parquet.compression-codec"),
          rule(oneOf("v1", "v2"), "write.parquet.page-version"),
          rule(
              (table, key) -> table.findChoice(key, CompressionKind.class),
              "write.orc.compression-codec"),
          rule(
              (table, key) -> table.findChoice(key, OrcFile.CompressionStrategy.class),
              "write.orc.compression-strategy"),
          rule(
              (table, key) -> table.findChoice(key, AvroWriter.Codec.class),
              "write.avro.compression-codec",
              "write.manifest.compression-codec"),
          rule(oneOf("none", "gzip"), "write.metadata.compression-codec"),
          rule(MetricsModes::parse, "write.metadata.metrics.default", COLUMN_METRICS),
          rule(
              oneOf("copy-on-write", "merge-on-read"),
              "write.delete.mode",
              "write.update.mode",
              "write.merge.mode"),
          rule(
              oneOf("serializable", "snapshot"),
              "write.delete.isolation-level",
              "write.update.isolation-level",
              "write.merge.isolation-level"),
          rule(
              oneOf("none", "hash", "range"),
              "write.distribution-mode",
              "write.delete.distribution-mode",
              "write.update.distribution-mode",
              "write.merge.distribution-mode"),
          rule(oneOf("file", "partition"), "write.delete.granularity"),
          rule(oneOf("auto", "local", "distributed"), "read.data-planning-mode"),
          rule(
              (table, key) -> table.require(key, "a folder, or unset it"),
              "write.data.path",
              "write.metadata.path"),
          rule(
              (table, key) ->
                  table.parse(key, "a name mapping in JSON", PropertyRules::nameMapping),
              TableMetadata.NAME_MAPPING),
          rule(
              (table, key) -> {
                throw MetadataReader.encrypted(key);
              },
              "encryption.key-id"));

  private PropertyRules() {}

  static void check(Settings properties, Schema schema) {
    for (String key : properties.values().keySet()) {
      // Delete files have the same settings for each format as data files.
      String name = key.replaceFirst("^write\\.delete\\.(?=parquet|orc|avro)", "write.");
      RULES.stream()
          .filter(rule -> rule.covers(name))
          .forEach(rule -> rule.check().accept(properties, key));
      // Apache Iceberg would refuse every later change to the properties of such a table.
      if (key.startsWith(COLUMN_METRICS)
          && ColumnSettings.keys(properties.only(key::equals), COLUMN_METRICS, schema).isEmpty()) {
        throw SeracException.invalid(
            "%s names no column of the table. Its columns are %s.", key, schema.paths());
      }
    }
  }

  private static NameMapping nameMapping(String text) {
    try {
      return SchemaJson.nameMapping(Json.parse(text));
    } catch (SeracException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static Rule rule(BiConsumer<Settings, String> check, String... names) {
    return new Rule(check, List.of(names));
  }

  private static BiConsumer<Settings, String> intAtLeast(int minimum) {
    return (table, key) -> table.intAtLeast(minimum, key, minimum);
  }

  private static BiConsumer<Settings, String> oneOf(String... words) {
    return (table, key) ->
        table.parse(
            key,
            "one of " + List.of(words),
            text ->
                Stream.of(words)
                    .filter(text.replace('_', '-')::equalsIgnoreCase)
                    .findAny()
                    .orElseThrow(IllegalArgumentException::new));
  }
}
