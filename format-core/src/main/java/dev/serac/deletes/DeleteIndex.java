package dev.serac.deletes;

import dev.serac.error.SeracException;
import dev.serac.format.FileMetrics;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.schema.Schema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The one place that says which delete files apply to a data file (spec, "Scan Planning"). Column
 * statistics in the entries are optional, and narrow the answer.
 */
public final class DeleteIndex implements Serializable {
  private record EqualityDeletes(ManifestEntry entry, KeyRanges keys) implements Serializable {}

  private final Schema fields;
  private final Set<Integer> keyFieldIds = new HashSet<>();

  // Each list is ordered newest first, so that a look-up stops at the first delete that is too old.
  private final Map<String, List<ManifestEntry>> positionsByPath = new HashMap<>();
  private final Map<Partition, List<ManifestEntry>> positionsByPartition = new HashMap<>();
  private final Map<Partition, List<EqualityDeletes>> equalitiesByPartition = new HashMap<>();
  private final List<EqualityDeletes> globalEqualities = new ArrayList<>();

  private DeleteIndex(Schema fields) {
    this.fields = fields;
  }

  public static DeleteIndex of(TableMetadata table, Collection<ManifestEntry> deletes) {
    DeleteIndex index = new DeleteIndex(table.allFields());
    deletes.stream()
        .sorted(Comparator.comparingLong(ManifestEntry::dataSequenceNumber).reversed())
        .forEach(entry -> index.add(table, entry));
    return index;
  }

  private void add(TableMetadata table, ManifestEntry entry) {
    ContentFile file = entry.file();
    String target = file.onlyDataFile();
    ManifestEntry slim =
        entry.withFile(
            file.withPaths(file.path(), target)
                .withMetrics(FileMetrics.of(file.recordCount(), file.sizeInBytes())));
    if (file.content() == ContentFile.Content.EQUALITY_DELETES) {
      keyFieldIds.addAll(file.equalityIds());
      List<EqualityDeletes> scope =
          table.spec(file.partition().specId()).isPartitioned()
              ? equalitiesByPartition.computeIfAbsent(file.partition(), key -> new ArrayList<>())
              : globalEqualities;
      scope.add(new EqualityDeletes(slim, KeyRanges.of(file, file.equalityIds(), fields)));
    } else if (target != null) {
      positionsByPath.computeIfAbsent(target, key -> new ArrayList<>(1)).add(slim);
    } else {
      positionsByPartition.computeIfAbsent(file.partition(), key -> new ArrayList<>()).add(slim);
    }
  }

  /** The fields whose statistics in a data file can rule equality deletes out. */
  public Set<Integer> keyFieldIds() {
    return Set.copyOf(keyFieldIds);
  }

  /**
   * The deletes that apply to a data file. They carry no statistics, and a position delete file for
   * a single data file names it.
   */
  public List<ManifestEntry> forDataFile(ManifestEntry data) {
    List<ManifestEntry> found = new ArrayList<>();
    addPositions(data, found);
    if (!keyFieldIds.isEmpty()) {
      KeyRanges keys = KeyRanges.of(data.file(), keyFieldIds, fields);
      addEqualities(globalEqualities, data, keys, found);
      addEqualities(
          equalitiesByPartition.getOrDefault(data.file().partition(), List.of()),
          data,
          keys,
          found);
    }
    return List.copyOf(found);
  }

  private void addPositions(ManifestEntry data, List<ManifestEntry> found) {
    if (!positionsByPath.isEmpty()) {
      addNotOlder(positionsByPath.getOrDefault(data.file().path(), List.of()), data, found);
      found.forEach(delete -> checkSamePartition(delete.file(), data.file()));
      // A deletion vector holds all the position deletes that came before it.
      if (found.stream().anyMatch(delete -> delete.file().isDeletionVector())) {
        found.removeIf(delete -> !delete.file().isDeletionVector());
        return;
      }
    }
    if (!positionsByPartition.isEmpty()) {
      addNotOlder(
          positionsByPartition.getOrDefault(data.file().partition(), List.of()), data, found);
    }
  }

  /** A position delete can remove a row that its own commit added. */
  private static void addNotOlder(
      List<ManifestEntry> deletes, ManifestEntry data, List<ManifestEntry> found) {
    for (ManifestEntry delete : deletes) {
      if (delete.dataSequenceNumber() < data.dataSequenceNumber()) {
        return;
      }
      found.add(delete);
    }
  }

  private static void addEqualities(
      List<EqualityDeletes> deletes,
      ManifestEntry data,
      KeyRanges keys,
      List<ManifestEntry> found) {
    for (EqualityDeletes delete : deletes) {
      if (delete.entry().dataSequenceNumber() <= data.dataSequenceNumber()) {
        return;
      }
      if (delete.keys().mayShareKeyWith(keys)) {
        found.add(delete.entry());
      }
    }
  }

  /** Ignoring such a delete would revive rows, and applying it would depend on the filter. */
  private static void checkSamePartition(ContentFile delete, ContentFile data) {
    if (!delete.partition().equals(data.partition())) {
      throw SeracException.corrupt(
          "Delete file %s is in %s, but its data file %s is in %s. Roll the table back to a version before it was added.",
          delete.path(), delete.partition(), data.path(), data.partition());
    }
  }
}
