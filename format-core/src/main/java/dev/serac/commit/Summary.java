package dev.serac.commit;

import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Snapshot;
import dev.serac.partition.Partition;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private final Set<Partition> partitions = new HashSet<>();

  Summary(List<ContentFile> addedFiles, List<ContentFile> removedFiles) {
    addedFiles.forEach(file -> count(added, file));
    removedFiles.forEach(file -> count(removed, file));
  }

  private void count(Map<String, Long> counts, ContentFile file) {
    partitions.add(file.partition());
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

  /** A total is left out once a parent lacks it, since it can no longer be known. */
  Map<String, String> after(@Nullable Snapshot parent) {
    Map<String, String> summary = new LinkedHashMap<>();
    added.forEach((name, count) -> summary.put("added-" + name, count.toString()));
    removed.forEach((name, count) -> summary.put(removedKey(name), count.toString()));
    summary.values().removeIf("0"::equals);
    summary.put("changed-partition-count", String.valueOf(partitions.size()));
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
    return summary;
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
