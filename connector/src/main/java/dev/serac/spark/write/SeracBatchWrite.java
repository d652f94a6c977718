package dev.serac.spark.write;

import dev.serac.commit.Operation;
import dev.serac.commit.Overlap;
import dev.serac.commit.Read;
import dev.serac.data.copy.Copier;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Snapshot;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import dev.serac.spark.convert.SparkSettings;
import dev.serac.spark.job.FileJobs;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** Runs an append or overwrite, and commits the files that its tasks report. */
final class SeracBatchWrite implements BatchWrite {
  private final SparkCommit commit;
  private final WriteMode mode;
  private final RowWriterFactory writers;
  private final @Nullable Read read;
  private final FileJobs jobs;

  SeracBatchWrite(
      SparkCommit commit, WriteMode mode, RowWriterFactory writers, SparkSettings settings) {
    this.commit = commit;
    this.mode = mode;
    this.writers = writers;
    this.jobs =
        new FileJobs(
            "Keep the rows of " + commit.table() + " that are not overwritten",
            commit.table().storage());
    this.read = read(commit.head(), settings);
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return writers;
  }

  /** Two attempts of a task never share a file, and Spark passes on the message of only one. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    commit(TaskMessage.items(messages, ContentFile.class));
  }

  void commit(List<ContentFile> files) {
    if (files.isEmpty() && mode instanceof WriteMode.ReplacePartitions) {
      return;
    }
    Operation.Builder operation = mode.operation(files).read(read);
    Overlap overlap = Overlap.of(commit.table(), commit.complete(operation));
    if (!overlap.files().isEmpty()) {
      List<ContentFile> covered = overlap.files().stream().map(ScanFile::file).toList();
      keepOtherRows(overlap, covered);
      operation.add(jobs.written()).remove(covered);
      if (read == null) {
        operation.read(Read.of(overlap.snapshot(), Truth.FALSE, Read.Isolation.SNAPSHOT));
      }
    }
    commit.commit(operation);
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    commit.abort(TaskMessage.items(messages, ContentFile.class));
    commit.abort(jobs.written());
  }

  /** Copies the rows that stay out of the files that the overwrite covers only in part. */
  private void keepOtherRows(Overlap overlap, List<ContentFile> covered) {
    Copier copier = Copier.of(commit.table().metadata(), writers.write());
    Filter replaced = overlap.replaced();
    List<Copier.Result> results =
        jobs.run(
            covered.stream().mapToLong(ContentFile::sizeInBytes).sum(),
            overlap.files(),
            file -> copier.copyExcept(Split.whole(file), replaced),
            Copier.Result::files);
    Copier.checkRowCounts(covered, results);
  }

  /** What the overwrite claims to have read, if it asks to be checked against other commits. */
  private static @Nullable Read read(@Nullable Snapshot head, SparkSettings settings) {
    Optional<Read.Isolation> isolation =
        settings.option("isolation-level").findChoice(Read.Isolation.class);
    Optional<Long> from = settings.option("validate-from-snapshot-id").findLong();
    if (isolation.isEmpty() && from.isEmpty()) {
      return null;
    }
    Read.Isolation level = isolation.orElse(Read.Isolation.SERIALIZABLE);
    return from.map(id -> new Read(id, Truth.FALSE, level))
        .orElse(Read.of(head, Truth.FALSE, level));
  }
}
