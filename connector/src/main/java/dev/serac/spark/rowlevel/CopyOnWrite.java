package dev.serac.spark.rowlevel;

import dev.serac.data.copy.Copier;
import dev.serac.deletes.Positions;
import dev.serac.manifest.ContentFile;
import dev.serac.partition.Partition;
import dev.serac.scan.Split;
import dev.serac.scan.TaskPlanner;
import dev.serac.settings.Settings;
import dev.serac.spark.job.FileJobs;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * Replaces each touched file by a copy without its dead rows. One file gives one file, so the
 * table's order and clustering survive, unless there are too few files to keep every core busy.
 */
record CopyOnWrite(Copier copier) implements Removal {
  private static final Settings NO_SIZE_LIMIT =
      new Settings(Map.of(TaskPlanner.TARGET_SIZE, Long.toString(Long.MAX_VALUE)));

  /** Part of a touched file, and the small new files whose rows follow its own. */
  private record Step(TouchedFile touched, Split split, List<ContentFile> folded)
      implements Serializable {
    long bytes() {
      return split.length() + folded.stream().mapToLong(ContentFile::sizeInBytes).sum();
    }
  }

  /** The outcome of a step; {@code deadRows} are those of its whole file. */
  private record Copied(Copier.Result result, long deadRows) implements Serializable {}

  @Override
  public FileChanges apply(FileJobs jobs, List<TouchedFile> touched, List<ContentFile> newFiles) {
    List<Step> steps = steps(touched, SparkSession.active().leafNodeDefaultParallelism());
    List<ContentFile> added = SmallFiles.join(jobs, copier, fold(newFiles, steps));
    // The longest steps start first, so that none is left running alone at the end.
    steps.sort(Comparator.comparingLong(Step::bytes).reversed());
    List<Copied> copies =
        jobs.run(
            steps.stream().mapToLong(Step::bytes).sum(),
            steps,
            this::copy,
            copy -> copy.result().files());

    List<ContentFile> removed = touched.stream().map(file -> file.source().file()).toList();
    List<ContentFile> folded = steps.stream().flatMap(step -> step.folded().stream()).toList();
    Copier.checkRowCounts(
        Stream.concat(removed.stream(), folded.stream()).toList(),
        copies.stream().map(Copied::result).toList());
    copier.write().storage().delete(ContentFile.paths(folded));
    Map<String, Long> deadRows = new HashMap<>();
    for (int i = 0; i < steps.size(); i++) {
      added.addAll(copies.get(i).result().files());
      deadRows.put(steps.get(i).touched().path(), copies.get(i).deadRows());
    }
    return new FileChanges(
        added, removed, List.of(), deadRows.values().stream().mapToLong(Long::longValue).sum());
  }

  private static List<Step> steps(List<TouchedFile> touched, int cores) {
    long bytes = touched.stream().mapToLong(file -> file.source().file().sizeInBytes()).sum();
    List<Step> steps = new ArrayList<>();
    for (TouchedFile file : touched) {
      int share = (int) Math.round((double) cores * file.source().file().sizeInBytes() / bytes);
      new TaskPlanner(NO_SIZE_LIMIT, share)
          .plan(List.of(file.source()))
          .forEach(task -> steps.add(new Step(file, task.splits().get(0), new ArrayList<>())));
    }
    return steps;
  }

  /** Gives small new files to the smallest copy in their partition, and returns the rest. */
  private List<ContentFile> fold(List<ContentFile> newFiles, List<Step> steps) {
    Map<Partition, Step> hosts = new HashMap<>();
    steps.forEach(
        step ->
            hosts.merge(
                step.split().file().partition(),
                step,
                (one, other) -> one.bytes() <= other.bytes() ? one : other));
    List<ContentFile> kept = new ArrayList<>();
    for (ContentFile file : newFiles) {
      Step host = hosts.get(file.partition());
      (host != null && hasRoom(host, file) ? host.folded() : kept).add(file);
    }
    return kept;
  }

  /** Folding writes a file's rows again, so it must add little to the copy. */
  private boolean hasRoom(Step host, ContentFile file) {
    long own = host.split().length();
    long room = Math.min(SmallFiles.limit(copier), Math.max(SmallFiles.tiny(copier), own / 4));
    long bytes = host.bytes() + file.sizeInBytes();
    return bytes <= copier.write().targetFileSize() && bytes - own <= room;
  }

  private Copied copy(Step step) {
    Positions dead = step.touched().dead(copier.write().storage());
    List<Copier.Source> sources = new ArrayList<>();
    long skipped = 0;
    if (!step.touched().isEmptiedBy(dead)) {
      sources.add(new Copier.Source(step.split(), dead));
    } else if (step.split().start() == 0) {
      skipped = step.split().file().recordCount();
    }
    step.folded().forEach(file -> sources.add(SmallFiles.source(file)));
    Copier.Result result = copier.copy(sources);
    return new Copied(
        new Copier.Result(result.files(), result.rowsDropped() + skipped), dead.count());
  }
}
