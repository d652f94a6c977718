package dev.serac.sql.statement;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.metadata.Change;
import dev.serac.metadata.TableMetadata;
import java.util.List;

/** What an ALTER TABLE statement changes. */
public sealed interface TableEdit
    permits EditPartitioning, EditIdentifiers, SetWriteOrder, PutRef, DropRef {
  /** The changes to one version of the table. Each attempt to commit asks again. */
  List<Change> changes(TableMetadata table);

  default void commit(Table table) {
    Committer.alter(table, this::changes);
  }
}
