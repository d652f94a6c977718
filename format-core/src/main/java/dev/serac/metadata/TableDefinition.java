package dev.serac.metadata;

import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.SortOrder;
import dev.serac.partition.SpecEditor;
import dev.serac.partition.Transform;
import dev.serac.schema.FieldIds;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What CREATE TABLE or REPLACE TABLE asks for. The spec and sort keys refer to the schema's ids,
 * and the table numbers all three afresh.
 *
 * @param location null for the catalog's choice
 */
public record TableDefinition(
    Schema schema,
    PartitionSpec spec,
    List<SortOrder.Key> sortKeys,
    Map<String, String> properties,
    @Nullable String location) {
  private static final int DEFAULT_FORMAT_VERSION = 2;

  /** Stored, because without the property other engines fall back to gzip. */
  private static final Map<String, String> DEFAULTS =
      Map.of("write.parquet.compression-codec", "zstd");

  public TableDefinition {
    sortKeys = List.copyOf(sortKeys);
    properties = Map.copyOf(properties);
  }

  public static TableDefinition of(Schema schema) {
    return new TableDefinition(schema, PartitionSpec.UNPARTITIONED, List.of(), Map.of(), null);
  }

  /** Adds a partition field; a nested column is given by the names from the top level down. */
  public TableDefinition partitionedBy(Transform transform, String... column) {
    int lastId = PartitionSpec.FIRST_FIELD_ID - 1 + spec.fields().size();
    SpecEditor editor = new SpecEditor(schema, spec, List.of(), lastId, DEFAULT_FORMAT_VERSION);
    PartitionSpec longer = editor.add(List.of(column), transform, null).spec();
    return new TableDefinition(schema, longer, sortKeys, properties, location);
  }

  public TableDefinition sortedBy(List<SortOrder.Key> keys) {
    return new TableDefinition(schema, spec, keys, properties, location);
  }

  /** Adds properties, which take precedence over those given before. */
  public TableDefinition withProperties(Map<String, String> more) {
    return new TableDefinition(
        schema, spec, sortKeys, new Settings(properties).with(more).values(), location);
  }

  public TableDefinition at(@Nullable String folder) {
    return new TableDefinition(schema, spec, sortKeys, properties, folder);
  }

  /** Applies a catalog's {@code table-default.*} and {@code table-override.*} settings. */
  public TableDefinition inCatalog(Settings catalog) {
    return new TableDefinition(schema, spec, sortKeys, catalog.under("table-default."), location)
        .withProperties(properties)
        .withProperties(catalog.under("table-override."));
  }

  /** The changes that make this table out of nothing. */
  public List<Change> creation(String uuid, String defaultLocation) {
    Schema fresh = new FieldIds(0).assign(schema, StructType.of());
    List<Change> changes = new ArrayList<>();
    changes.add(new Change.AssignUuid(uuid));
    changes.add(
        new Change.UpgradeFormatVersion(
            new Settings(properties)
                .intAtLeast(1, TableProperties.FORMAT_VERSION, DEFAULT_FORMAT_VERSION)));
    changes.addAll(layout(Layout.EMPTY, fresh, new SpecEditor(fresh)));
    changes.add(new Change.SetLocation(location == null ? defaultLocation : location));
    Map<String, String> stored = new HashMap<>(DEFAULTS);
    stored.putAll(properties);
    changes.add(new Change.SetProperties(Changes.storable(stored, fresh)));
    return changes;
  }

  /**
   * The changes that empty a table and give it this definition. It keeps its history, its other
   * refs and the properties that this one does not set, and no id comes to mean something else.
   */
  public List<Change> replacementOf(TableMetadata table) {
    Schema fresh = new FieldIds(table.lastColumnId()).assign(schema, table.schema().struct());
    List<Change> changes = new ArrayList<>(Changes.properties(table, fresh, properties, Set.of()));
    changes.add(new Change.RemoveRef(Ref.MAIN));
    changes.addAll(layout(table.layout(), fresh, Changes.specEditor(table, fresh).clear()));
    if (location != null) {
      changes.add(new Change.SetLocation(location));
    }
    return changes;
  }

  private List<Change> layout(Layout old, Schema fresh, SpecEditor editor) {
    for (PartitionField field : spec.fields()) {
      editor.add(schema.require(field.sourceId()).names(), field.transform(), field.name());
    }
    List<SortOrder.Key> keys =
        sortKeys.stream()
            .map(
                key ->
                    new SortOrder.Key(
                        FieldIds.translate(key.sourceId(), schema, fresh),
                        key.transform(),
                        key.descending(),
                        key.nullsFirst()))
            .toList();
    List<Change> changes = Changes.select(old, fresh);
    changes.addAll(Changes.select(old, editor.spec()));
    changes.addAll(Changes.select(old, keys));
    return changes;
  }
}
