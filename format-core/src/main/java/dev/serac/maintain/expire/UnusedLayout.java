package dev.serac.maintain.expire;

import dev.serac.maintain.Reachable;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Change;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Finds the schemas and specs that a table no longer needs. */
final class UnusedLayout {
  private UnusedLayout() {}

  static List<Change> removals(TableMetadata table, Storage storage) {
    List<ManifestFile> listed = new Reachable(table, storage, bytes -> Workers.LOCAL).manifests();
    Set<Integer> specs = new HashSet<>();
    table.specs().forEach(spec -> specs.add(spec.id()));
    specs.remove(table.spec().id());
    listed.forEach(file -> specs.remove(file.specId()));

    Set<Integer> fieldIds = equalityKeys(Manifests.of(table, storage), listed);
    for (PartitionSpec spec : table.specs()) {
      if (!specs.contains(spec.id())) {
        spec.fields().forEach(field -> fieldIds.addAll(field.sourceIds()));
      }
    }
    Set<Integer> schemas = unusedSchemas(table, fieldIds);

    List<Change> changes = new ArrayList<>();
    if (!specs.isEmpty()) {
      changes.add(new Change.RemoveSpecs(specs));
    }
    if (!schemas.isEmpty()) {
      changes.add(new Change.RemoveSchemas(schemas));
    }
    return changes;
  }

  private static Set<Integer> equalityKeys(Manifests manifests, List<ManifestFile> listed) {
    Set<Integer> ids = new HashSet<>();
    Workers.LOCAL
        .map(
            listed.stream().filter(ManifestFile::holdsDeletes).toList(),
            file ->
                manifests.read(file).entries().stream()
                    .flatMap(entry -> entry.file().equalityIds().stream())
                    .distinct()
                    .toList())
        .forEach(ids::addAll);
    return ids;
  }

  /** A dropped column may still key deletes or partitions, so the last schema with it stays. */
  private static Set<Integer> unusedSchemas(TableMetadata table, Set<Integer> neededFields) {
    Set<Integer> unused = new HashSet<>();
    table.schemas().forEach(schema -> unused.add(schema.id()));
    unused.remove(table.schema().id());
    table.snapshots().stream()
        .map(Snapshot::schemaId)
        .filter(Objects::nonNull)
        .forEach(unused::remove);
    for (int fieldId : neededFields) {
      if (table.schema().find(fieldId).isEmpty()) {
        table.schemas().stream()
            .filter(schema -> schema.find(fieldId).isPresent())
            .max(Comparator.comparingInt(Schema::id))
            .ifPresent(schema -> unused.remove(schema.id()));
      }
    }
    return unused;
  }
}
