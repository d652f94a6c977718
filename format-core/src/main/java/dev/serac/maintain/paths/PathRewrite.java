package dev.serac.maintain.paths;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.catalog.MetadataFiles;
import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.maintain.Place;
import dev.serac.maintain.Reachable;
import dev.serac.maintain.paths.DeletePaths.NewFile;
import dev.serac.manifest.ContentFile.Content;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.ManifestList;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Stages the files that name paths, and lists what to copy where. The table itself is unchanged.
 */
public final class PathRewrite {
  /**
   * What was staged.
   *
   * @param copies for each file to copy, where it is now and where it must go
   */
  public record Result(
      String latestVersion, Map<String, String> copies, int manifests, int deleteFiles) {
    /** Stores the copies as CSV. */
    public void writeList(Storage storage, String path) {
      StringBuilder lines = new StringBuilder();
      copies.forEach(
          (from, to) -> lines.append(quoted(from)).append(',').append(quoted(to)).append('\n'));
      storage.overwrite(path, lines.toString().getBytes(UTF_8));
    }

    private static String quoted(String path) {
      return path.matches("[^,\"\r\n]*") ? path : '"' + path.replace("\"", "\"\"") + '"';
    }
  }

  private final Table table;
  private final Storage storage;
  private final Relocation relocation;
  private final LongFunction<Workers> workers;
  private final Map<String, String> copies = new TreeMap<>();

  public PathRewrite(Table table, Relocation relocation, LongFunction<Workers> workers) {
    this.table = table;
    this.storage = table.storage();
    this.relocation = relocation;
    this.workers = workers;
  }

  /**
   * Covers the versions after {@code startVersion}, or from the first, up to {@code endVersion}, or
   * to the latest. Each is the name or path of a file in the metadata log.
   */
  public Result run(@Nullable String startVersion, @Nullable String endVersion) {
    List<String> log = new ArrayList<>();
    table.metadata().metadataLog().forEach(entry -> log.add(entry.file()));
    log.add(Objects.requireNonNull(table.metadata().metadataFile()));
    int start = startVersion == null ? -1 : find(log, startVersion);
    int end = endVersion == null ? log.size() - 1 : find(log, endVersion);
    if (start > end) {
      throw SeracException.invalid(
          "The version %s comes after %s. Swap them.", startVersion, endVersion);
    }
    TableMetadata last = MetadataFiles.read(storage, log.get(end));
    Earlier earlier =
        start < 0 ? Earlier.NOTHING : Earlier.upTo(MetadataFiles.read(storage, log.get(start)));
    // Fails before anything is staged if the prefix is wrong.
    relocation.moved(last.location());

    Manifests manifests = Manifests.of(last, storage);
    List<Snapshot> snapshots =
        last.snapshots().stream().filter(each -> !earlier.has(each)).toList();
    List<ManifestFile> listed = Manifests.distinct(snapshots, manifests::list);
    Map<String, ManifestEntry> deletes = positionDeletes(manifests, listed);
    Map<String, Long> lengths =
        rewriteManifests(last, earlier, listed, rewriteDeletes(last, earlier, deletes));
    Workers.LOCAL
        .map(snapshots, snapshot -> rewriteList(last, manifests, snapshot, lengths))
        .forEach(paths -> paths.forEach(this::copyStaged));
    Workers.LOCAL
        .map(log.subList(start + 1, end + 1), this::rewriteVersion)
        .forEach(paths -> paths.forEach(this::copyStaged));
    Reachable.namedIn(last).stream()
        .filter(need -> need.role() == Reachable.Role.STATISTICS)
        .forEach(need -> copyVerbatim(need.path()));
    return new Result(
        Place.nameOf(log.get(end)),
        copies,
        (int) listed.stream().filter(file -> !earlier.has(file)).count(),
        (int) deletes.values().stream().filter(entry -> !earlier.has(entry)).count());
  }

  private int find(List<String> log, String version) {
    List<String> names = log.stream().map(Place::nameOf).toList();
    int index = names.lastIndexOf(Place.nameOf(version.strip()));
    if (index < 0) {
      throw SeracException.invalid(
          "%s has no version %s. See its metadata_log_entries table, which runs from %s to %s.",
          table, version, names.get(0), names.get(names.size() - 1));
    }
    return index;
  }

  /** An entry for each file of position deletes or vectors, by its path. */
  private Map<String, ManifestEntry> positionDeletes(
      Manifests manifests, List<ManifestFile> listed) {
    Map<String, ManifestEntry> byPath = new LinkedHashMap<>();
    Manifests.map(
            listed.stream().filter(ManifestFile::holdsDeletes).toList(),
            workers,
            file -> manifests.read(file).entries())
        .stream()
        .flatMap(List::stream)
        .filter(entry -> entry.isLive() && entry.file().content() == Content.POSITION_DELETES)
        .forEach(entry -> byPath.putIfAbsent(entry.file().path(), entry));
    return byPath;
  }

  private Map<String, NewFile> rewriteDeletes(
      TableMetadata last, Earlier earlier, Map<String, ManifestEntry> deletes) {
    DeletePaths rewriter = new DeletePaths(storage, last.settings(), relocation);
    List<ManifestEntry> entries = List.copyOf(deletes.values());
    List<NewFile> results =
        workers
            .apply(entries.stream().mapToLong(entry -> entry.file().sizeInBytes()).sum())
            .map(entries, entry -> rewriter.rewrite(entry, !earlier.has(entry)));
    Map<String, NewFile> byPath = new HashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      byPath.put(entries.get(i).file().path(), results.get(i));
      if (!earlier.has(entries.get(i))) {
        copyStaged(entries.get(i).file().path());
      }
    }
    return byPath;
  }

  private Map<String, Long> rewriteManifests(
      TableMetadata last,
      Earlier earlier,
      List<ManifestFile> listed,
      Map<String, NewFile> deletes) {
    ManifestPaths rewriter = new ManifestPaths(last, storage, relocation, earlier, deletes);
    List<ManifestPaths.Result> results = Manifests.map(listed, workers, rewriter::rewrite);
    Map<String, Long> lengths = new HashMap<>();
    for (int i = 0; i < listed.size(); i++) {
      lengths.put(listed.get(i).path(), results.get(i).length());
      results.get(i).verbatim().forEach(this::copyVerbatim);
      if (!earlier.has(listed.get(i))) {
        copyStaged(listed.get(i).path());
      }
    }
    return lengths;
  }

  /** Stages a snapshot's manifest list, if it has one, and returns its path. */
  private List<String> rewriteList(
      TableMetadata last, Manifests manifests, Snapshot snapshot, Map<String, Long> lengths) {
    String path = snapshot.manifestList();
    if (path == null) {
      return List.of();
    }
    List<ManifestFile> moved =
        manifests.list(snapshot).stream()
            .map(manifests::completed)
            .map(
                file ->
                    file.at(
                        relocation.moved(file.path()),
                        Objects.requireNonNull(lengths.get(file.path()))))
            .toList();
    storage.delete(List.of(relocation.staged(path)));
    new ManifestList(last, snapshot.sequenceNumber(), moved, 0)
        .write(storage, relocation.staged(path), snapshot.id(), snapshot.parentId());
    return List.of(path);
  }

  /** Stages a metadata file, unless it has been pruned, and returns its path. */
  private List<String> rewriteVersion(String file) {
    return SeracException.unlessMissing(() -> MetadataFiles.read(storage, file))
        .map(version -> MetadataPaths.rewrite(file, version, relocation::movedIfCovered))
        .map(
            content -> {
              storage.overwrite(relocation.staged(file), content);
              return List.of(file);
            })
        .orElse(List.of());
  }

  private void copyStaged(String path) {
    copies.put(relocation.staged(path), relocation.moved(path));
  }

  private void copyVerbatim(String path) {
    copies.put(path, relocation.moved(path));
  }
}
