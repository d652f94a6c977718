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
  private final @Nullable KeyRanges ranges;
  private final int maxDeleteFiles;
  private final double maxDeleteRatio;

  /** With {@code ranges}, files are also chosen for overlapping. */
  FileChooser(CompactionOptions options, int outputSpecId, @Nullable KeyRanges ranges) {
    this.options = options;
    this.outputSpecId = outputSpecId;
    this.ranges = ranges;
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
          if (ranges == null || options.rewriteAll || partition.equals(elsewhere)) {
            add(members.stream().filter(this::isCandidate).toList(), false, groups);
          } else {
            addByOverlap(ranges, members, groups);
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
  private void addByOverlap(KeyRanges keys, List<ScanFile> files, List<List<ScanFile>> groups) {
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
    add(
        files.stream().filter(file -> !keys.isKnown(file) && isCandidate(file)).toList(),
        false,
        groups);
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
