package dev.serac.spark.ddl;

import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.SchemaEditor;
import dev.serac.spark.convert.SparkTypes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableChange.AddColumn;
import org.apache.spark.sql.connector.catalog.TableChange.After;
import org.apache.spark.sql.connector.catalog.TableChange.ColumnChange;
import org.apache.spark.sql.connector.catalog.TableChange.ColumnPosition;
import org.apache.spark.sql.connector.catalog.TableChange.DeleteColumn;
import org.apache.spark.sql.connector.catalog.TableChange.RemoveProperty;
import org.apache.spark.sql.connector.catalog.TableChange.RenameColumn;
import org.apache.spark.sql.connector.catalog.TableChange.SetProperty;
import org.apache.spark.sql.connector.catalog.TableChange.UpdateColumnComment;
import org.apache.spark.sql.connector.catalog.TableChange.UpdateColumnDefaultValue;
import org.apache.spark.sql.connector.catalog.TableChange.UpdateColumnNullability;
import org.apache.spark.sql.connector.catalog.TableChange.UpdateColumnPosition;
import org.apache.spark.sql.connector.catalog.TableChange.UpdateColumnType;

/** Spark's own ALTER TABLE forms, as changes to a table's metadata. */
public final class Alterations {
  /** What changes each of the properties that only mirror other metadata. */
  private static final Map<String, String> DERIVED =
      Map.of(
          ShownProperties.SORT_ORDER,
          "ALTER TABLE ... WRITE ORDERED BY",
          ShownProperties.IDENTIFIER_FIELDS,
          "ALTER TABLE ... SET IDENTIFIER FIELDS",
          ShownProperties.CURRENT_SNAPSHOT,
          "the procedure set_current_snapshot",
          "cherry-pick-snapshot-id",
          "the procedure cherrypick_snapshot");

  private Alterations() {}

  public static List<Change> of(TableMetadata table, TableChange... alterations) {
    List<ColumnChange> columns = new ArrayList<>();
    Map<String, String> updates = new LinkedHashMap<>();
    Set<String> removals = new HashSet<>();
    for (TableChange alteration : alterations) {
      if (alteration instanceof SetProperty set) {
        updates.put(settable(set.property()), set.value());
      } else if (alteration instanceof RemoveProperty remove) {
        removals.add(remove.property());
      } else {
        columns.add((ColumnChange) alteration);
      }
    }
    List<Change> changes = new ArrayList<>();
    String location = updates.remove(TableCatalog.PROP_LOCATION);
    if (location != null) {
      changes.add(new Change.SetLocation(location));
    }
    changes.addAll(Changes.properties(table, updates, removals));
    changes.addAll(Changes.schema(table, schema -> columns.forEach(edit -> apply(schema, edit))));
    return changes;
  }

  private static String settable(String property) {
    if (DERIVED.containsKey(property)) {
      throw SeracException.invalid(
          "%s cannot be set as a property. Use %s.", property, DERIVED.get(property));
    }
    return property;
  }

  private static void apply(SchemaEditor schema, ColumnChange edit) {
    List<String> name = List.of(edit.fieldNames());
    if (edit instanceof AddColumn add) {
      add(schema, name, add);
    } else if (edit instanceof DeleteColumn delete) {
      if (!delete.ifExists() || schema.schema().find(name).isPresent()) {
        schema.drop(name);
      }
    } else if (edit instanceof RenameColumn rename) {
      schema.rename(name, rename.newName());
    } else if (edit instanceof UpdateColumnType retype) {
      schema.widen(name, SparkTypes.fromSpark(retype.newDataType()));
    } else if (edit instanceof UpdateColumnNullability nullability) {
      schema.setRequired(name, !nullability.nullable());
    } else if (edit instanceof UpdateColumnComment comment) {
      schema.describe(name, comment.newComment());
    } else if (edit instanceof UpdateColumnPosition move) {
      move(schema, name, move.position());
    } else {
      // DROP DEFAULT arrives as an empty expression.
      String sql = ((UpdateColumnDefaultValue) edit).newDefaultValue();
      Field field = schema.schema().require(name).field();
      schema.setDefault(name, sql.isEmpty() ? null : ColumnDefaults.evaluate(field, sql));
    }
  }

  private static void add(SchemaEditor schema, List<String> name, AddColumn add) {
    int last = name.size() - 1;
    Field field =
        Field.of(0, name.get(last), SparkTypes.fromSpark(add.dataType()), !add.isNullable())
            .withDoc(add.comment());
    if (add.defaultValue() != null) {
      Object value = ColumnDefaults.evaluate(field, add.defaultValue().getSql());
      field = field.withDefaults(value, value);
    }
    schema.add(name.subList(0, last), field);
    if (add.position() != null) {
      move(schema, name, add.position());
    }
  }

  private static void move(SchemaEditor schema, List<String> name, ColumnPosition position) {
    schema.move(name, position instanceof After after ? after.column() : null);
  }
}
