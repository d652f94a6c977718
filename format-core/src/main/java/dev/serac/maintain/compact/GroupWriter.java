package dev.serac.maintain.compact;

import dev.serac.data.copy.Copier;
import dev.serac.data.sort.Clustering;
import dev.serac.data.sort.Sorter;
import dev.serac.manifest.ContentFile;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.partition.SortOrder;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import dev.serac.storage.Workers;
import dev.serac.storage.Workers.Step;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the new files of many groups in one job.
 *
 * @param clustering null to keep the rows in their order
 * @param growth how much longer the new files are expected to be than the old
 */
record GroupWriter(
    Copier copier, CompactionOptions options, @Nullable Clustering clustering, double growth) {
  /** The share of a file that one task reads for a sort. */
  private static final long SORT_SPLIT_BYTES = 128 << 20;

  int fileCount(List<ScanFile> group) {
    return options.fileCount((long) (growth * group.stream().mapToLong(FileChooser::length).sum()));
  }

  /** For each group, what its tasks wrote. */
  List<List<Copier.Result>> write(List<List<ScanFile>> groups, Workers workers) {
    if (clustering != null) {
      List<Sorter.Group> sorts = groups.stream().map(group -> sortOf(group, clustering)).toList();
      return new Sorter(copier).sort(sorts, workers).stream().map(List::of).toList();
    }
    List<List<List<Copier.Source>>> tasks = groups.stream().map(this::shares).toList();
    Step<List<Copier.Source>, Copier.Result> copy =
        Step.writing(
            copier.write().storage(), copier::copy, result -> ContentFile.paths(result.files()));
    Iterator<Copier.Result> results =
        workers.map(tasks.stream().flatMap(List::stream).toList(), copy).iterator();
    return tasks.stream().map(own -> own.stream().map(task -> results.next()).toList()).toList();
  }

  /** Lays a group's files end to end, and cuts that into equal shares, one for each new file. */
  private List<List<Copier.Source>> shares(List<ScanFile> group) {
    long share = group.stream().mapToLong(FileChooser::length).sum() / fileCount(group) + 1;
    List<List<Copier.Source>> shares = new ArrayList<>();
    long room = 0;
    for (ScanFile file : group) {
      long start = 0;
      do {
        if (room == 0) {
          shares.add(new ArrayList<>());
          room = share;
        }
        long length = Math.min(room, FileChooser.length(file) - start);
        shares.get(shares.size() - 1).add(Copier.Source.of(new Split(file, start, length)));
        start += length;
        room -= length;
      } while (start < FileChooser.length(file));
    }
    return shares;
  }

  /** Rows that move to another spec are first sorted by their new partitions. */
  private Sorter.Group sortOf(List<ScanFile> group, Clustering order) {
    List<Split> splits = new ArrayList<>();
    for (ScanFile file : group) {
      long length = FileChooser.length(file);
      for (long start = 0; start == 0 || start < length; start += SORT_SPLIT_BYTES) {
        splits.add(new Split(file, start, Math.min(SORT_SPLIT_BYTES, length - start)));
      }
    }
    PartitionSpec spec = copier.write().spec();
    List<SortOrder.Key> partitionKeys =
        spec.fields().stream()
            .filter(field -> field.transform() != Plain.VOID)
            .map(field -> new SortOrder.Key(field.sourceId(), field.transform(), false, true))
            .toList();
    boolean moves = group.get(0).file().partition().specId() != spec.id();
    return new Sorter.Group(splits, moves ? order.within(partitionKeys) : order, fileCount(group));
  }
}
