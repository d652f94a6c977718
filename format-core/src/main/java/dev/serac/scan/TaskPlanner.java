package dev.serac.scan;

import dev.serac.format.FileFormat;
import dev.serac.manifest.ManifestEntry;
import dev.serac.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/**
 * Deals files out to tasks of even weight. The files keep their order, so a task reads neighbouring
 * bytes, partitions and deletes.
 */
public final class TaskPlanner {
  public static final String TARGET_SIZE = "read.split.target-size";
  public static final String OPEN_FILE_COST = "read.split.open-file-cost";
  public static final String ADAPTIVE = "read.split.adaptive-size.enabled";

  /** Less work than this does not repay another task, and the file that it may write. */
  private static final long MIN_TASK_WEIGHT = 16L << 20;

  /** The same, for a task that writes no file: either takes about 20 ms to read. */
  private static final double MIN_FINE_BYTES = 2 << 20;

  private static final double MIN_FINE_ROWS = 250_000;

  private static final int MAX_FILES_PER_TASK = 512;

  /** Limits the work on a file whose row groups are unknown, should its recorded size be absurd. */
  private static final int MAX_BLIND_PIECES = 1 << 12;

  private record Piece(ScanFile file, long start, long end, double weight) {}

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

  /** Tasks of whole row groups, large enough that each may write a file of its own. */
  public List<ScanTask> plan(List<ScanFile> files) {
    double totalWeight = files.stream().mapToDouble(this::weight).sum();
    double share = totalWeight / taskCount(files, totalWeight);
    return deal(pieces(files, share), share);
  }

  /** Like {@link #plan}, but a scan of one round cuts Parquet row groups to use every core. */
  public List<ScanTask> planFinely(List<ScanFile> files) {
    double totalWeight = files.stream().mapToDouble(this::weight).sum();
    double tasks = taskCount(files, totalWeight);
    if (!adaptive || tasks > parallelism) {
      return plan(files);
    }
    double worthwhile = Math.floor(files.stream().mapToDouble(TaskPlanner::fineTasks).sum());
    double share = totalWeight / Math.max(tasks, Math.min(worthwhile, parallelism));
    List<Piece> even = new ArrayList<>();
    double dealt = 0;
    for (Piece piece : pieces(files, share)) {
      cutAtShares(piece, dealt, share, even);
      dealt += piece.weight();
    }
    return deal(even, share);
  }

  /** How many tasks a file's rows would repay. Few bytes can hold very many rows. */
  private static double fineTasks(ScanFile file) {
    return Math.max(
        file.file().sizeInBytes() / MIN_FINE_BYTES, file.file().recordCount() / MIN_FINE_ROWS);
  }

  /** Cuts a piece wherever a task's share ends, unless that is close to one of its own ends. */
  private static void cutAtShares(Piece piece, double dealt, double share, List<Piece> pieces) {
    double margin = share / 8;
    double weightPerByte = piece.weight() / Math.max(1, piece.end() - piece.start());
    long start = piece.start();
    if (piece.file().file().format() == FileFormat.PARQUET && fineTasks(piece.file()) >= 1) {
      double first = Math.ceil((dealt + margin) / share) * share - dealt;
      for (double edge = first; edge < piece.weight() - margin; edge += share) {
        long end = piece.start() + (long) (edge / weightPerByte);
        if (end > start) {
          pieces.add(new Piece(piece.file(), start, end, weightPerByte * (end - start)));
          start = end;
        }
      }
    }
    double rest = piece.weight() - weightPerByte * (start - piece.start());
    pieces.add(new Piece(piece.file(), start, piece.end(), rest));
  }

  private static List<ScanTask> deal(List<Piece> pieces, double share) {
    return Shares.deal(pieces, Piece::weight, share).stream().map(TaskPlanner::join).toList();
  }

  private List<Piece> pieces(List<ScanFile> files, double share) {
    List<Piece> pieces = new ArrayList<>();
    files.forEach(file -> cut(file, share, pieces));
    return pieces;
  }

  private void cut(ScanFile file, double share, List<Piece> pieces) {
    long size = file.file().sizeInBytes();
    double weight = weight(file);
    double weightPerByte = weight / Math.max(1, size);
    long start = 0;
    for (long end : cuts(file, (long) Math.ceil(share))) {
      pieces.add(new Piece(file, start, end, weightPerByte * (end - start)));
      start = end;
    }
    pieces.add(new Piece(file, start, size, weight - weightPerByte * start));
  }

  /** Makes one split of the pieces of each file. */
  private static ScanTask join(List<Piece> pieces) {
    List<Split> splits = new ArrayList<>();
    for (Piece piece : pieces) {
      boolean continues = piece.start() > 0 && !splits.isEmpty();
      long start = continues ? splits.remove(splits.size() - 1).start() : piece.start();
      splits.add(new Split(piece.file(), start, piece.end() - start));
    }
    return new ScanTask(splits);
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
    // Ranges share out a file's rows wherever they are cut, so any offsets will do.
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
}
