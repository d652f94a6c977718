package dev.serac.metadata;

import dev.serac.partition.PartitionSpec;
import dev.serac.partition.SortOrder;
import dev.serac.partition.SpecEditor;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Schema;
import dev.serac.schema.SchemaEditor;
import dev.serac.schema.SchemaJson;
import dev.serac.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The changes that make common edits to a table. An edit that alters nothing gives none. */
public final class Changes {
  /** The families of properties whose keys end in a column's name. */
  private static final List<String> COLUMN_PROPERTIES =
      List.of(
          "write.metadata.metrics.column.",
          "write.parquet.bloom-filter-enabled.column.",
          "write.parquet.bloom-filter-fpp.column.",
          "write.parquet.bloom-filter-ndv.column.",
          "write.parquet.stats-enabled.column.",
          "write.parquet.dict-encoding-enabled.column.");

  private Changes() {}

  /** Evolves the schema. Per-column properties and the name mapping follow their columns. */
  public static List<Change> schema(TableMetadata table, Consumer<SchemaEditor> edit) {
    SchemaEditor editor =
        new SchemaEditor(table.schema(), table.lastColumnId(), table.formatVersion());
    edit.accept(editor);
    Schema schema = editor.schema();
    List<Change> changes = select(table.layout(), schema);
    if (!changes.isEmpty()) {
      changes.addAll(followColumns(table, schema));
    }
    return changes;
  }

  /** Evolves the partition spec. Existing files keep theirs. */
  public static List<Change> spec(TableMetadata table, Consumer<SpecEditor> edit) {
    SpecEditor editor = specEditor(table, table.schema());
    edit.accept(editor);
    return select(table.layout(), editor.spec());
  }

  /** Replaces the sort order; no keys make the table unsorted. */
  public static List<Change> sortOrder(TableMetadata table, List<SortOrder.Key> keys) {
    return select(table.layout(), keys);
  }

  /** Sets and removes properties. Setting {@code format-version} upgrades the table. */
  public static List<Change> properties(
      TableMetadata table, Map<String, String> updates, Set<String> removals) {
    return properties(table, table.schema(), updates, removals);
  }

  /** Takes the schema that the table will have after the same commit. */
  static List<Change> properties(
      TableMetadata table, Schema schema, Map<String, String> updates, Set<String> removals) {
    List<Change> changes = new ArrayList<>();
    int version =
        new Settings(updates).intAtLeast(1, TableProperties.FORMAT_VERSION, table.formatVersion());
    if (version != table.formatVersion()) {
      changes.add(new Change.UpgradeFormatVersion(version));
    }
    Set<String> removed = new HashSet<>(removals);
    removed.retainAll(table.properties().keySet());
    removed.removeAll(updates.keySet());
    if (!removed.isEmpty()) {
      changes.add(new Change.RemoveProperties(removed));
    }
    Map<String, String> changed = storable(updates, schema);
    changed.entrySet().removeAll(table.properties().entrySet());
    if (!changed.isEmpty()) {
      changes.add(new Change.SetProperties(changed));
    }
    return changes;
  }

  static Map<String, String> storable(Map<String, String> properties, Schema schema) {
    Map<String, String> stored = new LinkedHashMap<>(properties);
    stored.keySet().removeAll(TableProperties.DERIVED);
    PropertyRules.check(new Settings(stored), schema);
    return stored;
  }

  static SpecEditor specEditor(TableMetadata table, Schema schema) {
    return new SpecEditor(
        schema, table.spec(), table.specs(), table.lastPartitionId(), table.formatVersion());
  }

  static List<Change> select(Layout layout, Schema schema) {
    Layout.Versioned<Schema> schemas = layout.schemas();
    return select(
        schemas,
        schemas.nextId(),
        schema::withId,
        Change.AddSchema::new,
        Change.SetCurrentSchema::new);
  }

  static List<Change> select(Layout layout, PartitionSpec spec) {
    return select(
        layout.specs(),
        layout.specs().nextId(),
        id -> new PartitionSpec(id, spec.fields()),
        Change.AddSpec::new,
        Change.SetDefaultSpec::new);
  }

  static List<Change> select(Layout layout, List<SortOrder.Key> keys) {
    // The spec reserves id 0 for the unsorted order.
    return select(
        layout.orders(),
        keys.isEmpty() ? 0 : Math.max(1, layout.orders().nextId()),
        id -> new SortOrder(id, keys),
        Change.AddSortOrder::new,
        Change.SetDefaultSortOrder::new);
  }

  /** Makes a version current, under the id of an equal one if the table has had it before. */
  private static <T> List<Change> select(
      Layout.Versioned<T> versions,
      int freshId,
      IntFunction<T> withId,
      Function<T, Change> add,
      IntFunction<Change> makeCurrent) {
    List<Change> changes = new ArrayList<>();
    if (withId.apply(versions.currentId()).equals(versions.byId().get(versions.currentId()))) {
      return changes;
    }
    Optional<Integer> known =
        versions.byId().keySet().stream()
            .filter(id -> withId.apply(id).equals(versions.get(id)))
            .findFirst();
    if (known.isEmpty()) {
      changes.add(add.apply(withId.apply(freshId)));
    }
    changes.add(makeCurrent.apply(known.orElse(freshId)));
    return changes;
  }

  private static List<Change> followColumns(TableMetadata table, Schema schema) {
    Map<String, String> updates = new HashMap<>();
    Set<String> removals = new HashSet<>();
    for (FieldPath old : table.schema().paths()) {
      for (String family : COLUMN_PROPERTIES) {
        String value = table.properties().get(family + old);
        if (value != null) {
          removals.add(family + old);
          schema.find(old.field().id()).ifPresent(path -> updates.put(family + path, value));
        }
      }
    }
    if (table.properties().containsKey(TableMetadata.NAME_MAPPING)) {
      updates.put(
          TableMetadata.NAME_MAPPING,
          SchemaJson.toJson(table.nameMapping().following(schema.struct())).toString());
    }
    return properties(table, schema, updates, removals);
  }
}
