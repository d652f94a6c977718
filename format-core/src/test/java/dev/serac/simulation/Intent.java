package dev.serac.simulation;

import dev.serac.commit.Marker;
import dev.serac.metadata.TableMetadata;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a statement says that it will do to the table, before it tries. */
sealed interface Intent {
  /** Edits a snapshot's rows as the statement would if it ran alone. */
  interface Meaning extends Consumer<List<Row>> {}

  /** Where a write's snapshot goes. */
  enum Target {
    BRANCH,
    /** On top of the branch, which does not move. */
    STAGED,
    /** In place of the whole table. */
    REPLACEMENT
  }

  /** Commits nothing. */
  record Look() implements Intent {}

  /** Adds one snapshot, unless the table has its marker. */
  record Write(String branch, Target target, @Nullable Marker marker, Meaning meaning)
      implements Intent {}

  /** Adds any number of snapshots with the same rows. */
  record Rewrite(String branch) implements Intent {}

  /** Brings a snapshot's changes to main. */
  record Pick(long snapshotId) implements Intent {}

  /** Changes no snapshot, and no ref but the one named. */
  record Edit(@Nullable String ref, Predicate<TableMetadata> isInForce) implements Intent {}

  /** Removes snapshots that no ref points at. */
  record Expire() implements Intent {}
}
