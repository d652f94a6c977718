package dev.serac.maintain.compact;

import dev.serac.partition.Partition;
import dev.serac.scan.ScanFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses the data files to compact, in groups that are rewritten and committed whole. */
final class FileChooser {
  static final String DELETE_FILES = "delete-file-threshold";
  static final String DELETE_RATIO = "delete-ratio-threshold";

  private final CompactionOptions options;
  private final int outputSpecId;
  private final @Nullable Overlaps firstKey;
  private final List<Overlaps> curve;
  private final int maxDeleteFiles;
  private final double maxDeleteRatio;

  /** Files are also chosen for overlapping in a first sort key, or else in the keys of a curve. */
  FileChooser(
      CompactionOptions options,
      int outputSpecId,
      @Nullable Overlaps firstKey,
      List<Overlaps> curve) {
    this.options = options;
    this.outputSpecId = outputSpecId;
    this.firstKey = firstKey;
    this.curve = curve;
    maxDeleteFiles = options.settings.intAtLeast(0, DELETE_FILES, Integer.MAX_VALUE);
    maxDeleteRatio = options.settings.positive(DELETE_RATIO, 1, 0.3);
  }

  static long length(ScanFile file) {
    return file.file().sizeInBytes();
  }

  /** Files of other specs count as one partition, since any two may share a new one. */
  List<List<ScanFile>> groups(List<ScanFile> files) {
    Map<Partition, List<ScanFile>> byPartition = new LinkedHashMap<>();
    Partition elsewhere = Partition.of(-1);
    for (ScanFile file : oldestFirst(files)) {
      Partition partition = file.file().partition();
      byPartition
          .computeIfAbsent(
              partition.specId() == outputSpecId ? partition : elsewhere,
              absent -> new ArrayList<>())
          .add(file);
    }
    List<List<ScanFile>> groups = new ArrayList<>();
    byPartition.forEach(
        (partition, members) -> {
          boolean bySize = options.rewriteAll || partition.equals(elsewhere);
          if (!bySize && firstKey != null) {
            addByOverlap(firstKey, members, groups);
          } else if (!bySize && !curve.isEmpty()) {
            addByDepth(members, groups);
          } else {
            addCandidates(members, groups);
          }
        });
    return groups;
  }

  private static List<ScanFile> oldestFirst(List<ScanFile> files) {
    return files.stream()
        .sorted(Comparator.comparingLong(file -> file.entry().dataSequenceNumber()))
        .toList();
  }

  /**
   * Takes runs of neighbours in key order. A run's new files then stay within its range, and
   * overlap none that are left alone.
   */
  private void addByOverlap(Overlaps keys, List<ScanFile> files, List<List<ScanFile>> groups) {
    List<ScanFile> run = new ArrayList<>();
    boolean overlaps = false;
    for (List<ScanFile> cluster : keys.clusters(files)) {
      if (cluster.size() > 1 || isCandidate(cluster.get(0))) {
        run.addAll(cluster);
        overlaps |= cluster.size() > 1;
      } else {
        add(run, overlaps, groups);
        run.clear();
        overlaps = false;
      }
    }
    add(run, overlaps, groups);
    addCandidates(files.stream().filter(file -> !keys.isKnown(file)).toList(), groups);
  }

  private void addByDepth(List<ScanFile> files, List<List<ScanFile>> groups) {
    List<ScanFile> rest = new ArrayList<>();
    for (List<ScanFile> group : options.groups(files, FileChooser::length)) {
      // A few small files are no reason to rewrite all the large ones.
      if (isOffTheCurve(group.stream().filter(file -> !isCandidate(file)).toList())) {
        groups.add(group);
      } else {
        rest.addAll(group);
      }
    }
    addCandidates(rest, groups);
  }

  /**
   * Files along a curve overlap too, but the bounds of only one of them can hold a given point for
   * each time that the curve halves the space. A deeper pile cannot be in that order.
   */
  private boolean isOffTheCurve(List<ScanFile> files) {
    List<ScanFile> pile = files;
    for (Overlaps key : curve) {
      pile = key.deepest(pile);
    }
    int halvings = Integer.SIZE - Integer.numberOfLeadingZeros(files.size());
    return pile.size() > halvings + 1;
  }

  private void addCandidates(List<ScanFile> files, List<List<ScanFile>> groups) {
    add(files.stream().filter(this::isCandidate).toList(), false, groups);
  }

  private void add(List<ScanFile> files, boolean overlap, List<List<ScanFile>> groups) {
    for (List<ScanFile> group : options.groups(files, FileChooser::length)) {
      if ((overlap && group.size() > 1)
          || options.isWorthwhile(group.size(), group.stream().mapToLong(FileChooser::length).sum())
          || group.stream().anyMatch(this::hasManyDeletes)) {
        groups.add(group);
      }
    }
  }

  private boolean isCandidate(ScanFile file) {
    return options.isMisSized(length(file)) || hasManyDeletes(file);
  }

  private boolean hasManyDeletes(ScanFile file) {
    return file.hasDeletesOver(maxDeleteFiles, maxDeleteRatio);
  }
}
