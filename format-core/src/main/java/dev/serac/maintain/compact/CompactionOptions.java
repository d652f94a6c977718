package dev.serac.maintain.compact;

import dev.serac.error.SeracException;
import dev.serac.scan.Shares;
import dev.serac.settings.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/** The options of both kinds of compaction, and the rules about sizes that follow from them. */
final class CompactionOptions {
  private static final Set<String> COMMON =
      Set.of(
          "target-file-size-bytes",
          "min-file-size-bytes",
          "max-file-size-bytes",
          "min-input-files",
          "rewrite-all",
          "max-file-group-size-bytes",
          "max-file-group-input-files",
          "max-files-to-rewrite",
          "max-concurrent-file-group-rewrites",
          "rewrite-job-order",
          "partial-progress.enabled",
          "partial-progress.max-commits",
          "partial-progress.max-failed-commits");

  /** The values of {@code rewrite-job-order}. */
  private enum JobOrder {
    NONE,
    BYTES_ASC,
    BYTES_DESC,
    FILES_ASC,
    FILES_DESC
  }

  final Settings settings;
  final boolean rewriteAll;
  private final long targetSize;
  private final long minSize;
  private final long maxSize;
  private final int minInputFiles;
  private final long maxGroupBytes;
  private final long maxGroupFiles;
  private final long maxFiles;
  private final JobOrder order;
  private final int maxCommits;

  /** How many commits may fail before the whole call does. */
  final int maxFailedCommits;

  CompactionOptions(Map<String, String> options, Set<String> ownNames, long defaultTargetSize) {
    Set<String> known = new TreeSet<>(COMMON);
    known.addAll(ownNames);
    Map<String, String> clean = new TreeMap<>();
    options.forEach((name, value) -> clean.put(name.strip().toLowerCase(Locale.ROOT), value));
    List<String> unknown = clean.keySet().stream().filter(name -> !known.contains(name)).toList();
    if (!unknown.isEmpty()) {
      throw SeracException.invalid(
          "Cannot use the options %s. The options are %s.", unknown, known);
    }
    settings = new Settings(clean);
    rewriteAll = settings.flag("rewrite-all", false);
    targetSize = settings.longAtLeast(1, "target-file-size-bytes", defaultTargetSize);
    minSize = settings.longAtLeast(0, "min-file-size-bytes", (long) (targetSize * 0.75));
    maxSize = settings.longAtLeast(1, "max-file-size-bytes", (long) Math.ceil(targetSize * 1.8));
    if (minSize >= targetSize || maxSize <= targetSize) {
      throw SeracException.invalid(
          "target-file-size-bytes is %d. Set it above min-file-size-bytes (%d) and below max-file-size-bytes (%d).",
          targetSize, minSize, maxSize);
    }
    minInputFiles = settings.intAtLeast(1, "min-input-files", 5);
    maxGroupBytes = settings.longAtLeast(1, "max-file-group-size-bytes", 100L << 30);
    maxGroupFiles = settings.longAtLeast(1, "max-file-group-input-files", Long.MAX_VALUE);
    maxFiles = settings.longAtLeast(1, "max-files-to-rewrite", Long.MAX_VALUE);
    order = settings.choice("rewrite-job-order", JobOrder.NONE);
    boolean partial = settings.flag("partial-progress.enabled", false);
    maxCommits = partial ? settings.intAtLeast(1, "partial-progress.max-commits", 10) : 1;
    maxFailedCommits =
        partial ? settings.intAtLeast(0, "partial-progress.max-failed-commits", maxCommits) : 0;
  }

  boolean isMisSized(long length) {
    return rewriteAll || length < minSize || length > maxSize;
  }

  /** Whether the sizes alone make a group worth rewriting. */
  boolean isWorthwhile(int files, long bytes) {
    return rewriteAll
        || bytes > maxSize
        || (files > 1 && (files >= minInputFiles || bytes > targetSize));
  }

  /** A remainder too small for a file of its own is spread over the others, if that adds little. */
  int fileCount(long bytes) {
    long whole = bytes / targetSize;
    long rest = bytes % targetSize;
    boolean spread =
        whole > 0
            && rest <= minSize
            && bytes / whole < Math.min(targetSize + targetSize / 10, rollSize());
    return Math.toIntExact(spread ? whole : whole + 1);
  }

  /** Where a writer starts another file: late, so that a task's share seldom leaves a scrap. */
  long rollSize() {
    return targetSize + (maxSize - targetSize) / 2;
  }

  /** Cuts files into groups within the limits, keeping their order. */
  <T> List<List<T>> groups(List<T> files, ToLongFunction<T> length) {
    List<List<T>> groups = new ArrayList<>();
    List<T> group = new ArrayList<>();
    long bytes = 0;
    for (T file : files) {
      bytes += length.applyAsLong(file);
      if (groups.isEmpty() || bytes > maxGroupBytes || group.size() == maxGroupFiles) {
        group = new ArrayList<>();
        groups.add(group);
        bytes = length.applyAsLong(file);
      }
      group.add(file);
    }
    return groups;
  }

  /**
   * Puts groups in order, keeps as many files as may be rewritten, and shares them among commits.
   */
  <T> List<List<List<T>>> rounds(List<List<T>> groups, ToLongFunction<T> length) {
    Comparator<List<T>> byBytes =
        Comparator.comparingLong(group -> group.stream().mapToLong(length).sum());
    Comparator<List<T>> byFiles = Comparator.comparingInt(List::size);
    Comparator<List<T>> sequence =
        switch (order) {
          case NONE -> Comparator.comparingInt(group -> 0);
          case BYTES_ASC -> byBytes;
          case BYTES_DESC -> byBytes.reversed();
          case FILES_ASC -> byFiles;
          case FILES_DESC -> byFiles.reversed();
        };
    List<List<T>> kept = new ArrayList<>();
    long room = maxFiles;
    for (List<T> group : groups.stream().sorted(sequence).toList()) {
      if (room > 0) {
        kept.add(group.subList(0, (int) Math.min(room, group.size())));
        room -= group.size();
      }
    }
    return Shares.deal(kept, group -> 1, (kept.size() - 1) / maxCommits + 1);
  }
}
