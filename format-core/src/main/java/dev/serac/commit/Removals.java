package dev.serac.commit;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.filter.Truth;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.Manifest;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.schema.ReservedFields;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the entries that an operation removes from a snapshot, and checks that it still may. */
final class Removals {
  private static final Set<Integer> PATH_BOUNDS = Set.of(ReservedFields.DELETE_FILE_PATH.id());

  /** In one data manifest: the rows to remove, their entries, and those that get new deletes. */
  private record Found(
      ManifestFile file,
      BitSet rows,
      List<ManifestEntry> removed,
      List<ManifestEntry> referenced) {}

  private final Table table;
  private final TableMetadata loaded;
  private final Manifests manifests;
  private final Operation operation;
  private final Conflicts conflicts;
  private final Scope overwritten;
  private final Set<String> namedData = new HashSet<>();
  private final Set<ContentFile.Key> namedDeletes = new HashSet<>();
  private final Set<String> referenced;

  /** Added files that the table has had before, and so may still have. */
  private final Set<String> repeated = new HashSet<>();

  private final Set<String> newVectorTargets = new HashSet<>();

  private final Map<String, BitSet> rowsByManifest = new HashMap<>();
  private final List<ManifestEntry> removed = new ArrayList<>();

  /**
   * {@code loaded} is the version that the operation was made for, and {@code table} the latest.
   */
  Removals(
      Table table,
      TableMetadata loaded,
      Manifests manifests,
      Operation operation,
      Conflicts conflicts) {
    this.table = table;
    this.loaded = loaded;
    this.manifests = manifests;
    this.operation = operation;
    this.conflicts = conflicts;
    this.overwritten = Scope.overwrittenBy(table.metadata(), operation);
    this.referenced = new HashSet<>(operation.referencedFiles());
    for (ContentFile file : operation.removed()) {
      if (file.isData()) {
        namedData.add(file.path());
      } else {
        namedDeletes.add(file.key());
      }
    }
    if (Publications.isPublication(operation.summary())) {
      operation.added().forEach(file -> repeated.add(file.path()));
    }
    operation.added().forEach(this::noteTarget);
    operation.added().forEach(file -> referenced.remove(file.path()));
  }

  private void noteTarget(ContentFile added) {
    String target = added.onlyDataFile();
    if (target != null) {
      referenced.add(target);
      if (added.isDeletionVector() && !newVectorTargets.add(target)) {
        throw SeracException.invalid("Cannot add two deletion vectors for %s. Merge them.", target);
      }
    }
  }

  /** Searches the parent snapshot's manifests. */
  void find(List<ManifestFile> listed) {
    conflicts.checkRows(overwritten);
    Scope touched = touchedPartitions();
    List<ManifestFile> data = listed.stream().filter(file -> !file.holdsDeletes()).toList();
    findData(data, touched);
    if (!removed.isEmpty() || !touched.isEmpty() || !overwritten.isEmpty()) {
      findDeletes(
          listed.stream().filter(ManifestFile::holdsDeletes).toList(), touched, oldestKept(data));
    }
  }

  /** The rows of a manifest whose files go. */
  BitSet rowsOf(ManifestFile file) {
    return rowsByManifest.getOrDefault(file.path(), new BitSet());
  }

  List<ManifestEntry> entries() {
    return removed;
  }

  /** Where named files can be: a position delete is in the partition of its data file. */
  private Scope touchedPartitions() {
    if (!operation.referencedFiles().isEmpty()) {
      return Scope.of(table.metadata(), Truth.TRUE);
    }
    Set<Partition> partitions =
        Stream.concat(
                operation.removed().stream(),
                operation.added().stream()
                    .filter(file -> file.onlyDataFile() != null || repeated.contains(file.path())))
            .map(ContentFile::partition)
            .collect(Collectors.toSet());
    return Scope.of(table.metadata(), partitions);
  }

  private void findData(List<ManifestFile> data, Scope touched) {
    Set<String> inScope = paths(overwritten.narrow(manifests, data));
    Set<String> named = paths(touched.narrow(manifests, data));
    List<ManifestFile> searched =
        data.stream()
            .filter(file -> inScope.contains(file.path()) || named.contains(file.path()))
            .toList();
    Set<String> missing = new HashSet<>(namedData);
    missing.addAll(referenced);
    List<ManifestEntry> changed = new ArrayList<>();
    for (Found found :
        Workers.LOCAL.map(searched, file -> search(file, inScope.contains(file.path())))) {
      rowsByManifest.put(found.file().path(), found.rows());
      removed.addAll(found.removed());
      found.removed().stream()
          .filter(entry -> missing.remove(entry.file().path()))
          .forEach(changed::add);
      found.referenced().forEach(entry -> missing.remove(entry.file().path()));
      // Rewritten deletes say nothing new about rows, so other deletes cannot contradict them.
      if (operation.kind() != Operation.Kind.REWRITE) {
        changed.addAll(found.referenced());
      }
    }
    if (!missing.isEmpty()) {
      throw conflicts.gone(missing.iterator().next());
    }
    conflicts.checkDeletes(changed);
  }

  private Found search(ManifestFile file, boolean mayBeOverwritten) {
    Scope.Match match =
        mayBeOverwritten
            ? overwritten.match(manifests, file)
            : new Scope.Match(manifests.read(file), new BitSet(), new BitSet());
    Manifest manifest = match.manifest();
    Found found = new Found(file, new BitSet(), new ArrayList<>(), new ArrayList<>());
    for (int row : manifest.live().stream().toArray()) {
      String path = manifest.path(row);
      if (match.all().get(row) || namedData.contains(path)) {
        found.rows().set(row);
        found.removed().add(manifest.entry(row));
      } else if (match.some().get(row)) {
        throw overlaps(manifest.entry(row));
      } else if (repeated.contains(path)) {
        throw conflicts.with(manifest.entry(row).snapshotId(), "already added " + path);
      } else if (referenced.contains(path)) {
        found.referenced().add(manifest.entry(row));
      }
    }
    return found;
  }

  private SeracException overlaps(ManifestEntry entry) {
    String path = entry.file().path();
    if (!Objects.equals(
        Branches.head(loaded, operation.branch()),
        Branches.head(table.metadata(), operation.branch()))) {
      return conflicts.with(
          entry.snapshotId(),
          "added " + path + ", of which this operation would remove only some rows");
    }
    return SeracException.invalid(
        "Cannot remove the rows of %s where %.500s by whole files: %s may hold both such rows and others. Use DELETE or MERGE, or a filter on whole partitions.",
        table, overwritten.filter(), path);
  }

  /** At or below the data sequence number of every data file of the new snapshot. */
  private long oldestKept(List<ManifestFile> data) {
    Long age = operation.dataSequenceNumber();
    long oldest = age == null ? table.metadata().nextSequenceNumber() : age;
    for (ManifestFile file : data) {
      if (rowsOf(file).isEmpty()) {
        oldest = Math.min(oldest, file.minSequenceNumber());
        continue;
      }
      Manifest manifest = manifests.read(file);
      BitSet kept = manifest.live();
      kept.andNot(rowsOf(file));
      for (int row = kept.nextSetBit(0);
          row >= 0 && oldest > file.minSequenceNumber();
          row = kept.nextSetBit(row + 1)) {
        oldest = Math.min(oldest, manifest.entry(row).dataSequenceNumber());
      }
    }
    return oldest;
  }

  /** Takes the named delete files, and those that can no longer apply to anything. */
  private void findDeletes(List<ManifestFile> deletes, Scope touched, long oldestData) {
    Set<String> removedData =
        removed.stream().map(entry -> entry.file().path()).collect(Collectors.toSet());
    Set<String> inScope = paths(overwritten.narrow(manifests, deletes));
    Set<String> named = paths(touched.narrow(manifests, deletes));
    List<ManifestFile> searched =
        deletes.stream()
            .filter(
                file ->
                    inScope.contains(file.path())
                        || named.contains(file.path())
                        || file.minSequenceNumber() <= oldestData)
            .toList();
    List<Manifest> read =
        Workers.LOCAL.map(searched, file -> manifests.read(file, Truth.TRUE, PATH_BOUNDS));
    Set<ContentFile.Key> missing = new HashSet<>(namedDeletes);
    for (int i = 0; i < searched.size(); i++) {
      ManifestFile file = searched.get(i);
      BitSet rows =
          inScope.contains(file.path()) ? overwritten.match(manifests, file).all() : new BitSet();
      rows.and(read.get(i).live());
      for (int row : read.get(i).live().stream().toArray()) {
        ManifestEntry delete = read.get(i).entry(row);
        if (missing.remove(delete.file().key())
            || rows.get(row)
            || isSpent(delete, removedData, oldestData)) {
          rows.set(row);
          removed.add(delete);
        }
      }
      rowsByManifest.put(file.path(), rows);
    }
    if (!missing.isEmpty()) {
      throw conflicts.gone(missing.iterator().next().path());
    }
  }

  private boolean isSpent(ManifestEntry delete, Set<String> removedData, long oldestData) {
    ContentFile file = delete.file();
    String target = file.onlyDataFile();
    if (target != null && newVectorTargets.contains(target) && file.isDeletionVector()) {
      throw conflicts.with(
          delete.snapshotId(),
          "wrote a deletion vector for " + target + " that the new one does not replace");
    }
    if (target != null && (removedData.contains(target) || newVectorTargets.contains(target))) {
      return true;
    }
    return file.content() == ContentFile.Content.EQUALITY_DELETES
        ? delete.dataSequenceNumber() <= oldestData
        : delete.dataSequenceNumber() < oldestData;
  }

  private static Set<String> paths(List<ManifestFile> files) {
    return files.stream().map(ManifestFile::path).collect(Collectors.toSet());
  }
}
