package dev.serac.sql.statement;

import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.List;

/** SET or DROP IDENTIFIER FIELDS. */
public record EditIdentifiers(boolean drop, List<List<String>> columns) implements TableEdit {
  @Override
  public List<Change> changes(TableMetadata table) {
    List<List<String>> identifiers = drop ? remaining(table.schema()) : columns;
    return Changes.schema(table, schema -> schema.setIdentifiers(identifiers));
  }

  private List<List<String>> remaining(Schema schema) {
    List<FieldPath> all = schema.identifierFieldIds().stream().map(schema::require).toList();
    List<FieldPath> kept = new ArrayList<>(all);
    for (List<String> column : columns) {
      FieldPath path = schema.require(column);
      if (!all.contains(path)) {
        throw SeracException.invalid("%s is not an identifier field. Those are %s.", path, all);
      }
      kept.remove(path);
    }
    return kept.stream().map(FieldPath::names).toList();
  }
}
