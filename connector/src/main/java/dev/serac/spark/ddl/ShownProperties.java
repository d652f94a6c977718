package dev.serac.spark.ddl;

import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.TableProperties;
import dev.serac.partition.SortOrder;
import dev.serac.schema.Schema;
import dev.serac.spark.convert.SparkTransforms;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.catalog.TableCatalog;

/** A table's properties as DESCRIBE and SHOW give them: those stored, and some derived. */
public final class ShownProperties {
  static final String FORMAT = "format";
  static final String FORMAT_PREFIX = "iceberg/";
  static final String CURRENT_SNAPSHOT = "current-snapshot-id";
  static final String SORT_ORDER = "sort-order";
  static final String IDENTIFIER_FIELDS = "identifier-fields";

  private ShownProperties() {}

  public static Map<String, String> of(TableMetadata table) {
    Map<String, String> shown = new HashMap<>(table.properties());
    shown.put(TableCatalog.PROP_PROVIDER, "iceberg");
    shown.put(TableCatalog.PROP_LOCATION, table.location());
    shown.put(
        FORMAT, FORMAT_PREFIX + table.settings().text(TableProperties.FILE_FORMAT, "parquet"));
    shown.put(TableProperties.FORMAT_VERSION, Integer.toString(table.formatVersion()));
    shown.put(
        CURRENT_SNAPSHOT, table.currentSnapshot().map(s -> Long.toString(s.id())).orElse("none"));
    shown.compute(
        SORT_ORDER, (key, stale) -> table.sortOrder().isSorted() ? sortOrder(table) : null);
    Schema schema = table.schema();
    shown.compute(
        IDENTIFIER_FIELDS,
        (key, stale) -> schema.identifierFieldIds().isEmpty() ? null : identifiers(schema));
    return shown;
  }

  private static String sortOrder(TableMetadata table) {
    return table.sortOrder().keys().stream()
        .map(key -> sortKey(key, table.allFields()))
        .collect(Collectors.joining(", "));
  }

  private static String sortKey(SortOrder.Key key, Schema schema) {
    return SparkTransforms.toSpark(key.transform(), schema.require(key.sourceId())).describe()
        + (key.descending() ? " DESC" : " ASC")
        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
  }

  private static String identifiers(Schema schema) {
    return schema.identifierFieldIds().stream()
        .map(id -> SparkTransforms.reference(schema.require(id)).describe())
        .collect(Collectors.joining(",", "[", "]"));
  }
}
