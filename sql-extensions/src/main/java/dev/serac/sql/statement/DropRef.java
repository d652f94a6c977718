package dev.serac.sql.statement;

import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.Ref;
import dev.serac.metadata.TableMetadata;
import java.util.List;

/** DROP BRANCH or DROP TAG. */
public record DropRef(RefName ref, boolean ifExists) implements TableEdit {
  @Override
  public List<Change> changes(TableMetadata table) {
    if (ref.find(table).isEmpty()) {
      if (ifExists) {
        return List.of();
      }
      throw ref.missingFrom(table);
    }
    if (ref.name().equals(Ref.MAIN)) {
      throw SeracException.invalid(
          "Cannot drop the main branch of the table at %s. Use TRUNCATE TABLE to empty it.",
          table.location());
    }
    return List.of(new Change.RemoveRef(ref.name()));
  }
}
