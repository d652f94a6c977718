package dev.serac.maintain.compact;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.data.copy.Copier;
import dev.serac.data.sort.Clustering;
import dev.serac.data.write.WriteSpec;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.SortOrder;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites data files that are too small, too large, heavily deleted from or out of order.
 *
 * @param filter picks files, which are then copied whole
 * @param clustering the order to sort rows in, or null to keep theirs
 * @param options as {@code rewrite_data_files} takes them
 * @param workers chooses where to work, by the bytes to read
 */
public record Compaction(
    Table table,
    String branch,
    Filter filter,
    @Nullable Clustering clustering,
    Map<String, String> options,
    LongFunction<Workers> workers) {
  private static final String KEEP_AGE = "use-starting-sequence-number";
  private static final String OUTPUT_SPEC = "output-spec-id";
  private static final String DANGLING = "remove-dangling-deletes";
  private static final String GROWTH = "compression-factor";

  /** The last three tune parts of Apache Iceberg's sort that have no counterpart here. */
  private static final Set<String> OPTIONS =
      Set.of(
          KEEP_AGE,
          OUTPUT_SPEC,
          DANGLING,
          GROWTH,
          FileChooser.DELETE_FILES,
          FileChooser.DELETE_RATIO,
          "shuffle-partitions-per-file",
          "var-length-contribution",
          "max-output-size");

  public Rewritten run(boolean dryRun) {
    return run(dryRun, Long.MAX_VALUE);
  }

  /** Stops choosing groups once they would come to more than {@code maxBytes}. */
  public Rewritten run(boolean dryRun, long maxBytes) {
    TableMetadata metadata = table.metadata();
    WriteSpec defaults = WriteSpec.of(metadata, table.storage());
    CompactionOptions limits = new CompactionOptions(options, OPTIONS, defaults.targetFileSize());
    GroupWriter writer = writer(defaults, limits);
    boolean sweep = limits.settings.flag(DANGLING, false);
    Snapshot read = LiveFiles.head(table, branch);
    if (read == null) {
      return Rewritten.NOTHING;
    }
    List<List<List<ScanFile>>> plan =
        limits.rounds(
            within(maxBytes, choose(read, writer.copier().write(), limits)), FileChooser::length);
    if (dryRun) {
      return plan.stream()
          .flatMap(List::stream)
          .map(group -> Rewritten.planned(files(group), writer.fileCount(group)))
          .reduce(Rewritten.NOTHING, Rewritten::plus);
    }
    // The first commit after an upgrade gives rows their ids, which a later round would not have
    // read.
    if (metadata.formatVersion() >= 3 && read.firstRowId() == null && plan.size() > 1) {
      plan = List.of(plan.stream().flatMap(List::stream).toList());
    }
    Rounds rounds = new Rounds(table, branch, read, limits.settings.flag(KEEP_AGE, true), limits);
    for (List<List<ScanFile>> groups : plan) {
      rounds.run(groups.stream().mapToInt(List::size).sum(), () -> write(groups, writer));
    }
    return sweep ? rounds.total().plus(dropDangling(rounds.table())) : rounds.total();
  }

  private GroupWriter writer(WriteSpec defaults, CompactionOptions limits) {
    TableMetadata metadata = table.metadata();
    WriteSpec write =
        defaults
            .withSpec(
                metadata.spec(limits.settings.intAtLeast(0, OUTPUT_SPEC, metadata.spec().id())))
            .withSortOrderId(sortOrderId())
            .withSettings(Map.of(WriteSpec.TARGET_FILE_SIZE, Long.toString(limits.rollSize())));
    if (clustering != null) {
      clustering.check(write.schema());
    }
    double growth = limits.settings.positive(GROWTH, 1000, 1);
    return new GroupWriter(Copier.of(metadata, write), limits, clustering, growth);
  }

  /** The id of the table's order that the new files are in, if it has such a one. */
  private int sortOrderId() {
    return table.metadata().sortOrders().stream()
        .filter(order -> Clustering.sortedBy(order.keys()).equals(clustering))
        .findFirst()
        .orElse(SortOrder.UNSORTED)
        .id();
  }

  private List<List<ScanFile>> choose(Snapshot read, WriteSpec write, CompactionOptions limits) {
    Clustering order = clustering == null ? Clustering.sortedBy(List.of()) : clustering;
    Overlaps firstKey = order.keys().isEmpty() ? null : Overlaps.of(order.keys().get(0), write);
    List<Overlaps> curve = order.curve().stream().map(key -> Overlaps.of(key, write)).toList();
    Scan scan =
        Scan.of(table.metadata(), table.storage(), read)
            .filter(filter)
            .withStatistics(order.fieldIds());
    return new FileChooser(limits, write.spec().id(), firstKey, curve)
        .groups(scan.plan(workers).files());
  }

  private static List<List<ScanFile>> within(long maxBytes, List<List<ScanFile>> groups) {
    List<List<ScanFile>> kept = new ArrayList<>();
    long room = maxBytes;
    for (List<ScanFile> group : groups) {
      long bytes = Rewritten.bytes(files(group));
      if (bytes <= room) {
        kept.add(group);
        room -= bytes;
      }
    }
    return kept;
  }

  private List<Replacement> write(List<List<ScanFile>> groups, GroupWriter writer) {
    long bytes = groups.stream().mapToLong(group -> Rewritten.bytes(files(group))).sum();
    List<List<Copier.Result>> results = writer.write(groups, workers.apply(bytes));
    List<Replacement> replacements = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      List<ContentFile> added =
          results.get(i).stream().flatMap(task -> task.files().stream()).toList();
      replacements.add(new Replacement(groups.get(i), files(groups.get(i)), added));
    }
    try {
      for (int i = 0; i < groups.size(); i++) {
        Copier.checkRowCounts(replacements.get(i).removed(), results.get(i));
      }
    } catch (SeracException e) {
      Rounds.discard(table, replacements);
      throw e;
    }
    return replacements;
  }

  /** Removes, in a commit of its own, every delete file that applies to no data file. */
  private Rewritten dropDangling(Table latest) {
    Snapshot head = Objects.requireNonNull(LiveFiles.head(latest, branch));
    Set<ContentFile.Key> used =
        LiveFiles.usedBy(Scan.of(latest.metadata(), latest.storage(), head).plan(workers).files());
    List<ContentFile> dangling =
        LiveFiles.deletes(latest, head).stream()
            .filter(file -> !used.contains(file.key()))
            .toList();
    if (!dangling.isEmpty()) {
      Committer.commit(latest, Operation.rewrite(head, dangling, List.of()).branch(branch).build());
    }
    return Rewritten.dropped(dangling.size());
  }

  private static List<ContentFile> files(List<ScanFile> group) {
    return group.stream().map(ScanFile::file).toList();
  }
}
