package dev.serac.spark.table;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import java.util.List;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;

/** A table being created or replaced. Its definition lands in one commit with its first rows. */
public final class StagedSeracTable extends SeracTable implements StagedTable {
  private boolean written;

  public StagedSeracTable(Table staged) {
    super(new TableVersion(staged, null), false);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    written = true;
    return super.newWriteBuilder(info);
  }

  @Override
  public void commitStagedChanges() {
    if (!written) {
      Committer.alter(version().writable(), table -> List.of());
    }
  }

  /** The catalog has not changed, and a failed write deletes its own files. */
  @Override
  public void abortStagedChanges() {}
}
