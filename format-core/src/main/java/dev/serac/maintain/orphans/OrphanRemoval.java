package dev.serac.maintain.orphans;

import dev.serac.catalog.Table;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.maintain.Deletion;
import dev.serac.maintain.Ownership;
import dev.serac.maintain.Place;
import dev.serac.maintain.Reachable;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.FileInfo;
import dev.serac.storage.Locations;
import dev.serac.storage.Workers;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the old files in a folder that no version of a table needs. In any doubt it keeps a file,
 * or deletes nothing.
 *
 * @param workers chooses where the work on a table with manifests of a total length runs
 */
public record OrphanRemoval(Table table, OrphanSearch search, LongFunction<Workers> workers) {
  private static final Logger LOG = LoggerFactory.getLogger(OrphanRemoval.class);

  /** Returns the orphans. */
  public List<FileInfo> run(boolean dryRun) {
    return dryRun ? find() : run(Deletion.DEFAULT);
  }

  public List<FileInfo> run(Deletion deletion) {
    List<FileInfo> orphans = find();
    deletion.run(table.storage(), orphans.stream().map(FileInfo::path).toList());
    return orphans;
  }

  private List<FileInfo> find() {
    Ownership.requireDeletable(table, table.metadata(), "remove the orphans of");
    String folder = Objects.requireNonNullElse(search.location(), table.metadata().location());
    Place root = Place.of(folder);
    List<FileInfo> files = list(folder, root);
    List<FileInfo> withMetadata = withMetadataFolders(files, folder);
    // Listed first, so that whatever was committed meanwhile counts as needed.
    Table latest = table.refresh();
    Ownership.requireDeletable(latest, latest.metadata(), "remove the orphans of");

    Neighbours neighbours = new Neighbours(latest, root, withMetadata);
    Set<String> listed =
        files.stream().map(file -> Place.of(file.path()).path()).collect(Collectors.toSet());
    Bystanders bystanders =
        new Bystanders(latest.metadata(), root.path(), listed, neighbours.nestedFolders());
    Ownership ownership = new Ownership(latest);
    Predicate<String> signposts =
        FileCatalog.signposts(table.storage(), latest.metadata().location());
    List<FileInfo> old =
        files.stream()
            .filter(file -> file.modifiedMillis() < search.olderThanMillis())
            .filter(file -> !bystanders.include(Place.of(file.path()).path()))
            .filter(file -> !signposts.test(file.path()))
            .filter(file -> !ownership.isImported(Place.of(file.path())))
            .toList();

    Suspects suspects = new Suspects(search, listed, old);
    suspects.clearThoseNeededBy(new Reachable(latest.metadata(), table.storage(), workers));
    for (TableMetadata dropped : neighbours.dropped()) {
      LOG.info(
          "Keeping the files of a dropped table for as long as {} exists.", dropped.metadataFile());
      suspects.clearThoseNeededBy(new Reachable(dropped, table.storage(), workers));
    }
    List<FileInfo> orphans = suspects.orphans();
    LOG.info(
        "Of {} files in {}, {} with {} bytes are orphans.",
        files.size(),
        folder,
        orphans.size(),
        orphans.stream().mapToLong(FileInfo::length).sum());
    return orphans;
  }

  private List<FileInfo> list(String folder, Place root) {
    List<FileInfo> given = search.files();
    if (given != null) {
      return given.stream()
          .filter(file -> root.mayContain(Place.of(file.path())))
          .distinct()
          .toList();
    }
    if (search.flatListing()) {
      return Listing.walk(table.storage(), folder);
    }
    Manifests manifests = Manifests.of(table.metadata(), table.storage());
    List<ManifestFile> current =
        table.metadata().currentSnapshot().map(manifests::list).orElse(List.of());
    return Listing.filesUnder(
        table.storage(), folder, workers.apply(ManifestFile.totalLength(current)));
  }

  /** Another table shows only in its metadata folder, which the search may not have covered. */
  private List<FileInfo> withMetadataFolders(List<FileInfo> files, String folder) {
    Set<String> metadataFolders = new HashSet<>();
    metadataFolders.add(Locations.asFolder(table.metadata().location()) + "metadata/");
    String searched = Locations.asFolder(folder);
    int data = searched.lastIndexOf("/data/");
    if (data >= 0 && !new Ownership(table).isInOwnFolder(Place.of(folder))) {
      metadataFolders.add(searched.substring(0, data) + "/metadata/");
    }
    Set<FileInfo> all = new LinkedHashSet<>(files);
    for (String other : metadataFolders) {
      if (search.files() != null || !other.startsWith(searched)) {
        table.storage().list(other).stream().filter(entry -> !entry.folder()).forEach(all::add);
      }
    }
    return List.copyOf(all);
  }
}
