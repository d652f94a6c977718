package dev.serac.commit;

import dev.serac.catalog.Table;
import dev.serac.deletes.DeleteIndex;
import dev.serac.error.SeracException;
import dev.serac.filter.Truth;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestEntry.Status;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Workers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commits that came between what an operation read and now, and whether it survives them. */
final class Conflicts {
  private final Table table;
  private final TableMetadata metadata;
  private final Manifests manifests;
  private final Operation operation;
  private final @Nullable Snapshot head;

  /** Newest first; none for a blind write, which simply comes after all others. */
  private final List<Snapshot> others = new ArrayList<>();

  Conflicts(Table table, Manifests manifests, Operation operation) {
    this.table = table;
    this.metadata = Objects.requireNonNullElse(table.committed(), table.metadata());
    this.manifests = manifests;
    this.operation = operation;
    this.head = Branches.head(metadata, operation.branch());
    if (operation.read() != null) {
      findOthers(operation.read().snapshotId());
    }
  }

  private void findOthers(@Nullable Long readId) {
    Long id = head == null ? null : head.id();
    Iterator<Snapshot> line =
        (head == null ? List.<Snapshot>of() : metadata.ancestors(head)).iterator();
    while (!Objects.equals(id, readId)) {
      if (!line.hasNext()) {
        throw SeracException.conflict(
            "Cannot commit to %s: branch %s no longer leads back to snapshot %s, which was read. It was rolled back, replaced or expired meanwhile. Nothing was changed; run the operation again.",
            table, operation.branch(), readId);
      }
      Snapshot other = line.next();
      others.add(other);
      id = other.parentId();
    }
  }

  /** Checks what others did to the rows that were read or are overwritten, in whichever files. */
  void checkRows(Scope overwritten) {
    Read read = operation.read();
    if (read == null || others.isEmpty()) {
      return;
    }
    boolean serializable = read.isolation() == Read.Isolation.SERIALIZABLE;
    boolean replacesTable = Branches.head(table.metadata(), operation.branch()) == null;
    Scope erased = replacesTable ? Scope.of(table.metadata(), Truth.TRUE) : overwritten;
    List<Scope> scopes = List.of(Scope.of(table.metadata(), read.filter()), erased);
    // An overwrite does not say which files its rows came from, so any delete may be undone by it.
    boolean mayReviveRows = !erased.isEmpty();
    if (serializable || mayReviveRows) {
      Workers.LOCAL.map(
          others.stream().filter(other -> !other.operation().equals(Snapshot.REPLACE)).toList(),
          other -> {
            scopes.forEach(scope -> checkRows(other, scope, serializable, mayReviveRows));
            return other;
          });
    }
  }

  private void checkRows(Snapshot other, Scope scope, boolean newRows, boolean deletedRows) {
    for (ManifestFile file : scope.narrow(manifests, writtenBy(other).toList())) {
      Scope.Match match = scope.match(manifests, file);
      for (int row : match.some().stream().toArray()) {
        if (match.manifest().status(row) == Status.EXISTING) {
          continue;
        }
        ManifestEntry entry = match.manifest().entry(row);
        boolean adds = entry.isLive() && !file.holdsDeletes();
        boolean deletes = entry.isLive() == file.holdsDeletes();
        if (entry.snapshotId() == other.id() && ((newRows && adds) || (deletedRows && deletes))) {
          throw with(
              other.id(),
              (adds ? "added" : "deleted")
                  + " rows that this operation may have read or would replace, in "
                  + entry.file().path());
        }
      }
    }
  }

  /** Checks that nobody has deleted rows of the data files that are copied or deleted from. */
  void checkDeletes(Collection<ManifestEntry> dataFiles) {
    if (head == null || others.isEmpty() || dataFiles.isEmpty()) {
      return;
    }
    long firstUnseen = others.get(others.size() - 1).sequenceNumber();
    List<ManifestFile> recent =
        manifests.list(head).stream()
            .filter(
                file ->
                    file.holdsDeletes()
                        && file.mayHaveLiveFiles()
                        && file.sequenceNumber() >= firstUnseen)
            .toList();
    List<ManifestEntry> unseen =
        Workers.LOCAL.map(recent, manifests::entries).stream()
            .flatMap(List::stream)
            .filter(delete -> delete.isLive() && delete.dataSequenceNumber() >= firstUnseen)
            .filter(delete -> !stillApplies(delete))
            .toList();
    DeleteIndex index = DeleteIndex.of(table.metadata(), unseen);
    for (ManifestEntry data : dataFiles) {
      List<ManifestEntry> deletes = index.forDataFile(data);
      if (!deletes.isEmpty()) {
        throw with(
            deletes.get(0).snapshotId(),
            "deleted rows of " + data.file().path() + ", which this operation also changes");
      }
    }
  }

  /** An equality delete reaches copies that keep their age, unless they move to another spec. */
  private boolean stillApplies(ManifestEntry delete) {
    Long age = operation.dataSequenceNumber();
    int specId = delete.file().partition().specId();
    return delete.file().content() == ContentFile.Content.EQUALITY_DELETES
        && age != null
        && age < delete.dataSequenceNumber()
        && (!metadata.spec(specId).isPartitioned()
            || operation.added().stream().allMatch(file -> file.partition().specId() == specId));
  }

  /** The error for a file that the operation needs, and that is no longer live. */
  SeracException gone(String path) {
    for (Snapshot other : others) {
      boolean removedIt =
          writtenBy(other)
              .filter(file -> file.deleted().mayHaveFiles())
              .flatMap(file -> manifests.read(file).entries().stream())
              .anyMatch(entry -> !entry.isLive() && entry.file().path().equals(path));
      if (removedIt) {
        return with(other.id(), "removed " + path + ", which this operation also changes");
      }
    }
    return SeracException.conflict(
        "Cannot commit to %s: %s is no longer part of branch %s, which is at %s. Nothing was changed; run the operation again.",
        table, path, operation.branch(), head == null ? "no snapshot" : head);
  }

  /** The error that blames another commit. */
  SeracException with(long snapshotId, String deed) {
    String details =
        metadata
            .snapshot(snapshotId)
            .map(
                other ->
                    " ("
                        + other.operation()
                        + " at "
                        + Instant.ofEpochMilli(other.timestampMillis())
                        + ")")
            .orElse("");
    return SeracException.conflict(
        "Cannot commit to %s: snapshot %d%s %s. Nothing was changed; run the operation again.",
        table, snapshotId, details, deed);
  }

  private Stream<ManifestFile> writtenBy(Snapshot snapshot) {
    return manifests.list(snapshot).stream()
        .filter(file -> file.addedSnapshotId() == snapshot.id());
  }
}
