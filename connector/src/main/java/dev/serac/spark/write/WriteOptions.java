package dev.serac.spark.write;

import dev.serac.data.write.WriteSpec;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.TableProperties;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Transform;
import dev.serac.spark.convert.SparkSettings;
import dev.serac.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The options and session settings that decide what files a write makes. */
public final class WriteOptions {
  static final String CONF = "spark.sql.iceberg.";

  private WriteOptions() {}

  /** The table's way of writing, with what the options and the session override. */
  public static WriteSpec writeSpec(TableMetadata table, Storage storage, SparkSettings settings) {
    Map<String, String> overrides = new HashMap<>();
    Map.of(
            "write-format", TableProperties.FILE_FORMAT,
            "delete-format", "write.delete.format.default",
            "delete-granularity", "write.delete.granularity",
            "target-file-size-bytes", WriteSpec.TARGET_FILE_SIZE,
            "target-delete-file-size-bytes", "write.delete.target-file-size-bytes")
        .forEach(
            (option, property) ->
                settings.option(option).text().ifPresent(value -> overrides.put(property, value)));
    for (String name : List.of("compression-codec", "compression-level", "compression-strategy")) {
      Optional<String> value = settings.find(name, CONF + name, null).text();
      for (String format : List.of("parquet", "orc", "avro")) {
        value.ifPresent(text -> overrides.put("write." + format + "." + name, text));
        value.ifPresent(text -> overrides.put("write.delete." + format + "." + name, text));
      }
    }
    return WriteSpec.of(table, storage)
        .withSpec(outputSpec(table, settings))
        .withSettings(overrides);
  }

  public static boolean mergesSchema(SparkSettings settings) {
    return settings
        .option("merge-schema")
        .flag(settings.find("mergeSchema", CONF + "merge-schema", null).flag(false));
  }

  private static PartitionSpec outputSpec(TableMetadata table, SparkSettings settings) {
    PartitionSpec spec =
        table.spec(settings.option("output-spec-id").intAtLeast(0, table.spec().id()));
    for (PartitionField field : spec.fields()) {
      if (field.transform() instanceof Transform.Unknown) {
        throw SeracException.unsupported(
            "Cannot write to the table at %s: its partition field %s has the unknown transform %s. Drop or replace that field first.",
            table.location(), field.name(), field.transform());
      }
    }
    return spec;
  }
}
