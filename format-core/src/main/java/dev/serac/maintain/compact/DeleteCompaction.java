package dev.serac.maintain.compact;

import dev.serac.catalog.Table;
import dev.serac.data.read.DeleteLoader;
import dev.serac.data.write.DeleteWriter;
import dev.serac.data.write.WriteSpec;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.partition.Partition;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.storage.Workers;
import dev.serac.storage.Workers.Step;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/**
 * Merges position delete files, and drops their entries for data files that are gone. In a version
 * 3 table it turns them into deletion vectors.
 *
 * @param filter picks the partitions that may hold a matching row
 * @param options as {@code rewrite_position_delete_files} takes them
 */
public record DeleteCompaction(
    Table table, Filter filter, Map<String, String> options, LongFunction<Workers> workers) {

  /** Some delete files, and the live data files that they apply to. */
  private record Group(List<ContentFile> deletes, List<ScanFile> targets) implements Serializable {}

  public Rewritten run(boolean dryRun) {
    Snapshot read = table.metadata().currentSnapshot().orElse(null);
    long targetSize = WriteSpec.of(table.metadata(), table.storage()).forDeletes().targetFileSize();
    CompactionOptions limits = new CompactionOptions(options, Set.of(), targetSize);
    List<ContentFile> candidates = read == null ? List.of() : candidates(read, limits);
    if (read == null || candidates.isEmpty()) {
      return Rewritten.NOTHING;
    }
    DeleteWriter writer =
        DeleteWriter.of(
            table.metadata(),
            table.storage(),
            Map.of("write.delete.target-file-size-bytes", Long.toString(limits.rollSize())));
    Map<ContentFile.Key, List<ScanFile>> targets = targets(read);
    List<List<ContentFile>> groups =
        groups(candidates, limits).stream()
            .filter(files -> limits.rewriteAll || gains(groupOf(files, targets), writer))
            .toList();
    Rounds rounds = new Rounds(table, Ref.MAIN, read, true, limits);
    Rewritten planned = Rewritten.NOTHING;
    for (List<List<ContentFile>> round : limits.rounds(groups, ContentFile::sizeInBytes)) {
      List<Group> work = round.stream().map(files -> groupOf(files, targets)).toList();
      if (dryRun) {
        for (Group group : work) {
          planned =
              planned.plus(Rewritten.planned(group.deletes(), fileCount(group, writer, limits)));
        }
      } else {
        rounds.run(round.stream().mapToInt(List::size).sum(), () -> write(work, writer));
      }
    }
    return dryRun ? planned : rounds.total();
  }

  private boolean makesVectors() {
    return table.metadata().formatVersion() >= 3;
  }

  private List<ContentFile> candidates(Snapshot read, CompactionOptions limits) {
    List<ContentFile> files =
        LiveFiles.deletes(table, read).stream()
            .filter(
                file ->
                    file.content() == ContentFile.Content.POSITION_DELETES
                        && !file.isDeletionVector())
            .filter(file -> makesVectors() || limits.isMisSized(file.sizeInBytes()))
            .toList();
    if (filter == Truth.TRUE) {
      return files;
    }
    Set<Partition> partitions =
        scan(read).filter(filter).plan(workers).files().stream()
            .map(file -> file.file().partition())
            .collect(Collectors.toSet());
    return files.stream().filter(file -> partitions.contains(file.partition())).toList();
  }

  /** A data file gets one vector, so for those a partition is never divided. */
  private List<List<ContentFile>> groups(List<ContentFile> candidates, CompactionOptions limits) {
    List<List<ContentFile>> partitions =
        List.copyOf(
            candidates.stream()
                .collect(
                    Collectors.groupingBy(
                        ContentFile::partition, LinkedHashMap::new, Collectors.toList()))
                .values());
    return makesVectors()
        ? partitions
        : partitions.stream()
            .flatMap(files -> limits.groups(files, ContentFile::sizeInBytes).stream())
            .filter(files -> limits.isWorthwhile(files.size(), Rewritten.bytes(files)))
            .toList();
  }

  private Scan scan(Snapshot read) {
    return Scan.of(table.metadata(), table.storage(), read);
  }

  private Map<ContentFile.Key, List<ScanFile>> targets(Snapshot read) {
    Map<ContentFile.Key, List<ScanFile>> targets = new HashMap<>();
    for (ScanFile data : scan(read).plan(workers).files()) {
      LiveFiles.deletesOf(data)
          .forEach(
              delete ->
                  targets.computeIfAbsent(delete.key(), absent -> new ArrayList<>()).add(data));
    }
    return targets;
  }

  private static Group groupOf(
      List<ContentFile> deletes, Map<ContentFile.Key, List<ScanFile>> targets) {
    Map<String, ScanFile> byPath = new LinkedHashMap<>();
    for (ContentFile delete : deletes) {
      targets
          .getOrDefault(delete.key(), List.of())
          .forEach(data -> byPath.put(data.file().path(), data));
    }
    return new Group(List.copyOf(deletes), List.copyOf(byPath.values()));
  }

  /** False if each data file would get back the one delete file that it has. */
  private boolean gains(Group group, DeleteWriter writer) {
    return makesVectors()
        || !writer.isPerFile()
        || group.deletes().size() != group.targets().size()
        || group.deletes().stream().anyMatch(delete -> delete.onlyDataFile() == null);
  }

  private static int fileCount(Group group, DeleteWriter writer, CompactionOptions limits) {
    int most = group.targets().size();
    return writer.isPerFile()
        ? most
        : Math.min(most, limits.fileCount(Rewritten.bytes(group.deletes())));
  }

  private List<Replacement> write(List<Group> groups, DeleteWriter writer) {
    long bytes = groups.stream().mapToLong(group -> Rewritten.bytes(group.deletes())).sum();
    List<List<ContentFile>> added =
        workers
            .apply(bytes)
            .map(
                groups,
                Step.writing(table.storage(), group -> rewrite(group, writer), ContentFile::paths));
    List<Replacement> replacements = new ArrayList<>();
    for (Group group : groups) {
      replacements.add(
          new Replacement(group.targets(), group.deletes(), added.get(replacements.size())));
    }
    return replacements;
  }

  /** A position delete file holds only this group's rows; a vector must hold all of its file's. */
  private static List<ContentFile> rewrite(Group group, DeleteWriter writer) {
    Set<ContentFile.Key> own =
        group.deletes().stream().map(ContentFile::key).collect(Collectors.toSet());
    List<DeleteWriter.Target> targets = new ArrayList<>();
    for (ScanFile data : group.targets()) {
      List<ManifestEntry> deletes =
          data.deletes().stream()
              .filter(delete -> writer.formatVersion() >= 3 || own.contains(delete.file().key()))
              .toList();
      targets.add(
          new DeleteWriter.Target(
              new ScanFile(data.entry(), List.of(), false),
              DeleteLoader.positions(writer.write().storage(), data.file().path(), deletes)));
    }
    return writer.write(targets).added();
  }
}
