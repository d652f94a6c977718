package dev.serac.scan;

import dev.serac.manifest.ManifestEntry;
import dev.serac.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/**
 * Deals files out to tasks of even weight. The files keep their order and are cut between row
 * groups, so a task reads neighbouring bytes, partitions and deletes.
 */
public final class TaskPlanner {
  public static final String TARGET_SIZE = "read.split.target-size";
  public static final String OPEN_FILE_COST = "read.split.open-file-cost";
  public static final String ADAPTIVE = "read.split.adaptive-size.enabled";

  /** Less work than this does not repay the scheduling of another task. */
  private static final long MIN_TASK_WEIGHT = 16L << 20;

  private static final int MAX_FILES_PER_TASK = 512;

  /** Limits the work on a file whose row groups are unknown, should its recorded size be absurd. */
  private static final int MAX_BLIND_PIECES = 1 << 12;

  private final long targetSize;
  private final long openFileCost;
  private final boolean adaptive;
  private final int parallelism;

  /** Reads the {@code read.split.*} properties, for a cluster of {@code parallelism} cores. */
  public TaskPlanner(Settings properties, int parallelism) {
    this.targetSize = properties.longAtLeast(1, TARGET_SIZE, 128L << 20);
    this.openFileCost = properties.longAtLeast(0, OPEN_FILE_COST, 4L << 20);
    this.adaptive = properties.flag(ADAPTIVE, true);
    this.parallelism = Math.max(1, parallelism);
  }

  public List<ScanTask> plan(List<ScanFile> files) {
    double totalWeight = files.stream().mapToDouble(this::weight).sum();
    double share = totalWeight / taskCount(files, totalWeight);
    Dealer dealer = new Dealer(share);
    for (ScanFile file : files) {
      long size = file.file().sizeInBytes();
      double weight = weight(file);
      long start = 0;
      for (long cut : cuts(file, (long) Math.ceil(share))) {
        dealer.deal(new Split(file, start, cut - start), weight * (cut - start) / size);
        start = cut;
      }
      dealer.deal(
          new Split(file, start, size - start),
          start == 0 ? weight : weight * (size - start) / size);
    }
    return dealer.finish();
  }

  /** Deletes that many files share are loaded once, so only a file's own add to its weight. */
  private double weight(ScanFile file) {
    long bytes = file.file().sizeInBytes();
    for (ManifestEntry delete : file.deletes()) {
      bytes += delete.file().referencedDataFile() == null ? 0 : delete.file().contentSizeInBytes();
    }
    return (double) Math.max(1, Math.max(bytes, openFileCost));
  }

  /** Whole rounds of the cluster's cores, unless there is too little work for that. */
  private double taskCount(List<ScanFile> files, double totalWeight) {
    if (!adaptive) {
      return Math.max(1, Math.ceil(totalWeight / targetSize));
    }
    double bytes = files.stream().mapToDouble(file -> file.file().sizeInBytes()).sum();
    double needed =
        Math.ceil(Math.max(bytes / targetSize, (double) files.size() / MAX_FILES_PER_TASK));
    double worthwhile = Math.max(needed, Math.ceil(totalWeight / MIN_TASK_WEIGHT));
    return Math.max(1, Math.min(worthwhile, Math.ceil(needed / parallelism) * parallelism));
  }

  /** The ascending offsets, strictly inside a file, at which it may be cut. */
  private static List<Long> cuts(ScanFile file, long share) {
    long size = file.file().sizeInBytes();
    List<Long> offsets = file.file().metrics().splitOffsets();
    if (areUsable(offsets, size)) {
      return offsets.subList(1, offsets.size());
    }
    // Readers take whatever starts within a range, so any offsets will do.
    long pieces = Math.min((size - 1) / Math.max(1, share) + 1, MAX_BLIND_PIECES);
    List<Long> cuts = new ArrayList<>();
    for (long i = 1; i < pieces; i++) {
      cuts.add(size / pieces * i);
    }
    return cuts;
  }

  private static boolean areUsable(List<Long> offsets, long size) {
    long previous = -1;
    for (long offset : offsets) {
      if (offset <= previous || offset >= size) {
        return false;
      }
      previous = offset;
    }
    return !offsets.isEmpty();
  }

  /** Lays splits end to end, and gives each to the task whose share holds its middle. */
  private static final class Dealer {
    private final double share;
    private final List<ScanTask> tasks = new ArrayList<>();
    private final List<Split> splits = new ArrayList<>();
    private double dealt;
    private long current;

    Dealer(double share) {
      this.share = share;
    }

    void deal(Split split, double weight) {
      long task = (long) ((dealt + weight / 2) / share);
      if (task != current) {
        endTask();
        current = task;
      }
      dealt += weight;
      if (split.start() > 0 && !splits.isEmpty()) {
        Split before = splits.remove(splits.size() - 1);
        splits.add(new Split(split.source(), before.start(), before.length() + split.length()));
      } else {
        splits.add(split);
      }
    }

    private void endTask() {
      if (!splits.isEmpty()) {
        tasks.add(new ScanTask(splits));
        splits.clear();
      }
    }

    List<ScanTask> finish() {
      endTask();
      return tasks;
    }
  }
}
