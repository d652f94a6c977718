package dev.serac.commit;

import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The standard counts of a snapshot's summary (spec, "Optional Snapshot Summary Fields"). */
final class Summary {
  private static final List<String> TOTALS =
      List.of(
          "records",
          "files-size",
          "data-files",
          "delete-files",
          "position-deletes",
          "equality-deletes");

  private final Map<String, Long> added = new LinkedHashMap<>();
  private final Map<String, Long> removed = new LinkedHashMap<>();

  private Summary() {}

  /** A total is left out once a parent lacks it, since it can no longer be known. */
  static Map<String, String> of(
      TableMetadata table,
      @Nullable Snapshot parent,
      List<ContentFile> added,
      List<ContentFile> removed) {
    Summary whole = new Summary();
    Map<Partition, Summary> partitions = new LinkedHashMap<>();
    for (ContentFile file : added) {
      count(whole.added, file);
      count(partitions.computeIfAbsent(file.partition(), key -> new Summary()).added, file);
    }
    for (ContentFile file : removed) {
      count(whole.removed, file);
      count(partitions.computeIfAbsent(file.partition(), key -> new Summary()).removed, file);
    }
    Map<String, String> summary = whole.changes();
    summary.put("changed-partition-count", String.valueOf(partitions.size()));
    if (!partitions.isEmpty()
        && partitions.size()
            <= table.settings().intAtLeast(0, "write.summary.partition-limit", 0)) {
      summary.put("partition-summaries-included", "true");
      partitions.forEach((partition, counts) -> counts.describe(table, partition, summary));
    }
    whole.putTotals(parent, summary);
    return summary;
  }

  private static void count(Map<String, Long> counts, ContentFile file) {
    counts.merge(file.isData() ? "data-files" : "delete-files", 1L, Long::sum);
    String rows =
        switch (file.content()) {
          case DATA -> "records";
          case POSITION_DELETES -> "position-deletes";
          case EQUALITY_DELETES -> "equality-deletes";
        };
    if (!file.isData()) {
      counts.merge(
          file.isDeletionVector() ? "dvs" : rows.replace("deletes", "delete-files"), 1L, Long::sum);
    }
    counts.merge(rows, Math.max(0, file.recordCount()), Long::sum);
    counts.merge("files-size", file.contentSizeInBytes(), Long::sum);
  }

  private Map<String, String> changes() {
    Map<String, String> changes = new LinkedHashMap<>();
    added.forEach((name, count) -> changes.put("added-" + name, count.toString()));
    removed.forEach((name, count) -> changes.put(removedKey(name), count.toString()));
    changes.values().removeIf("0"::equals);
    return changes;
  }

  private void describe(TableMetadata table, Partition partition, Map<String, String> summary) {
    List<String> pairs =
        table.spec(partition.specId()).toPairs(table.partitionType(partition.specId()), partition);
    if (!pairs.isEmpty()) {
      summary.put(
          "partitions." + String.join("/", pairs),
          changes().entrySet().stream()
              .map(count -> count.getKey() + "=" + count.getValue())
              .collect(Collectors.joining(",")));
    }
  }

  private void putTotals(@Nullable Snapshot parent, Map<String, String> summary) {
    Map<String, String> before = parent == null ? Map.of() : parent.summary();
    for (String name : TOTALS) {
      String previous = parent == null ? "0" : before.getOrDefault("total-" + name, "");
      if (previous.matches("\\d{1,18}")) {
        long total =
            Long.parseLong(previous)
                + added.getOrDefault(name, 0L)
                - removed.getOrDefault(name, 0L);
        if (total >= 0) {
          summary.put("total-" + name, String.valueOf(total));
        }
      }
    }
  }

  /** Whether a key is one that others compute with, so that only true values may be stored. */
  static boolean isCount(String key) {
    return TOTALS.stream()
        .anyMatch(
            name ->
                key.equals("total-" + name)
                    || key.equals("added-" + name)
                    || key.equals(removedKey(name)));
  }

  private static String removedKey(String name) {
    return (name.equals("records") || name.equals("data-files") ? "deleted-" : "removed-") + name;
  }
}
