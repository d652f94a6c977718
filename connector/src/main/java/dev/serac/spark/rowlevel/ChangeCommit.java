package dev.serac.spark.rowlevel;

import dev.serac.commit.Operation;
import dev.serac.commit.Read;
import dev.serac.data.copy.Copier;
import dev.serac.data.write.DeleteWriter;
import dev.serac.data.write.WriteSpec;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.TableMetadata;
import dev.serac.scan.ScanFile;
import dev.serac.spark.job.FileJobs;
import dev.serac.spark.write.SparkCommit;
import dev.serac.storage.Handoff;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Turns what the tasks of a {@link RowChange} found into files, and commits those once. */
final class ChangeCommit {
  private enum Mode {
    COPY_ON_WRITE,
    MERGE_ON_READ
  }

  private final SparkSession spark = SparkSession.active();
  private final RowChange change;
  private final WriteSpec write;
  private final SparkCommit commit;
  private final Removal removal;
  private final FileJobs jobs;

  ChangeCommit(RowChange change, WriteSpec write, CaseInsensitiveStringMap options) {
    TableMetadata table = change.source().metadata();
    Copier copier = Copier.of(table, write);
    this.change = change;
    this.write = write;
    this.jobs = new FileJobs(change.description(), write.storage());
    this.commit = new SparkCommit(change.source().table(), change.source().branch(), options);
    this.removal =
        table.settings().choice(change.property("mode"), Mode.COPY_ON_WRITE) == Mode.COPY_ON_WRITE
            ? new CopyOnWrite(copier)
            : new MergeOnRead(
                DeleteWriter.of(table, write.storage(), write.settings().values()), copier);
  }

  void commit(List<TaskChanges> tasks) {
    Read read = change.read();
    List<TouchedFile> touched = touched(tasks, read);
    List<ContentFile> newFiles = newFiles(tasks);
    long updated = tasks.stream().mapToLong(TaskChanges::rowsUpdated).sum();
    if (updated > 0) {
      PrecisionGuard.check(spark, change, touched);
    }
    FileChanges files = removal.apply(jobs, touched, newFiles);

    discardPositions(tasks);
    Operation.Builder operation =
        Operation.changeRows(read)
            .add(files.added())
            .remove(files.removed())
            .referencing(files.referenced())
            .summary(
                Map.of(
                    "rows-inserted",
                        Long.toString(
                            newFiles.stream().mapToLong(ContentFile::recordCount).sum() - updated),
                    "rows-updated", Long.toString(updated),
                    "rows-deleted", Long.toString(files.rowsRemoved() - updated)));
    if (!touched.isEmpty() || !newFiles.isEmpty() || commit.hasMoreThanFiles()) {
      commit.commit(operation);
    }
  }

  void abort(List<TaskChanges> tasks) {
    discardPositions(tasks);
    commit.abort(Stream.concat(newFiles(tasks).stream(), jobs.written().stream()).toList());
  }

  /** Plans again, since a query's plan leaves out the deletes that cannot touch a matching row. */
  private List<TouchedFile> touched(List<TaskChanges> tasks, Read read) {
    Map<String, List<Handoff>> parts = new HashMap<>();
    tasks.forEach(
        task ->
            task.dead()
                .forEach(
                    (path, part) ->
                        parts.computeIfAbsent(path, absent -> new ArrayList<>()).add(part)));
    List<TouchedFile> touched = new ArrayList<>();
    for (ScanFile file : change.source().scan().filter(read.filter()).plan().files()) {
      List<Handoff> dead = parts.remove(file.file().path());
      if (dead != null) {
        touched.add(new TouchedFile(file, dead));
      }
    }
    if (!parts.isEmpty()) {
      throw new IllegalStateException(
          change.description() + " changed rows of files that it did not plan: " + parts.keySet());
    }
    return touched;
  }

  private static List<ContentFile> newFiles(List<TaskChanges> tasks) {
    return tasks.stream().flatMap(task -> task.files().stream()).toList();
  }

  private void discardPositions(List<TaskChanges> tasks) {
    write
        .storage()
        .delete(
            Handoff.paths(tasks.stream().flatMap(task -> task.dead().values().stream()).toList()));
  }
}
