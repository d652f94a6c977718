package dev.serac.maintain;

import dev.serac.catalog.Table;
import dev.serac.data.sort.Clustering;
import dev.serac.filter.Truth;
import dev.serac.maintain.compact.Compaction;
import dev.serac.maintain.compact.DeleteCompaction;
import dev.serac.maintain.compact.Rewritten;
import dev.serac.maintain.expire.Expiry;
import dev.serac.maintain.expire.Retention;
import dev.serac.maintain.manifests.ManifestRewrite;
import dev.serac.maintain.orphans.OrphanRemoval;
import dev.serac.maintain.orphans.OrphanSearch;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableProperties;
import dev.serac.partition.SortOrder;
import dev.serac.settings.Settings;
import dev.serac.storage.Environment;
import dev.serac.storage.FileInfo;
import dev.serac.storage.Workers;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whatever maintenance a table needs, within its own retention settings. Data comes first, since
 * compacting it drops deletes, and files are deleted last.
 *
 * @param workers chooses where to work, by the bytes to read
 */
public record Upkeep(Table table, LongFunction<Workers> workers, boolean dryRun) {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
  private static final String EVERY = "serac.maintain.every-commits";
  private static final String MAX_BYTES = "serac.maintain.max-bytes";

  /** The procedure that a step stands for, and the files that it replaced or deleted. */
  public record Step(String name, String outcome, long files, long bytes) {}

  public List<Step> run() {
    return List.of(
        compact(Map.of("remove-dangling-deletes", "true"), Long.MAX_VALUE),
        step(
            "rewrite_position_delete_files",
            new DeleteCompaction(table.refresh(), Truth.TRUE, Map.of(), workers).run(dryRun)),
        rewriteManifests(),
        deleting("expire_snapshots", this::expire),
        deleting("remove_orphan_files", this::removeOrphans));
  }

  /**
   * Does a bounded share of the work after every so many commits, if the table asks for that. It
   * never throws, since the commit has succeeded.
   */
  public static void afterCommit(Table table, Snapshot committed, LongFunction<Workers> workers) {
    try {
      Settings settings = table.metadata().settings();
      long every = settings.longAtLeast(0, EVERY, 0);
      // Version 1 does not count commits, but its snapshot ids are random.
      long number =
          table.metadata().formatVersion() == 1 ? committed.id() : committed.sequenceNumber();
      if (every > 0 && number % every == 0) {
        long maxBytes = settings.longAtLeast(1, MAX_BYTES, 1L << 30);
        Upkeep upkeep = new Upkeep(table, workers, false);
        LOG.info(
            "Maintained {}: {}, {}",
            table,
            upkeep.compact(Map.of("max-file-group-size-bytes", Long.toString(maxBytes)), maxBytes),
            upkeep.deleting("expire_snapshots", upkeep::expire));
      }
    } catch (Exception e) {
      // A cluster's workers may throw checked exceptions that they do not declare.
      LOG.warn("The write to {} succeeded, but the maintenance after it failed", table, e);
    }
  }

  private Step compact(Map<String, String> options, long maxBytes) {
    SortOrder order = table.metadata().sortOrder();
    Clustering clustering = order.isSorted() ? Clustering.sortedBy(order.keys()) : null;
    return step(
        "rewrite_data_files",
        new Compaction(table, Ref.MAIN, Truth.TRUE, clustering, options, workers)
            .run(dryRun, maxBytes));
  }

  private Step rewriteManifests() {
    Table latest = table.refresh();
    ManifestRewrite.Result result =
        new ManifestRewrite(latest, latest.metadata().spec().id(), workers).run(dryRun);
    return step("rewrite_manifests", result.rewritten(), result.rewrittenBytes());
  }

  private Step expire(String name) {
    Expiry.Result result = new Expiry(table.refresh(), Retention.DEFAULT, workers).run(dryRun);
    return step(name, result.files().size(), result.bytes());
  }

  private Step removeOrphans(String name) {
    OrphanSearch search =
        OrphanSearch.olderThan(Environment.nowMillis() - OrphanSearch.DEFAULT_AGE.toMillis());
    List<FileInfo> orphans = new OrphanRemoval(table.refresh(), search, workers).run(dryRun);
    return step(name, orphans.size(), orphans.stream().mapToLong(FileInfo::length).sum());
  }

  private Step deleting(String name, Function<String, Step> work) {
    return TableProperties.allowsDeletingFiles(table.metadata().settings())
        ? work.apply(name)
        : new Step(name, "skipped: gc.enabled is false", 0, 0);
  }

  private Step step(String name, Rewritten result) {
    return step(name, result.files() + (long) result.droppedDeleteFiles(), result.bytes());
  }

  private Step step(String name, long files, long bytes) {
    return new Step(name, files == 0 ? "not needed" : dryRun ? "needed" : "done", files, bytes);
  }
}
