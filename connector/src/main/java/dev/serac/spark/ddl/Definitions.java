package dev.serac.spark.ddl;

import dev.serac.error.SeracException;
import dev.serac.metadata.TableDefinition;
import dev.serac.metadata.TableProperties;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.SchemaEditor;
import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.convert.SparkTransforms.Applied;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.convert.syntax.Orderings;
import dev.serac.spark.convert.syntax.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads CREATE TABLE's clauses, including all that SHOW CREATE TABLE prints. */
public final class Definitions {
  private Definitions() {}

  public static TableDefinition of(
      StructType columns, Transform[] partitions, Map<String, String> clauses) {
    Map<String, String> properties = new HashMap<>(clauses);
    properties.remove(ShownProperties.FORMAT, shownFormat(clauses));
    applyProvider(properties.remove(TableCatalog.PROP_PROVIDER), properties);
    String location = properties.remove(TableCatalog.PROP_LOCATION);
    String sortOrder = properties.remove(ShownProperties.SORT_ORDER);
    Schema schema = schema(columns, properties.remove(ShownProperties.IDENTIFIER_FIELDS));

    TableDefinition table = TableDefinition.of(schema).withProperties(properties).at(location);
    for (Transform partition : partitions) {
      Applied field = SparkTransforms.fromSpark(partition);
      table = table.partitionedBy(field.transform(), field.column().toArray(String[]::new));
    }
    if (sortOrder == null) {
      return table;
    }
    return table.sortedBy(
        Tokens.readAll(sortOrder, Orderings::sortKeys).stream()
            .map(key -> SparkTransforms.fromSpark(key, schema))
            .toList());
  }

  /** Whether a name after USING, in lower case, means an Iceberg table. */
  public static boolean isProvider(String name) {
    return name.equals("iceberg") || name.equals("serac");
  }

  private static String shownFormat(Map<String, String> clauses) {
    return ShownProperties.FORMAT_PREFIX
        + clauses.getOrDefault(TableProperties.FILE_FORMAT, "parquet");
  }

  /** {@code USING orc} makes an Iceberg table whose files are ORC. */
  private static void applyProvider(@Nullable String provider, Map<String, String> properties) {
    String name = provider == null ? "iceberg" : provider.toLowerCase(Locale.ROOT);
    if (List.of("parquet", "orc", "avro").contains(name)) {
      properties.putIfAbsent(TableProperties.FILE_FORMAT, name);
    } else if (!isProvider(name)) {
      throw SeracException.unsupported(
          "This catalog holds Iceberg tables, and cannot create one USING %s. Write USING iceberg.",
          provider);
    }
  }

  private static Schema schema(StructType columns, @Nullable String identifiers) {
    Schema bare = SparkTypes.fromSpark(columns);
    // The table checks the finished schema against its real format version.
    SchemaEditor editor = new SchemaEditor(bare, bare.highestFieldId(), Integer.MAX_VALUE);
    for (int i = 0; i < columns.size(); i++) {
      StructField column = columns.fields()[i];
      // A query's columns carry their source table's defaults, but without this key.
      if (column.getExistenceDefaultValue().isDefined()) {
        Field field = bare.columns().get(i);
        editor.setDefault(
            List.of(field.name()),
            ColumnDefaults.evaluate(field, column.getCurrentDefaultValue().get()));
      }
    }
    if (identifiers != null) {
      editor.setIdentifiers(Tokens.readAll(identifiers, Definitions::names));
    }
    return editor.schema();
  }

  private static List<List<String>> names(Tokens tokens) {
    boolean enclosed = tokens.accept("[");
    List<List<String>> names = tokens.separatedBy(",", tokens::name);
    if (enclosed) {
      tokens.expect("]");
    }
    return names;
  }
}
