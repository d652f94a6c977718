package dev.serac.maintain.expire;

import static dev.serac.error.SeracException.unlessMissing;

import dev.serac.catalog.Table;
import dev.serac.maintain.Ownership;
import dev.serac.maintain.Place;
import dev.serac.maintain.Reachable;
import dev.serac.maintain.Reachable.Need;
import dev.serac.maintain.Reachable.Role;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Change;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files that expired snapshots needed, less those that others turn out to need. */
final class Released {
  private static final Logger LOG = LoggerFactory.getLogger(Released.class);

  private final LongFunction<Workers> workers;
  private final Map<String, Need> metadata = new HashMap<>();
  private final Map<String, Need> content = new HashMap<>();
  private final Table after;

  /**
   * Only manifests that no kept snapshot lists are opened for suspects. One that is already lost
   * just yields none, so that expiry can mend a table whose history is damaged.
   */
  Released(TableMetadata before, Table after, LongFunction<Workers> workers) {
    this.after = after;
    this.workers = workers;
    List<Snapshot> expired =
        before.snapshots().stream()
            .filter(old -> after.metadata().snapshot(old.id()).isEmpty())
            .toList();
    if (expired.isEmpty()) {
      return;
    }
    Manifests manifests = Manifests.of(before, after.storage());
    List<ManifestFile> listed =
        Manifests.distinct(
            expired, old -> unlessMissing(() -> manifests.list(old)).orElse(List.of()));
    listed.forEach(file -> metadata.put(key(file.path()), Need.of(file)));
    Reachable.namedIn(before).stream()
        .filter(need -> need.role() != Role.METADATA)
        .forEach(need -> metadata.put(key(need.path()), need));
    Reachable kept = new Reachable(after.metadata(), after.storage(), workers);
    spareMetadata(kept);
    Manifests.map(
            listed.stream().filter(file -> metadata.containsKey(key(file.path()))).toList(),
            workers,
            file ->
                unlessMissing(() -> Reachable.contentOf(manifests.read(file))).orElse(List.of()))
        .forEach(needs -> needs.forEach(need -> content.put(key(need.path()), need)));
    spareContent(kept);
  }

  /**
   * Looks at the table once more. A REST catalog lets another engine's cherry-pick land although
   * its source has expired, and finding the files can take minutes.
   */
  void spareLateArrivals() {
    if (metadata.isEmpty()) {
      return;
    }
    TableMetadata latest = after.refresh().metadata();
    Set<Long> known =
        after.metadata().snapshots().stream().map(Snapshot::id).collect(Collectors.toSet());
    TableMetadata arrivals = latest.apply(List.of(new Change.RemoveSnapshots(known)), 0);
    Reachable needed = new Reachable(arrivals, after.storage(), workers);
    spareMetadata(needed);
    spareContent(needed);
  }

  private void spareMetadata(Reachable kept) {
    kept.metadata().forEach(need -> metadata.remove(key(need.path())));
  }

  private void spareContent(Reachable kept) {
    kept.matchContent(content.keySet(), path -> content.remove(key(path)));
  }

  /** Those that are the table's to delete, each before the files that lead to it. */
  List<Need> owned() {
    Ownership ownership = new Ownership(after);
    List<Need> files = new ArrayList<>(content.values());
    if (files.removeIf(need -> !ownership.owns(need.path()))) {
      LOG.warn(
          "Keeping {} expired files of {}, which were imported or lie outside its folders.",
          content.size() - files.size(),
          after);
    }
    files.addAll(metadata.values());
    files.sort(Comparator.comparing(Need::role));
    return files;
  }

  /** A file that is kept under another scheme or host name is taken for the same one. */
  private static String key(String path) {
    return Place.of(path).path();
  }
}
