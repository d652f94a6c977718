package dev.serac.scan.change;

import dev.serac.metadata.Snapshot;

/**
 * What a reader does about commits that remove rows.
 *
 * @param feed whether it can show deleted rows. If not, such a commit is an error unless skipped.
 */
public record ChangePolicy(boolean feed, boolean skipDeletes, boolean skipOverwrites) {
  public static final String SKIP_DELETES = "streaming-skip-delete-snapshots";
  public static final String SKIP_OVERWRITES = "streaming-skip-overwrite-snapshots";

  /** A compaction changes no row, and so is always skipped. */
  boolean skips(Snapshot commit) {
    return switch (commit.operation()) {
      case Snapshot.APPEND -> false;
      case Snapshot.REPLACE -> true;
      case Snapshot.DELETE -> skipDeletes;
      default -> skipOverwrites;
    };
  }
}
