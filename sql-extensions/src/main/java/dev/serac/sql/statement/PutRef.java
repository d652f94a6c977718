package dev.serac.sql.statement;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.Versions;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * CREATE or REPLACE a branch or tag.
 *
 * @param version as in VERSION AS OF, or null for the head of main
 */
public record PutRef(RefName ref, Mode mode, @Nullable String version, Retention retention)
    implements TableEdit {
  /** What to do about a ref of the same name, or the lack of one. */
  public enum Mode {
    CREATE,
    CREATE_IF_NOT_EXISTS,
    CREATE_OR_REPLACE,
    REPLACE
  }

  /** The limits that the statement gives. A replaced ref keeps its others. */
  public record Retention(
      @Nullable Long refMillis, @Nullable Integer snapshots, @Nullable Long snapshotMillis) {
    Ref applyTo(Ref ref) {
      return new Ref(
          ref.snapshotId(),
          ref.isBranch(),
          snapshots == null ? ref.minSnapshotsToKeep() : snapshots,
          snapshotMillis == null ? ref.maxSnapshotAgeMillis() : snapshotMillis,
          refMillis == null ? ref.maxRefAgeMillis() : refMillis);
    }
  }

  @Override
  public void commit(Table table) {
    TableMetadata metadata = table.metadata();
    if (ref.isBranch()
        && mode != Mode.REPLACE
        && version == null
        && metadata.currentSnapshot().isEmpty()
        && ref.find(metadata).isEmpty()) {
      // A ref needs a snapshot, so a branch of an empty table starts with an empty one.
      Committer.commit(table, Operation.append(List.of()).branch(ref.name()).build());
      new PutRef(ref, Mode.REPLACE, ref.name(), retention).commit(table.refresh());
    } else {
      TableEdit.super.commit(table);
    }
  }

  @Override
  public List<Change> changes(TableMetadata table) {
    Optional<Ref> existing = ref.find(table);
    if (existing.isEmpty() && mode == Mode.REPLACE) {
      throw ref.missingFrom(table);
    }
    if (existing.isPresent() && mode == Mode.CREATE_IF_NOT_EXISTS) {
      return List.of();
    }
    if (existing.isPresent() && mode == Mode.CREATE) {
      throw SeracException.alreadyExists(
          "The table at %s already has the %s. Use CREATE OR REPLACE to move it.",
          table.location(), ref);
    }
    long id = target(table).id();
    Ref moved =
        existing
            .map(old -> old.movedTo(id))
            .orElseGet(() -> ref.isBranch() ? Ref.branch(id) : Ref.tag(id));
    return List.of(new Change.SetRef(ref.name(), retention.applyTo(moved)));
  }

  private Snapshot target(TableMetadata table) {
    return version == null ? Versions.byRef(table, Ref.MAIN) : Versions.resolve(table, version);
  }
}
