package dev.serac.commit;

import dev.serac.filter.Filter;
import dev.serac.metadata.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an operation's result depends on.
 *
 * @param snapshotId the head of the branch when it was read; null if it was empty
 * @param filter true of every row that was looked for, not only of those that changed
 */
public record Read(@Nullable Long snapshotId, Filter filter, Isolation isolation) {
  /** How much of what others commit meanwhile is tolerated. */
  public enum Isolation {
    /** No change to the same files, and no new rows that the filter may match. */
    SERIALIZABLE,
    /** No change to the same files. */
    SNAPSHOT
  }

  public static Read of(@Nullable Snapshot snapshot, Filter filter, Isolation isolation) {
    return new Read(snapshot == null ? null : snapshot.id(), filter, isolation);
  }
}
