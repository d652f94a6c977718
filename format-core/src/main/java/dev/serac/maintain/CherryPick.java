package dev.serac.maintain;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.commit.Publications;
import dev.serac.commit.Read;
import dev.serac.error.SeracException;
import dev.serac.filter.Truth;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.Versions;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Applies a staged snapshot, or one from another branch, to main. */
public final class CherryPick {

  private CherryPick() {}

  /** The snapshot that was staged under a write-audit-publish id. */
  public static Snapshot staged(Table table, String wapId) {
    List<Snapshot> staged =
        table.metadata().snapshots().stream()
            .filter(snapshot -> wapId.equals(snapshot.summary().get(Publications.WAP_ID)))
            .toList();
    if (staged.isEmpty()) {
      throw SeracException.notFound(
          "%s has no snapshot with the wap.id '%s'. Its snapshots table lists them in the summary.",
          table, wapId);
    }
    if (staged.size() > 1) {
      throw SeracException.invalid(
          "%s has several snapshots with the wap.id '%s': %s. Cherry-pick one, or stage such work on a branch.",
          table, wapId, staged);
    }
    return staged.get(0);
  }

  /** Returns the id of main's new head. */
  public static long run(Table table, Snapshot source) {
    Map<String, String> summary = Publications.summary(source);
    Publications.refuseRepeat(table, Ref.MAIN, summary);
    if (follows(table.metadata(), source)) {
      return BranchMoves.setCurrent(table, latest -> stillFollowing(table, latest, source)).to();
    }
    Operation operation = replay(table, source).summary(summary).build();
    return Versions.byRef(Committer.commit(table, operation).table().metadata(), Ref.MAIN).id();
  }

  private static boolean follows(TableMetadata table, Snapshot source) {
    return Objects.equals(
        source.parentId(), table.currentSnapshot().map(Snapshot::id).orElse(null));
  }

  private static Snapshot stillFollowing(Table table, TableMetadata latest, Snapshot source) {
    if (!follows(latest, source)) {
      throw SeracException.conflict(
          "%s changed while %s was being published. Run the call again.", table, source);
    }
    return Versions.byId(latest, source.id());
  }

  /** Only these two kinds of commit mean the same on another base. */
  private static Operation.Builder replay(Table table, Snapshot source) {
    if (source.operation().equals(Snapshot.APPEND)) {
      return Operation.append(addedFiles(table, source));
    }
    if (Boolean.parseBoolean(source.summary().get("replace-partitions"))) {
      return Operation.replacePartitions(addedFiles(table, source))
          .read(new Read(source.parentId(), Truth.FALSE, Read.Isolation.SERIALIZABLE));
    }
    throw SeracException.invalid(
        "Cannot cherry-pick %s of %s: main has moved since, and it is neither an append nor a dynamic overwrite. Run its statement again.",
        source, table);
  }

  /** The files take new row ids, like any that a commit adds. */
  private static List<ContentFile> addedFiles(Table table, Snapshot source) {
    Manifests manifests = Manifests.of(table.metadata(), table.storage());
    return manifests.list(source).stream()
        .filter(file -> !file.holdsDeletes() && file.addedSnapshotId() == source.id())
        .flatMap(file -> manifests.entries(file).stream())
        .filter(entry -> entry.status() == ManifestEntry.Status.ADDED)
        .filter(entry -> entry.snapshotId() == source.id())
        .map(entry -> entry.file().withFirstRowId(null))
        .toList();
  }
}
