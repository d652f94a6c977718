package dev.serac.commit;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestFile;
import dev.serac.metadata.Change;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.FieldPath;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** What an operation assumes of a table's metadata, checked on every attempt. */
final class Preconditions {
  private Preconditions() {}

  /**
   * {@code loaded} is the version that the operation was made for, and {@code table} the latest.
   */
  static void check(Table table, TableMetadata loaded, Operation operation) {
    TableMetadata latest = table.metadata();
    if (!operation.branch().equals(Ref.MAIN)
        && loaded.refs().containsKey(operation.branch())
        && !latest.refs().containsKey(operation.branch())) {
      throw SeracException.conflict(
          "Cannot commit to %s: branch %s was dropped meanwhile. Nothing was changed.",
          table, operation.branch());
    }
    if (!latest.hasLayoutOf(loaded)) {
      specIds(operation).forEach(specId -> checkSpec(table, loaded, specId));
      checkTypes(table, loaded, operation);
    }
    operation.added().forEach(file -> checkVersion(table, file));
    checkUpgrade(table, loaded, operation);
    checkManifests(operation.removedManifests(), operation.addedManifests());
    Publications.refuseExpired(table, loaded, operation.summary());
    Publications.refuseRepeat(table, operation.branch(), operation.summary());
  }

  /** Files were written with the staged ids, which hold only if nobody has taken them since. */
  static void checkStaged(Table loaded, TableMetadata latest) {
    if (loaded.staged().stream().anyMatch(Change::changesLayout)
        && !latest.hasLayoutOf(Objects.requireNonNull(loaded.committed()))
        && !latest.hasLayoutOf(loaded.metadata())) {
      throw SeracException.conflict(
          "Cannot commit to %s: another commit changed its schema, partitioning or sort order meanwhile. Nothing was changed; run the operation again.",
          loaded);
    }
  }

  /** Expiry can remove a spec that only a running write uses, and a new one then takes its id. */
  private static void checkSpec(Table table, TableMetadata loaded, int specId) {
    if (!table.metadata().specs().contains(loaded.spec(specId))) {
      throw SeracException.conflict(
          "Cannot commit to %s: partition spec %d was removed meanwhile. Nothing was changed; run the operation again.",
          table, specId);
    }
  }

  private static Stream<Integer> specIds(Operation operation) {
    return Stream.concat(
            Stream.concat(operation.added().stream(), operation.removed().stream())
                .map(file -> file.partition().specId()),
            operation.addedManifests().stream().map(ManifestFile::specId))
        .distinct();
  }

  /** Partition values and literals are in the types that their columns had. */
  private static void checkTypes(Table table, TableMetadata loaded, Operation operation) {
    Set<Integer> fieldIds = new HashSet<>(operation.deleteWhere().fieldIds());
    if (operation.read() != null) {
      fieldIds.addAll(operation.read().filter().fieldIds());
    }
    specIds(operation)
        .flatMap(specId -> table.metadata().spec(specId).fields().stream())
        .forEach(field -> fieldIds.add(field.sourceId()));
    for (FieldPath now : table.metadata().allFields().paths()) {
      int id = now.field().id();
      if (fieldIds.contains(id)
          && loaded
              .allFields()
              .find(id)
              .filter(then -> !then.field().type().equals(now.field().type()))
              .isPresent()) {
        throw SeracException.conflict(
            "Cannot commit to %s: column %s was changed to %s meanwhile. Nothing was changed; run the operation again.",
            table, now, now.field().type());
      }
    }
  }

  private static void checkVersion(Table table, ContentFile file) {
    if (table.metadata().formatVersion() >= 3
        && file.content() == ContentFile.Content.POSITION_DELETES
        && !file.isDeletionVector()) {
      throw SeracException.conflict(
          "Cannot add the position delete file %s to %s, which is now in format version 3 and takes deletion vectors. Run the operation again.",
          file.path(), table);
    }
  }

  /**
   * Manifests of an older format lack numbers that their entries would then inherit wrongly, and
   * copies that were made before rows had ids would take new ones.
   */
  private static void checkUpgrade(Table table, TableMetadata loaded, Operation operation) {
    boolean rewritesManifests = !operation.addedManifests().isEmpty();
    boolean copiesRows =
        operation.removed().stream().anyMatch(ContentFile::isData) && !operation.added().isEmpty();
    boolean upgraded = table.metadata().formatVersion() != loaded.formatVersion();
    boolean numbered = lacksRowIds(loaded, operation) && !lacksRowIds(table.metadata(), operation);
    if ((rewritesManifests && upgraded) || ((rewritesManifests || copiesRows) && numbered)) {
      throw SeracException.conflict(
          "Cannot commit to %s: its files were moved to format version %d meanwhile. Nothing was changed; run the operation again.",
          table, table.metadata().formatVersion());
    }
  }

  private static boolean lacksRowIds(TableMetadata version, Operation operation) {
    Snapshot head = Branches.head(version, operation.branch());
    return head == null ? version.formatVersion() < 3 : head.firstRowId() == null;
  }

  private static void checkManifests(List<ManifestFile> removed, List<ManifestFile> added) {
    long before = removed.stream().mapToLong(ManifestFile::knownLiveFiles).sum();
    long after = added.stream().mapToLong(file -> file.existing().knownFiles()).sum();
    boolean counted =
        removed.stream()
            .allMatch(file -> file.added().files() != null && file.existing().files() != null);
    if ((counted && before != after)
        || added.stream()
            .anyMatch(file -> file.added().mayHaveFiles() || file.deleted().mayHaveFiles())) {
      throw SeracException.invalid(
          "Rewritten manifests must hold the same %d files as existing entries and nothing else, but hold %d.",
          before, after);
    }
  }
}
