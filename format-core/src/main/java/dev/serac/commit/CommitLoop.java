package dev.serac.commit;

import dev.serac.catalog.Outcome;
import dev.serac.catalog.Proposal;
import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Change;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Environment;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one way to change a table: load it, propose the next version, swap, and again if beaten. */
final class CommitLoop {
  private static final Logger LOG = LoggerFactory.getLogger(CommitLoop.class);

  private final Table loaded;
  private final Uploads uploads;
  private final Retries retries;

  /** The last proposal sent, until it is proven not to have landed. */
  private @Nullable Proposal inDoubt;

  CommitLoop(Table loaded) {

    this.loaded = loaded;
    this.uploads = new Uploads(loaded.storage());
    this.retries = new Retries(loaded);
  }

  /** After a successful run, the snapshot that it added. */
  Optional<Snapshot> addedSnapshot() {
    return Optional.ofNullable(inDoubt).flatMap(landed -> snapshotIn(landed.changes()));
  }

  Uploads uploads() {
    return uploads;
  }

  /**
   * Returns the table once the changes are in force.
   *
   * @param isDone whether a version has the work already, so that not even staged changes are due
   */
  Table run(Predicate<TableMetadata> isDone, Function<Table, List<Change>> attempt) {
    Table result;
    try {
      result = attempts(isDone, attempt);
    } catch (RuntimeException | Error e) {
      if (inDoubt != null
          && !(e instanceof SeracException own
              && own.kind() == SeracException.Kind.COMMIT_UNKNOWN)) {
        throw new Outcome.Unknown(e).toException(loaded);
      }
      if (inDoubt == null) {
        cleanUp(null);
      }
      throw e;
    }
    cleanUp(result);
    return result;
  }

  private Table attempts(Predicate<TableMetadata> isDone, Function<Table, List<Change>> attempt) {
    retries.awaitTurn();
    Table latest = loaded.committed() == null ? loaded : loaded.refresh();
    while (!isDone.test(latest.metadata())) {
      Table table = restage(latest);
      List<Change> changes = attempt.apply(table);
      if (changes.isEmpty() && table.staged().isEmpty()) {
        break;
      }
      long now =
          snapshotIn(changes).map(Snapshot::timestampMillis).orElseGet(Environment::nowMillis);
      Proposal proposal = Proposal.of(table, changes, now, uploads::await);
      Outcome outcome = swap(proposal);
      if (outcome instanceof Outcome.Committed committed) {
        retries.won(latest.metadata(), committed.table().metadata());
        return committed.table();
      }
      if (outcome instanceof Outcome.Unknown unknown) {
        return awaitLanding(proposal, unknown);
      }
      // A layer below may have sent the request twice, and been refused because of its first try.
      retries.pause();
      Optional<Table> found = look();
      if (found.isPresent() && hasLanded(proposal, found.get().metadata())) {
        return found.get();
      }
      inDoubt = null;
      if (loaded.committed() == null) {
        throw loaded.alreadyExists();
      }
      latest = found.orElseGet(loaded::refresh);
      retries.checkBudget(latest.metadata());
    }
    return latest;
  }

  private Outcome swap(Proposal proposal) {
    inDoubt = proposal;
    try {
      return loaded.catalog().swap(proposal);
    } catch (RuntimeException | Error e) {
      if (e instanceof SeracException own && own.kind() != SeracException.Kind.COMMIT_UNKNOWN) {
        inDoubt = null;
        throw own;
      }
      return new Outcome.Unknown(e);
    }
  }

  /** Only presence proves anything: a request that is not visible yet may still be on its way. */
  private Table awaitLanding(Proposal proposal, Outcome.Unknown unknown) {
    int looks = 0;
    do {
      try {
        Optional<Table> found = look().filter(table -> hasLanded(proposal, table.metadata()));
        if (found.isPresent()) {
          return found.get();
        }
      } catch (SeracException e) {
        LOG.warn("Could not find out whether the commit to {} landed.", loaded, e);
      }
    } while (retries.pauseBeforeLook(++looks));
    throw unknown.toException(loaded);
  }

  /** The latest version, unless the name is free or has passed to another table. */
  private Optional<Table> look() {
    return loaded.catalog().find(loaded.name()).filter(loaded::isSameTable);
  }

  private static boolean hasLanded(Proposal proposal, TableMetadata latest) {
    return snapshotIn(proposal.changes())
        .map(snapshot -> latest.snapshot(snapshot.id()).isPresent())
        .orElseGet(() -> proposal.base() == null || latest.reflects(proposal.changes()));
  }

  private static Optional<Snapshot> snapshotIn(List<Change> changes) {
    return changes.stream()
        .filter(Change.AddSnapshot.class::isInstance)
        .map(change -> ((Change.AddSnapshot) change).snapshot())
        .reduce((earlier, later) -> later);
  }

  /** Files were written with the staged ids, which hold only if nobody has taken them since. */
  private Table restage(Table latest) {
    if (loaded.committed() == null || loaded.staged().isEmpty()) {
      return latest;
    }
    TableMetadata now = latest.metadata();
    if (loaded.staged().stream().anyMatch(Change::changesLayout)
        && !now.hasLayoutOf(Objects.requireNonNull(loaded.committed()))
        && !now.hasLayoutOf(loaded.metadata())) {
      throw SeracException.conflict(
          "Cannot commit to %s: another commit changed its schema, partitioning or sort order meanwhile. Nothing was changed; run the operation again.",
          loaded);
    }
    return latest.stage(loaded.staged());
  }

  /** Runs once, at the end, and keeps what the snapshot that the catalog really holds refers to. */
  private void cleanUp(@Nullable Table result) {
    try {
      Set<String> kept = new HashSet<>();
      if (result != null && inDoubt != null) {
        Manifests manifests = Manifests.of(result.metadata(), result.storage());
        snapshotIn(inDoubt.changes())
            .ifPresent(
                snapshot -> {
                  kept.add(Objects.requireNonNull(snapshot.manifestList()));
                  manifests.list(snapshot).forEach(file -> kept.add(file.path()));
                });
      }
      uploads.discardExcept(kept);
    } catch (RuntimeException | Error e) {
      LOG.warn("Could not delete the unused manifests of a commit to {}.", loaded, e);
    }
  }
}
