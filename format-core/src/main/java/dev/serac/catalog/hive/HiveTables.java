package dev.serac.catalog.hive;

import dev.serac.catalog.MetastoreEntry;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.PartitionJson;
import dev.serac.schema.Json;
import dev.serac.schema.SchemaJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Describes an Iceberg table in the metastore's terms, as Hive, Impala and Trino expect it. */
final class HiveTables {
  static final String NO_STATISTICS = "DO_NOT_UPDATE_STATS";
  private static final String OWNER = "hive.metastore.table.owner";
  private static final String HIVE_ENGINE = "org.apache.iceberg.mr.hive.HiveIceberg";

  private final Configuration conf;

  HiveTables(Configuration conf) {
    this.conf = conf;
  }

  static Optional<String> pointer(Table entry) {
    return MetastoreEntry.pointer(entry.getParameters());
  }

  /** An entry that describes nothing yet. Being external, the metastore never moves its files. */
  static Table blank(String database, String name) {
    Table table = new Table();
    table.setDbName(database);
    table.setTableName(name);
    table.setOwner(Metastore.user());
    table.setTableType(TableType.EXTERNAL_TABLE.name());
    table.setPartitionKeys(List.of());
    table.setParameters(Map.of("EXTERNAL", "TRUE"));
    return table;
  }

  /** The entry after a commit that goes from {@code base} to {@code next}, stored in a file. */
  Table describe(Table entry, @Nullable TableMetadata base, TableMetadata next, String file) {
    boolean forHive =
        next.settings()
            .flag("engine.hive.enabled", conf.getBoolean("iceberg.engine.hive.enabled", false));
    Map<String, String> parameters = new HashMap<>(entry.getParameters());
    if (base != null) {
      parameters.keySet().removeAll(inHiveTerms(base.properties()).keySet());
    }
    parameters.putAll(inHiveTerms(next.properties()));
    summarise(next, parameters);
    put(
        parameters,
        "storage_handler",
        Optional.of(HIVE_ENGINE + "StorageHandler").filter(name -> forHive));
    if (!conf.getBoolean("iceberg.hive.keep.stats", false)) {
      parameters.remove("COLUMN_STATS_ACCURATE");
      // Otherwise the metastore lists the table's folder on every commit.
      parameters.put(NO_STATISTICS, "true");
    }

    Table table = entry.deepCopy();
    table.setParameters(MetastoreEntry.pointedAt(file, parameters));
    table.setSd(storage(next, forHive));
    next.settings().findText(OWNER).ifPresent(table::setOwner);
    return table;
  }

  private static Map<String, String> inHiveTerms(Map<String, String> properties) {
    Map<String, String> parameters = new HashMap<>(properties);
    parameters.keySet().removeAll(List.of(OWNER, "EXTERNAL", MetastoreEntry.METADATA_LOCATION));
    Optional.ofNullable(parameters.remove("gc.enabled"))
        .ifPresent(purge -> parameters.put("external.table.purge", purge));
    return parameters;
  }

  private void summarise(TableMetadata table, Map<String, String> parameters) {
    Optional<Snapshot> current = table.currentSnapshot();
    parameters.put("uuid", table.uuid());
    parameters.put("snapshot-count", Integer.toString(table.snapshots().size()));
    put(parameters, "numFiles", current.map(now -> now.summary().get("total-data-files")));
    put(parameters, "numRows", current.map(now -> now.summary().get("total-records")));
    put(parameters, "totalSize", current.map(now -> now.summary().get("total-files-size")));
    put(parameters, "current-snapshot-id", current.map(Snapshot::id));
    put(parameters, "current-snapshot-timestamp-ms", current.map(Snapshot::timestampMillis));
    expose(parameters, "current-snapshot-summary", current.map(now -> Json.of(now.summary())));
    expose(parameters, "current-schema", Optional.of(SchemaJson.toJson(table.schema())));
    expose(
        parameters,
        "default-partition-spec",
        Optional.of(table.spec())
            .filter(spec -> !spec.fields().isEmpty())
            .map(PartitionJson::toJson));
    expose(
        parameters,
        "default-sort-order",
        Optional.of(table.sortOrder()).filter(order -> order.id() != 0).map(PartitionJson::toJson));
  }

  /** Puts a value that is left out if it is longer than the metastore's column. */
  private void expose(Map<String, String> parameters, String key, Optional<?> value) {
    long limit = conf.getLong("iceberg.hive.table-property-max-size", 32_672);
    put(parameters, key, value.map(Object::toString).filter(text -> text.length() <= limit));
  }

  private static void put(Map<String, String> parameters, String key, Optional<?> value) {
    value.ifPresentOrElse(
        present -> parameters.put(key, present.toString()), () -> parameters.remove(key));
  }

  private static StorageDescriptor storage(TableMetadata table, boolean forHive) {
    String formats = forHive ? HIVE_ENGINE : "org.apache.hadoop.mapred.File";
    String serde =
        forHive ? HIVE_ENGINE + "SerDe" : "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
    StorageDescriptor storage = new StorageDescriptor();
    storage.setLocation(table.location());
    storage.setInputFormat(formats + "InputFormat");
    storage.setOutputFormat(formats + "OutputFormat");
    storage.setSerdeInfo(new SerDeInfo(null, serde, new HashMap<>()));
    storage.setCols(
        table.schema().struct().fields().stream()
            .map(
                column ->
                    new FieldSchema(
                        column.name(),
                        MetastoreEntry.typeName(column.type()),
                        MetastoreEntry.comment(column)))
            .toList());
    return storage;
  }

  /**
   * By default the metastore refuses a column whose type differs from the one that was at its
   * position, as after a drop or a reorder. So such a change takes two steps, and this is the
   * first: the new entry with only the leading columns that stay as they are.
   */
  static Optional<Table> withoutMovedColumns(Table old, Table next) {
    List<FieldSchema> before = old.getSd().getCols();
    List<FieldSchema> after = next.getSd().getCols();
    for (int i = 0; i < Math.min(before.size(), after.size()); i++) {
      if (!before.get(i).getType().equals(after.get(i).getType())) {
        Table shortened = next.deepCopy();
        shortened.getSd().setCols(new ArrayList<>(after.subList(0, i)));
        return Optional.of(shortened);
      }
    }
    return Optional.empty();
  }
}
