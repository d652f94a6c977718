package dev.serac.maintain;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.Versions;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Points a branch at a snapshot that the table already has. */
public final class BranchMoves {
  /** Where a branch was, if it existed, and where it is now. */
  public record Move(@Nullable Long from, long to) {}

  private BranchMoves() {}

  /** Moves main to any snapshot. */
  public static Move setCurrent(Table table, Function<TableMetadata, Snapshot> target) {
    return move(table, Ref.MAIN, target);
  }

  /** Moves main back to one of its ancestors. */
  public static Move rollBack(Table table, long snapshotId) {
    return setCurrent(
        table,
        latest -> {
          Snapshot target = Versions.byId(latest, snapshotId);
          if (!Versions.mainLine(latest).contains(target)) {
            throw SeracException.invalid(
                "Cannot roll %s back to %s, which is not an ancestor of its current snapshot. Use set_current_snapshot.",
                table, target);
          }
          return target;
        });
  }

  /** Moves main back to its last ancestor from before a time. */
  public static Move rollBack(Table table, Instant time) {
    return setCurrent(
        table,
        latest ->
            Versions.mainLine(latest).stream()
                .filter(snapshot -> snapshot.timestampMillis() < time.toEpochMilli())
                .findFirst()
                .orElseThrow(
                    () ->
                        SeracException.invalid(
                            "Cannot roll %s back to %s: main has no snapshot that old. Its history table lists the times.",
                            table, time)));
  }

  /** Moves a branch, or makes it, at a branch or tag that descends from it. */
  public static Move fastForward(Table table, String branch, String to) {
    return move(
        table,
        branch,
        latest -> {
          Snapshot target = Versions.byRef(latest, to);
          if (!latest.head(branch).map(latest.ancestors(target)::contains).orElse(true)) {
            throw SeracException.invalid(
                "Cannot fast-forward %s of %s: it has commits that %s lacks. Cherry-pick the snapshots, or use REPLACE BRANCH.",
                branch, table, to);
          }
          return target;
        });
  }

  /** Each attempt to commit chooses and checks the target anew. */
  private static Move move(Table table, String branch, Function<TableMetadata, Snapshot> target) {
    AtomicReference<Move> made = new AtomicReference<>();
    Committer.alter(
        table,
        latest -> {
          Ref old = latest.refs().get(branch);
          if (old != null && !old.isBranch()) {
            throw SeracException.invalid(
                "%s of %s is a tag. Name a branch, or use REPLACE TAG.", branch, table);
          }
          long id = target.apply(latest).id();
          made.set(new Move(old == null ? null : old.snapshotId(), id));
          Ref moved = old == null ? Ref.branch(id) : old.movedTo(id);
          return moved.equals(old) ? List.of() : List.of(new Change.SetRef(branch, moved));
        });
    return Objects.requireNonNull(made.get());
  }
}
