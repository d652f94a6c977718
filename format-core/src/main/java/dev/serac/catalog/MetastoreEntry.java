package dev.serac.catalog;

import dev.serac.error.SeracException;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How an Iceberg table is recorded in a Hive Metastore, and in Glue, which follows it. */
public final class MetastoreEntry {
  public static final String METADATA_LOCATION = "metadata_location";

  private static final String TABLE_TYPE = "table_type";
  private static final int MAX_COMMENT = 255;

  private MetastoreEntry() {}

  /** The metadata file that an entry's parameters name, unless it is some other kind of table. */
  public static Optional<String> pointer(@Nullable Map<String, String> parameters) {
    return Optional.ofNullable(parameters)
        .filter(all -> "iceberg".equalsIgnoreCase(all.get(TABLE_TYPE)))
        .map(all -> all.get(METADATA_LOCATION));
  }

  /** The parameters, pointing at another metadata file. */
  public static Map<String, String> pointedAt(String file, Map<String, String> parameters) {
    Map<String, String> next = new HashMap<>(parameters);
    pointer(parameters).ifPresent(old -> next.put("previous_metadata_location", old));
    next.put(TABLE_TYPE, "ICEBERG");
    next.put(METADATA_LOCATION, file);
    return next;
  }

  /** A metastore folds every name to lower case. */
  public static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static TableName folded(TableName table) {
    return new TableName(
        table.namespace().stream().map(MetastoreEntry::folded).toList(), folded(table.name()));
  }

  /** The database that a new namespace will be. */
  public static String databaseName(List<String> namespace) {
    if (namespace.size() != 1) {
      throw SeracException.invalid(
          "Cannot create the namespace '%s': a database's name has exactly one level.",
          String.join(".", namespace));
    }
    return namespace.get(0);
  }

  /** A database's properties after a change, since a metastore takes them only as a whole. */
  public static Map<String, String> altered(
      Map<String, String> properties, Map<String, String> updates, Set<String> removals) {
    Map<String, String> next = new HashMap<>(properties);
    next.keySet().removeAll(removals);
    next.putAll(updates);
    return next;
  }

  /** A column's comment, cut to what a metastore holds. */
  public static @Nullable String comment(Field column) {
    String doc = column.doc();
    if (doc == null || doc.length() <= MAX_COMMENT) {
      return doc;
    }
    boolean splitsPair = Character.isHighSurrogate(doc.charAt(MAX_COMMENT - 1));
    return doc.substring(0, splitsPair ? MAX_COMMENT - 1 : MAX_COMMENT);
  }

  /** The nearest Hive type. It is only for display: readers take types from the metadata file. */
  public static String typeName(Type type) {
    return switch (type.kind()) {
      case BOOLEAN, INT, FLOAT, DOUBLE, DATE -> type.toString();
      case LONG -> "bigint";
      case DECIMAL -> type.toString().replace(" ", "");
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> "timestamp";
      case STRING, UUID, TIME, UNKNOWN -> "string";
      case FIXED, BINARY, VARIANT, GEOMETRY, GEOGRAPHY -> "binary";
      case LIST -> "array" + children(type, false);
      case MAP -> "map" + children(type, false);
      case STRUCT -> "struct" + children(type, true);
    };
  }

  private static String children(Type type, boolean named) {
    return type.children().stream()
        .map(child -> (named ? child.name() + ":" : "") + typeName(child.type()))
        .collect(Collectors.joining(",", "<", ">"));
  }
}
