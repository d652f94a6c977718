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
  private @Nullable Proposal sent;

  CommitLoop(Table loaded) {
    this.loaded = loaded;
    this.uploads = new Uploads(loaded.storage());
    this.retries = new Retries(loaded);
  }

  Uploads uploads() {
    return uploads;
  }

  /** After a successful run, the snapshot that it added. */
  Optional<Snapshot> addedSnapshot() {
    return Optional.ofNullable(sent).flatMap(Proposal::snapshot);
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
      if (sent == null) {
        cleanUp();
      } else if (!(e instanceof SeracException own
          && own.kind() == SeracException.Kind.COMMIT_UNKNOWN)) {
        throw new Outcome.Unknown(e).toException(loaded);
      }
      throw e;
    }
    cleanUp();
    return result;
  }

  private Table attempts(Predicate<TableMetadata> isDone, Function<Table, List<Change>> attempt) {
    retries.awaitTurn();
    Table latest = loaded.committed() == null ? loaded : loaded.refresh();
    while (!isDone.test(latest.metadata())) {
      Table table = restage(latest);
      List<Change> changes;
      try {
        changes = attempt.apply(table);
      } catch (SeracException e) {
        latest = successorIfExpired(latest, e);
        continue;
      }
      if (changes.isEmpty() && table.staged().isEmpty()) {
        break;
      }
      long now =
          Proposal.snapshotIn(changes)
              .map(Snapshot::timestampMillis)
              .orElseGet(Environment::nowMillis);
      TableMetadata base = latest.metadata();
      latest = send(Proposal.of(table, changes, now, uploads::await));
      if (sent != null) {
        retries.won(base, latest.metadata());
        break;
      }
      retries.checkBudget(latest.metadata());
    }
    return latest;
  }

  /**
   * The files of a version can be deleted while it is built on, if it is not the latest any more.
   */
  private Table successorIfExpired(Table builtOn, SeracException failure) {
    if (failure.kind() == SeracException.Kind.NOT_FOUND && loaded.committed() != null) {
      Table latest = loaded.refresh();
      if (!Objects.equals(latest.metadata().metadataFile(), builtOn.metadata().metadataFile())) {
        retries.checkBudget(latest.metadata());
        return latest;
      }
    }
    throw failure;
  }

  /** Returns the latest version, and leaves the proposal as {@link #sent} only if it landed. */
  private Table send(Proposal proposal) {
    Outcome outcome = swap(proposal);
    if (outcome instanceof Outcome.Committed committed) {

      return committed.table();
    }
    if (outcome instanceof Outcome.Unknown unknown) {
      return awaitFate(proposal, unknown);
    }
    retries.pause();
    // A layer below may have sent the request twice, and been refused because of its first try.
    Optional<Table> found = look();
    if (found.isPresent() && Fate.of(proposal, found.get()) == Fate.LANDED) {
      return found.get();
    }
    sent = null;
    if (loaded.committed() == null) {
      throw loaded.alreadyExists();
    }
    return found.orElseGet(loaded::refresh);
  }

  private Outcome swap(Proposal proposal) {
    sent = proposal;
    try {
      return loaded.catalog().swap(proposal);
    } catch (RuntimeException | Error e) {
      if (e instanceof SeracException own && own.kind() != SeracException.Kind.COMMIT_UNKNOWN) {
        sent = null;
        throw own;
      }
      return new Outcome.Unknown(e);
    }
  }

  private Table awaitFate(Proposal proposal, Outcome.Unknown unknown) {
    int looks = 0;
    do {
      try {
        Optional<Table> found = look();
        Fate fate = found.map(latest -> Fate.of(proposal, latest)).orElse(Fate.OPEN);
        if (fate != Fate.OPEN) {
          sent = fate == Fate.LANDED ? proposal : null;
          return found.orElseThrow();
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

  private Table restage(Table latest) {
    if (loaded.committed() == null || loaded.staged().isEmpty()) {
      return latest;
    }
    Preconditions.checkStaged(loaded, latest.metadata());
    return latest.stage(loaded.staged());
  }

  /** Runs once, at the end, and keeps what the snapshot that landed refers to. */
  private void cleanUp() {
    try {
      Set<String> kept = new HashSet<>();
      addedSnapshot()
          .ifPresent(
              snapshot -> {
                kept.add(Objects.requireNonNull(snapshot.manifestList()));
                Manifests.of(loaded.metadata(), loaded.storage())
                    .list(snapshot)
                    .forEach(file -> kept.add(file.path()));
              });
      uploads.discardExcept(kept);
    } catch (RuntimeException | Error e) {
      LOG.warn("Could not delete the unused manifests of a commit to {}.", loaded, e);
    }
  }
}
