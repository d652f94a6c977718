package dev.serac.maintain.expire;

import static dev.serac.error.SeracException.unlessMissing;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.maintain.Deletion;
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
import dev.serac.storage.Environment;
import dev.serac.storage.FileInfo;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Expires snapshots and, once that has certainly landed, deletes what was reachable before and is
 * not now.
 *
 * @param workers chooses where manifests of a total length are read
 */
public record Expiry(Table table, Retention retention, LongFunction<Workers> workers) {
  private static final Logger LOG = LoggerFactory.getLogger(Expiry.class);

  /** The table afterwards, and the files that went. Only a dry run knows every file's length. */
  public record Result(Table table, List<Need> files) {
    public long count(Role role) {
      return files.stream().filter(file -> file.role() == role).count();
    }

    public long bytes() {
      return files.stream().mapToLong(file -> Math.max(0, file.length())).sum();
    }
  }

  public Result run(boolean dryRun) {
    return dryRun ? preview() : run(Deletion.DEFAULT);
  }

  public Result run(Deletion deletion) {
    AtomicReference<TableMetadata> before = new AtomicReference<>(table.metadata());
    Table after =
        Committer.alter(
            table,
            latest -> {
              List<Change> changes = changes(latest);
              if (!changes.isEmpty()) {
                before.set(latest);
              }
              return changes;
            });
    List<Need> files = released(Objects.requireNonNull(before.get()), after);
    LOG.info("Expiring snapshots of {} releases {} files.", table, files.size());
    deletion.run(table.storage(), files.stream().map(Need::path).toList());
    return new Result(after, files);
  }

  private Result preview() {
    List<Need> files = released(table.metadata(), table.stage(changes(table.metadata())));
    return new Result(table, Workers.LOCAL.map(files, this::measured));
  }

  private Need measured(Need file) {
    return file.length() != Storage.UNKNOWN_LENGTH
        ? file
        : new Need(
            file.path(),
            file.role(),
            table.storage().stat(file.path()).map(FileInfo::length).orElse(0L));
  }

  private List<Change> changes(TableMetadata latest) {
    Ownership.requireDeletable(table, latest, "expire the snapshots of");
    long now = Environment.nowMillis();
    List<Change> changes = new ArrayList<>(retention.changes(latest, now));
    if (retention.cleansLayout()) {
      changes.addAll(UnusedLayout.removals(latest.apply(changes, now), table.storage()));
    }
    return changes;
  }

  /**
   * Only manifests that no kept snapshot lists are opened for suspects. One that is already lost
   * just yields none, so that expiry can mend a table whose history is damaged.
   */
  private List<Need> released(TableMetadata before, Table after) {
    List<Snapshot> expired =
        before.snapshots().stream()
            .filter(old -> after.metadata().snapshot(old.id()).isEmpty())
            .toList();
    if (expired.isEmpty()) {
      return List.of();
    }
    Manifests manifests = Manifests.of(before, table.storage());
    List<ManifestFile> listed =
        Manifests.distinct(
            expired, old -> unlessMissing(() -> manifests.list(old)).orElse(List.of()));
    Reachable kept = new Reachable(after.metadata(), table.storage(), workers);

    Map<String, Need> metadata = new HashMap<>();
    listed.forEach(file -> metadata.put(key(file.path()), Need.of(file)));
    Reachable.namedIn(before).stream()
        .filter(need -> need.role() != Role.METADATA)
        .forEach(need -> metadata.put(key(need.path()), need));
    kept.metadata().forEach(need -> metadata.remove(key(need.path())));

    Map<String, Need> content = new HashMap<>();
    Manifests.map(
            listed.stream().filter(file -> metadata.containsKey(key(file.path()))).toList(),
            workers,
            file ->
                unlessMissing(() -> Reachable.contentOf(manifests.read(file))).orElse(List.of()))
        .forEach(needs -> needs.forEach(need -> content.put(key(need.path()), need)));
    kept.matchContent(content.keySet(), path -> content.remove(key(path)));

    List<Need> files = new ArrayList<>(owned(content, after));
    files.addAll(metadata.values());
    files.sort(Comparator.comparing(Need::role));
    return files;
  }

  private static List<Need> owned(Map<String, Need> content, Table table) {
    Ownership ownership = new Ownership(table);
    List<Need> owned =
        content.values().stream().filter(need -> ownership.owns(need.path())).toList();
    if (owned.size() < content.size()) {
      LOG.warn(
          "Keeping {} expired files of {}, which were imported or lie outside its folders.",
          content.size() - owned.size(),
          table);
    }
    return owned;
  }

  /** A file that is kept under another scheme or host name is taken for the same one. */
  private static String key(String path) {
    return Place.of(path).path();
  }
}
