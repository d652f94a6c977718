package dev.serac.scan.change;

import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.scan.change.FileChange.Kind;
import dev.serac.storage.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files in which commits changed rows. A row that was only copied to another file shows
 * here as deleted and inserted.
 *
 * @param filter changes to rows that do not match may be left out, and readers must drop such rows
 */
public record ChangePlanner(
    TableMetadata table, Storage storage, Filter filter, ChangePolicy policy) {

  /** What makes two snapshots' entries the same rows under the same deletes. */
  record Identity(String path, long dataSequenceNumber) {
    static Identity of(ManifestEntry entry) {
      return new Identity(entry.file().path(), entry.dataSequenceNumber());
    }
  }

  /**
   * The changes in a range. One without a start begins with all that the oldest retained snapshot
   * holds, so that no row is missed.
   */
  public List<FileChange> plan(CommitRange range, @Nullable Snapshot head) {
    List<FileChange> changes = new ArrayList<>();
    int ordinal = 0;
    for (Snapshot commit : range.commits(table, head)) {
      if (ordinal == 0 && !range.hasStart() && commit.parentId() != null && isOldest(commit)) {
        changes.addAll(whole(files(commit, manifest -> true), Kind.INSERT, commit, ordinal++));
      } else if (!policy.skips(commit)) {
        changes.addAll(of(commit, ordinal++));
      }
    }
    return changes;
  }

  private boolean isOldest(Snapshot commit) {
    return table.parent(commit).isEmpty();
  }

  /** The changes of one commit that the policy does not skip. */
  List<FileChange> of(Snapshot commit, int ordinal) {
    if (commit.operation().equals(Snapshot.APPEND)) {
      List<ScanFile> added =
          files(commit, manifest -> manifest.addedSnapshotId() == commit.id()).stream()
              .filter(file -> isAddedBy(commit, file.entry()))
              .toList();
      return whole(added, Kind.INSERT, commit, ordinal);
    }
    if (commit.parentId() != null && isOldest(commit)) {
      throw policy.feed() ? parentExpired(commit) : inexpressible(commit);
    }
    List<FileChange> changes = difference(table.parent(commit).orElse(null), commit, ordinal);
    if (!policy.feed() && changes.stream().anyMatch(change -> change.kind() == Kind.DELETE)) {
      throw inexpressible(commit);
    }
    return changes;
  }

  static boolean isAddedBy(Snapshot commit, ManifestEntry entry) {
    return entry.status() == ManifestEntry.Status.ADDED && entry.snapshotId() == commit.id();
  }

  List<ScanFile> files(@Nullable Snapshot snapshot, Predicate<ManifestFile> manifests) {
    return Scan.of(table, storage, snapshot).filter(filter).planOnly(manifests).files();
  }

  static List<FileChange> whole(List<ScanFile> files, Kind kind, Snapshot commit, int ordinal) {
    return files.stream()
        .map(file -> new FileChange(file, List.of(), kind, commit.id(), ordinal))
        .toList();
  }

  private List<FileChange> difference(@Nullable Snapshot parent, Snapshot commit, int ordinal) {
    Predicate<ManifestFile> mayDiffer = mayDiffer(parent, commit);
    // A table can list one file twice.
    Map<Identity, Deque<ScanFile>> before = new LinkedHashMap<>();
    for (ScanFile file : files(parent, mayDiffer)) {
      before.computeIfAbsent(Identity.of(file.entry()), key -> new ArrayDeque<>(1)).add(file);
    }
    List<FileChange> changes = new ArrayList<>();
    List<ScanFile> added = new ArrayList<>();
    for (ScanFile now : files(commit, mayDiffer)) {
      Deque<ScanFile> same = before.get(Identity.of(now.entry()));
      ScanFile earlier = same == null ? null : same.poll();
      if (earlier == null) {
        added.add(now);
        continue;
      }
      List<ManifestEntry> gained = deletesOnlyIn(now, earlier);
      if (!gained.isEmpty()) {
        changes.add(new FileChange(earlier, gained, Kind.DELETE, commit.id(), ordinal));
      }
      List<ManifestEntry> lost = lostDeletes(earlier, now);
      if (!lost.isEmpty()) {
        changes.add(new FileChange(now, lost, Kind.INSERT, commit.id(), ordinal));
      }
    }
    List<ScanFile> removed = before.values().stream().flatMap(Deque::stream).toList();
    changes.addAll(whole(removed, Kind.DELETE, commit, ordinal));
    changes.addAll(whole(added, Kind.INSERT, commit, ordinal));
    return changes;
  }

  /** While the deletes stay the same, a data manifest that both snapshots list has no change. */
  private Predicate<ManifestFile> mayDiffer(@Nullable Snapshot parent, Snapshot commit) {
    Set<String> oldData = manifestPaths(parent, false);
    Set<String> newData = manifestPaths(commit, false);
    boolean sameDeletes = manifestPaths(parent, true).equals(manifestPaths(commit, true));
    return file -> !(sameDeletes && oldData.contains(file.path()) && newData.contains(file.path()));
  }

  private Set<String> manifestPaths(@Nullable Snapshot snapshot, boolean deletes) {
    return snapshot == null
        ? Set.of()
        : Manifests.of(table, storage).list(snapshot).stream()
            .filter(file -> file.holdsDeletes() == deletes)
            .map(ManifestFile::path)
            .collect(Collectors.toSet());
  }

  /** The deletes whose removal may bring rows back. A vector holds the positions it replaces. */
  private static List<ManifestEntry> lostDeletes(ScanFile earlier, ScanFile now) {
    boolean hasVector = now.deletes().stream().anyMatch(delete -> delete.file().isDeletionVector());
    return deletesOnlyIn(earlier, now).stream()
        .filter(
            delete -> !hasVector || delete.file().content() == ContentFile.Content.EQUALITY_DELETES)
        .toList();
  }

  private static List<ManifestEntry> deletesOnlyIn(ScanFile one, ScanFile other) {
    Set<ContentFile.Key> shared =
        other.deletes().stream().map(delete -> delete.file().key()).collect(Collectors.toSet());
    return one.deletes().stream().filter(delete -> !shared.contains(delete.file().key())).toList();
  }

  private SeracException inexpressible(Snapshot commit) {
    boolean isDelete = commit.operation().equals(Snapshot.DELETE);
    return SeracException.unsupported(
        "Cannot read %s of the table at %s as new rows, since its operation is %s. Read the table's changes table, which shows deleted rows too, or set the option %s to true to ignore such commits.",
        commit,
        table.location(),
        commit.operation(),
        isDelete ? ChangePolicy.SKIP_DELETES : ChangePolicy.SKIP_OVERWRITES);
  }

  private SeracException parentExpired(Snapshot commit) {
    return SeracException.notFound(
        "Cannot read the rows that %s of the table at %s deleted, since snapshot %d before it has expired. Start after it, or a stream from a new checkpoint, which reads the whole table.",
        commit, table.location(), commit.parentId());
  }
}
