package dev.serac.commit;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.ManifestList;
import dev.serac.manifest.ManifestWriter;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Change;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Environment;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns one operation into a snapshot, anew for each attempt, on whatever the table is by then. */
final class SnapshotWriter {
  /** What the manifests of added files depend on. */
  private record Edition(int formatVersion, long deleteSequenceNumber) {}

  private final TableMetadata loaded;
  private final Operation operation;
  private final long snapshotId = Environment.current().random().nextLong(1, Long.MAX_VALUE);
  private final UUID commitId = Environment.newId();
  private final Uploads uploads;
  private final AtomicInteger fileCount = new AtomicInteger();

  /** Kept across attempts, so that a large commit retries as quickly as a small one. */
  private final Map<Edition, List<ManifestFile>> addedManifests = new LinkedHashMap<>();

  SnapshotWriter(TableMetadata loaded, Operation operation, Uploads uploads) {
    this.loaded = loaded;
    this.operation = operation;

    this.uploads = uploads;
  }

  /** The changes that commit the operation to the latest version; none if it has nothing to do. */
  List<Change> attempt(Table table) {
    long nowMillis = Environment.nowMillis();
    TableMetadata metadata = table.metadata();
    Marker marker = operation.marker();
    List<Change> changes =
        new ArrayList<>(marker == null ? List.of() : marker.record(metadata, nowMillis));
    if (operation.kind() == Operation.Kind.REPLACE_PARTITIONS && operation.added().isEmpty()) {
      return changes;
    }
    Preconditions.check(table, loaded, operation);
    Snapshot snapshot = write(table, nowMillis);
    changes.addAll(Publications.pinSource(metadata, operation.summary()));
    changes.add(new Change.AddSnapshot(snapshot));
    if (!operation.stageOnly()) {
      Ref ref = metadata.refs().getOrDefault(operation.branch(), Ref.branch(snapshotId));
      changes.add(new Change.SetRef(operation.branch(), ref.movedTo(snapshotId)));
    }
    return changes;
  }

  private Snapshot write(Table table, long nowMillis) {
    TableMetadata metadata = table.metadata();
    Manifests manifests = Manifests.of(metadata, table.storage());
    Snapshot parent = Branches.head(metadata, operation.branch());
    List<ManifestFile> inherited =
        parent == null
            ? List.of()
            : manifests.list(parent).stream().filter(ManifestFile::mayHaveLiveFiles).toList();
    Conflicts conflicts = new Conflicts(table, manifests, operation);
    Removals removals = new Removals(table, loaded, manifests, operation, conflicts);
    removals.find(inherited);

    List<ManifestFile> listed = new ArrayList<>(writeAdded(metadata, removals.entries()));
    operation.addedManifests().forEach(file -> listed.add(file.addedBy(snapshotId)));
    listed.addAll(carry(metadata, manifests, withoutRewritten(inherited, conflicts), removals));
    ManifestList list =
        ManifestList.assign(uploads, metadata, metadata.nextSequenceNumber(), listed);
    String path =
        metadata.metadataPath(
            "snap-" + snapshotId + "-" + fileCount.incrementAndGet() + "-" + commitId + ".avro");
    Long parentId = parent == null ? null : parent.id();
    list.write(uploads, path, snapshotId, parentId);
    return Snapshot.next(
        metadata,
        snapshotId,
        parentId,
        nowMillis,
        operation.label(),
        summary(metadata, parent, removals, inherited, listed),
        path,
        list.addedRows());
  }

  private List<ManifestFile> writeAdded(TableMetadata metadata, List<ManifestEntry> removed) {
    long dataAge =
        Objects.requireNonNullElse(operation.dataSequenceNumber(), ManifestEntry.UNASSIGNED);
    return addedManifests.computeIfAbsent(
        new Edition(metadata.formatVersion(), deleteSequenceNumber(removed)),
        edition -> {
          ManifestWriter writer = newWriter(metadata);
          for (ContentFile file : operation.added()) {
            long age = file.isData() ? dataAge : edition.deleteSequenceNumber();
            writer.add(ManifestEntry.added(snapshotId, age, file.withFirstRowId(null)));
          }
          return writer.finish();
        });
  }

  /** Rewritten deletes must not look new, to other writers or to data that came after them. */
  private long deleteSequenceNumber(List<ManifestEntry> removed) {
    if (operation.kind() != Operation.Kind.REWRITE) {
      return ManifestEntry.UNASSIGNED;
    }
    Set<ContentFile.Key> named =
        operation.removed().stream().map(ContentFile::key).collect(Collectors.toSet());
    Set<Long> ages =
        removed.stream()
            .filter(entry -> !entry.file().isData() && named.contains(entry.file().key()))
            .map(ManifestEntry::dataSequenceNumber)
            .collect(Collectors.toSet());
    if (ages.size() != 1
        && operation.added().stream().anyMatch(file -> !file.equalityIds().isEmpty())) {
      throw SeracException.invalid(
          "Cannot merge equality deletes of the sequence numbers %s, which apply to different rows. Rewrite the data files instead.",
          ages);
    }
    return ages.stream().max(Long::compare).orElse(ManifestEntry.UNASSIGNED);
  }

  private List<ManifestFile> withoutRewritten(List<ManifestFile> inherited, Conflicts conflicts) {
    Set<String> missing =
        operation.removedManifests().stream()
            // One with only deleted entries is not inherited in any case.
            .filter(ManifestFile::mayHaveLiveFiles)
            .map(ManifestFile::path)
            .collect(Collectors.toCollection(HashSet::new));
    List<ManifestFile> kept =
        inherited.stream().filter(file -> !missing.remove(file.path())).toList();
    if (!missing.isEmpty()) {
      throw conflicts.gone(missing.iterator().next());
    }
    return kept;
  }

  /** The parent's manifests, rewritten where they lose files or are merged. */
  private List<ManifestFile> carry(
      TableMetadata metadata,
      Manifests manifests,
      List<ManifestFile> inherited,
      Removals removals) {
    List<List<ManifestFile>> bins = ManifestBins.of(metadata, inherited);
    List<List<ManifestFile>> changed =
        bins.stream()
            .filter(bin -> bin.size() > 1 || !removals.rowsOf(bin.get(0)).isEmpty())
            .toList();
    List<List<ManifestFile>> rewritten =
        Workers.LOCAL.map(changed, bin -> rewrite(metadata, manifests, bin, removals));
    List<ManifestFile> carried = new ArrayList<>();
    int next = 0;
    for (List<ManifestFile> bin : bins) {
      carried.addAll(
          next < changed.size() && bin.equals(changed.get(next)) ? rewritten.get(next++) : bin);
    }
    return carried;
  }

  private List<ManifestFile> rewrite(
      TableMetadata metadata, Manifests manifests, List<ManifestFile> bin, Removals removals) {
    ManifestWriter writer = newWriter(metadata);
    List<List<ManifestEntry>> read = Workers.LOCAL.map(bin, manifests::entries);
    for (int i = 0; i < bin.size(); i++) {
      BitSet removedRows = removals.rowsOf(bin.get(i));
      List<ManifestEntry> entries = read.get(i);
      for (int row = 0; row < entries.size(); row++) {
        ManifestEntry entry = entries.get(row);
        if (entry.isLive()) {
          writer.add(removedRows.get(row) ? entry.deletedBy(snapshotId) : entry.asExisting());
        }
      }
    }
    return writer.finish();
  }

  private ManifestWriter newWriter(TableMetadata metadata) {
    return new ManifestWriter(
        uploads,
        metadata,
        snapshotId,
        () -> metadata.metadataPath(commitId + "-m" + fileCount.getAndIncrement() + ".avro"));
  }

  private Map<String, String> summary(
      TableMetadata metadata,
      @Nullable Snapshot parent,
      Removals removals,
      List<ManifestFile> inherited,
      List<ManifestFile> listed) {
    Map<String, String> summary = new LinkedHashMap<>(operation.summary());
    summary.keySet().removeIf(Summary::isCount);
    // A cherry-pick replaces the partition of each added file, which is wrong for copied rows.
    if (operation.kind() == Operation.Kind.REPLACE_PARTITIONS && operation.removed().isEmpty()) {
      summary.put("replace-partitions", "true");
    }
    long kept = listed.stream().filter(file -> file.addedSnapshotId() != snapshotId).count();
    summary.put("manifests-created", String.valueOf(listed.size() - kept));
    summary.put("manifests-kept", String.valueOf(kept));
    summary.put("manifests-replaced", String.valueOf(inherited.size() - kept));
    summary.putAll(
        Summary.of(
            metadata,
            parent,
            operation.added(),
            removals.entries().stream().map(ManifestEntry::file).toList()));
    return summary;
  }
}
