package dev.serac.spark.rowlevel;

import dev.serac.data.copy.Copier;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.partition.Partition;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Shares;
import dev.serac.scan.Split;
import dev.serac.spark.job.FileJobs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Each task writes its own new rows, which are often few. Joining those files afterwards costs less
 * than shuffling every statement's rows beforehand.
 */
final class SmallFiles {
  private static final int MANY = 8;

  private SmallFiles() {}

  /**
   * The size up to which a new file is worth joining to another. Joining would undo a sort order.
   */
  static long limit(Copier copier) {
    return copier.write().tableOrder().isSorted() ? 0 : copier.write().targetFileSize() / 32;
  }

  /** Joining writes every row again, which only tiny files or many files repay. */
  private static boolean isWorthJoining(List<ContentFile> group, Copier copier) {
    long bytes = group.stream().mapToLong(ContentFile::sizeInBytes).sum();
    return group.size() >= MANY || (group.size() > 1 && bytes / group.size() <= tiny(copier));
  }

  /** The size up to which a new file is always worth writing again. */
  static long tiny(Copier copier) {
    return limit(copier) / MANY;
  }

  /** A file that is not committed yet, so that its rows inherit no lineage. */
  static Copier.Source source(ContentFile file) {
    return Copier.Source.of(
        Split.whole(new ScanFile(ManifestEntry.added(0, file), List.of(), true)));
  }

  /** The same rows, with the small files of each partition joined and then deleted. */
  static List<ContentFile> join(FileJobs jobs, Copier copier, List<ContentFile> files) {
    List<ContentFile> result = new ArrayList<>();
    Map<Partition, List<ContentFile>> small = new LinkedHashMap<>();
    for (ContentFile file : files) {
      (file.sizeInBytes() > limit(copier)
              ? result
              : small.computeIfAbsent(file.partition(), absent -> new ArrayList<>()))
          .add(file);
    }
    List<List<ContentFile>> groups = new ArrayList<>();
    for (List<ContentFile> partition : small.values()) {
      for (List<ContentFile> group :
          Shares.deal(partition, ContentFile::sizeInBytes, 8.0 * limit(copier))) {
        if (isWorthJoining(group, copier)) {
          groups.add(group);
        } else {
          result.addAll(group);
        }
      }
    }
    List<ContentFile> joined = groups.stream().flatMap(List::stream).toList();
    List<Copier.Result> copies =
        jobs.run(
            joined.stream().mapToLong(ContentFile::sizeInBytes).sum(),
            groups,
            group -> copier.copy(group.stream().map(SmallFiles::source).toList()),
            Copier.Result::files);
    Copier.checkRowCounts(joined, copies);
    copier.write().storage().delete(ContentFile.paths(joined));
    copies.forEach(copy -> result.addAll(copy.files()));
    return result;
  }
}
