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
import java.util.List;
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
    return Manifests.distinct(table.snapshots(), manifests::list);
  }
}
