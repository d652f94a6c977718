package dev.serac.commit;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.TableMetadata;
import java.util.List;
import java.util.function.Function;

/**
 * Commits to tables, together with their staged changes, retrying while others get in first.
 *
 * <p>A {@link SeracException} of kind {@code COMMIT_UNKNOWN} means that the commit may have landed,
 * so its data files must be kept. After one of any other kind it certainly did not.
 */
public final class Committer {
  private Committer() {}

  /** Adds a snapshot, unless the operation has nothing to do. */
  public static Commit commit(Table table, Operation operation) {
    CommitLoop loop = new CommitLoop(table);
    SnapshotWriter writer = new SnapshotWriter(table.metadata(), operation, loop.uploads());
    Marker marker = operation.marker();
    Table result = loop.run(latest -> marker != null && marker.isIn(latest), writer::attempt);
    return new Commit(result, loop.addedSnapshot().orElse(null));
  }

  /**
   * Changes metadata alone. On each attempt {@code edit} gets the latest version, and may refuse
   * it.
   */
  public static Table alter(
      Table table, Function<TableMetadata, ? extends List<? extends Change>> edit) {
    return new CommitLoop(table)
        .run(latest -> false, latest -> List.copyOf(edit.apply(latest.metadata())));
  }
}
