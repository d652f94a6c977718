package dev.serac.scan;

import dev.serac.deletes.DeleteIndex;
import dev.serac.filter.Filter;
import dev.serac.filter.Pruner;
import dev.serac.filter.Truth;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files of a snapshot that may hold matching rows. It is immutable, and since manifests
 * are cached, planning again with a narrower filter is cheap.
 */
public final class Scan {
  private final TableMetadata table;
  private final Manifests manifests;
  private final @Nullable Snapshot snapshot;
  private final Filter filter;
  private final Set<Integer> statistics;
  private final boolean matchingRowsOnly;

  private Scan(
      TableMetadata table,
      Manifests manifests,
      @Nullable Snapshot snapshot,
      Filter filter,
      Set<Integer> statistics,
      boolean matchingRowsOnly) {
    this.table = table;
    this.manifests = manifests;
    this.snapshot = snapshot;
    this.filter = filter;
    this.statistics = statistics;
    this.matchingRowsOnly = matchingRowsOnly;
  }

  /** A scan of every row. A null snapshot is that of an empty table. */
  public static Scan of(TableMetadata table, Storage storage, @Nullable Snapshot snapshot) {
    return new Scan(table, Manifests.of(table, storage), snapshot, Truth.TRUE, Set.of(), false);
  }

  /** Keeps only the files that may match this filter as well. */
  public Scan filter(Filter narrower) {
    return new Scan(
        table, manifests, snapshot, Filter.and(filter, narrower), statistics, matchingRowsOnly);
  }

  /** Has planned files carry their statistics for some fields. */
  public Scan withStatistics(Set<Integer> fieldIds) {
    return new Scan(table, manifests, snapshot, filter, Set.copyOf(fieldIds), matchingRowsOnly);
  }

  /**
   * Leaves out equality deletes that touch only rows which fail the filter. The caller must drop
   * those rows, so this is for queries and never for copying files.
   */
  public Scan forMatchingRowsOnly() {
    return new Scan(table, manifests, snapshot, filter, statistics, true);
  }

  /** Plans on this machine's threads. */
  public ScanPlan plan() {
    return plan(bytes -> Workers.LOCAL);
  }

  /** Plans with the workers that are chosen for the total length of the data manifests to read. */
  public ScanPlan plan(LongFunction<Workers> workers) {
    return plan(listed(), workers);
  }

  /** Plans only the files in some of the snapshot's data manifests. */
  public ScanPlan planOnly(Predicate<ManifestFile> wanted) {
    return plan(
        listed().stream().filter(file -> file.holdsDeletes() || wanted.test(file)).toList(),
        bytes -> Workers.LOCAL);
  }

  private ScanPlan plan(List<ManifestFile> listed, LongFunction<Workers> workers) {
    Pruner pruner = new Pruner(filter);
    List<ManifestFile> data = manifests.mayMatch(live(listed, false), pruner);
    List<ManifestFile> deletes =
        data.isEmpty() ? List.of() : manifests.mayMatch(live(listed, true), pruner);
    DeleteFinder finder =
        new DeleteFinder(manifests, matchingRowsOnly ? filter : Truth.TRUE, pruner);
    List<ManifestEntry> deleteFiles = flatten(Workers.LOCAL.map(deletes, finder::find));
    FileFinder step =
        new FileFinder(manifests, filter, statistics, DeleteIndex.of(table, deleteFiles));
    List<ScanFile> files = flatten(Manifests.map(data, workers, step));
    int read = data.size() + deletes.size();
    return new ScanPlan(
        files,
        new ScanCounts(
            read,
            listed.size() - read,
            Math.max(0, fileCount(live(listed, false)) - files.size()),
            Math.max(0, fileCount(live(listed, true)) - deleteFiles.size())));
  }

  private List<ManifestFile> listed() {
    return snapshot == null ? List.of() : manifests.list(snapshot);
  }

  private static List<ManifestFile> live(List<ManifestFile> listed, boolean deletes) {
    return listed.stream()
        .filter(file -> file.holdsDeletes() == deletes && file.mayHaveLiveFiles())
        .toList();
  }

  private static long fileCount(List<ManifestFile> files) {
    return files.stream().mapToLong(ManifestFile::knownLiveFiles).sum();
  }

  private static <T> List<T> flatten(List<List<T>> parts) {
    return parts.stream().flatMap(List::stream).toList();
  }
}
