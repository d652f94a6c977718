package dev.serac.inspect;

import dev.serac.filter.Filter;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What to read from a metadata table.
 *
 * @param snapshot the version to describe; null for a table without commits
 * @param projection a part of the metadata table's schema, to which {@code filter} is bound too
 * @param workers chooses where manifests of a total length are read, when planning needs them
 */
public record Inspection(
    TableMetadata table,
    Storage storage,
    @Nullable Snapshot snapshot,
    StructType projection,
    Filter filter,
    LongFunction<Workers> workers) {

  private static final int LISTS_AT_ONCE = 128;

  Manifests manifests() {
    return Manifests.of(table, storage);
  }

  /** The ids of the fields that are projected or tested, at any depth. */
  Set<Integer> usedFieldIds() {
    Set<Integer> ids = new HashSet<>(filter.fieldIds());
    Schema.of(projection).paths().forEach(path -> ids.add(path.field().id()));
    return ids;
  }

  /** The manifests of the snapshot or, each once, of all snapshots. */
  List<ManifestFile> listed(boolean allSnapshots) {
    Manifests manifests = manifests();
    if (!allSnapshots) {
      return snapshot == null ? List.of() : manifests.list(snapshot);
    }
    Map<String, ManifestFile> byPath = new LinkedHashMap<>();
    List<Snapshot> snapshots = table.snapshots();
    // Lists mostly repeat each other, so only a few are held at a time.
    for (int from = 0; from < snapshots.size(); from += LISTS_AT_ONCE) {
      Workers.LOCAL
          .map(
              snapshots.subList(from, Math.min(from + LISTS_AT_ONCE, snapshots.size())),
              manifests::list)
          .forEach(list -> list.forEach(file -> byPath.putIfAbsent(file.path(), file)));
    }
    return List.copyOf(byPath.values());
  }

  /** Runs a step on each manifest, on the driver or on executors. */
  <R> List<R> map(List<ManifestFile> files, Workers.Step<ManifestFile, R> step) {
    return workers.apply(ManifestFile.totalLength(files)).map(files, step);
  }
}
