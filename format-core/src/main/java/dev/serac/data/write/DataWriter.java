package dev.serac.data.write;

import dev.serac.manifest.ContentFile;
import dev.serac.partition.Partition;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.Rows;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one task's rows into data files, in whatever order their partitions come.
 *
 * <p>The first few partitions get open files, and the rows of the rest wait in a {@link Backlog}.
 * So memory and handles are bounded, yet a partition gets a second file only when its first is
 * full, and its rows keep their order. Closing before {@link #finish} deletes all that was written.
 */
public final class DataWriter implements AutoCloseable {
  private final WriteSpec write;
  private final WriteBudget budget;
  private final Partitioner partitioner;
  private final Backlog backlog;
  private final StructColumn slice;
  private final Map<Integer, PartitionWriter> open = new LinkedHashMap<>();
  private final List<ContentFile> files = new ArrayList<>();
  private boolean clustered;
  private boolean finished;

  private DataWriter(WriteSpec write, WriteBudget budget, boolean clustered) {
    this.write = write;
    this.budget = budget;
    this.clustered = clustered;
    this.partitioner = new Partitioner(write.spec(), write.schema());
    this.backlog = new Backlog(write.schema().struct(), budget);
    this.slice = (StructColumn) Column.empty(write.schema().struct());
  }

  /** A writer for rows in any order. */
  public static DataWriter fanOut(WriteSpec write, WriteBudget budget) {
    return new DataWriter(write, budget, false);
  }

  /**
   * A writer for rows that come one partition after another. It keeps one file open and never
   * spills; a partition that does return gets a new file.
   */
  public static DataWriter clustered(WriteSpec write, WriteBudget budget) {
    return new DataWriter(write, budget, true);
  }

  /** Writes each row to the partition that its values give. */
  public void write(Batch batch) {
    if (batch.size() == 0) {
      return;
    }
    if (!write.spec().isPartitioned()) {
      write(Partition.of(write.spec().id(), new Object[write.spec().fields().size()]), batch);
      return;
    }
    int[] numbers = partitioner.numbersOf(batch);
    Grouping grouping = Grouping.of(numbers, numbers.length);
    StructColumn source = batch.asStruct();
    IntColumn postponed = new IntColumn();
    grouping.forEach(
        (number, from, to) -> {
          PartitionWriter writer = writerFor(number);
          if (writer == null) {
            Arrays.stream(grouping.rows(), from, to).forEach(postponed::append);
          } else if (to - from == batch.size()) {
            writer.write(batch);
          } else {
            slice.clear();
            slice.append(source, grouping.rows(), from, to);
            writer.write(new Batch(slice.size(), slice.children()));
          }
        });
    backlog.add(source, postponed.values(), postponed.size(), numbers);
    keepWithinBudget();
  }

  /** Writes rows that are known to belong to one partition of the write's spec. */
  public void write(Partition partition, Batch batch) {
    if (batch.size() > 0) {
      write(batch, partitioner.numberOf(partition));
    }
  }

  /** Completes every file and returns them all. */
  public List<ContentFile> finish() {
    finishOpenFiles();
    clustered = true;
    backlog.drain(this::write);
    finishOpenFiles();
    finished = true;
    return List.copyOf(files);
  }

  /** Deletes all that was written, even after {@link #finish}. */
  public void abort() {
    finished = false;
    close();
  }

  @Override
  public void close() {
    try (backlog) {
      open.values().forEach(PartitionWriter::close);
    } finally {
      open.clear();
      if (!finished && !files.isEmpty()) {
        write.storage().delete(files.stream().map(ContentFile::path).toList());
        files.clear();
      }
    }
  }

  private void write(Batch batch, int number) {
    PartitionWriter writer = writerFor(number);
    if (writer == null) {
      int[] numbers = new int[batch.size()];
      Arrays.fill(numbers, number);
      backlog.add(batch.asStruct(), Rows.range(0, batch.size()), batch.size(), numbers);
    } else {
      writer.write(batch);
    }
    keepWithinBudget();
  }

  /** A partition's writer, or null if its rows have to wait. */
  private @Nullable PartitionWriter writerFor(int number) {
    PartitionWriter writer = open.get(number);
    if (writer != null) {
      return writer;
    }
    if (clustered) {
      finishOpenFiles();
    } else if (open.size() == budget.maxOpenFiles()) {
      return null;
    }
    writer = new PartitionWriter(write, partitioner.partition(number), files::add);
    open.put(number, writer);
    return writer;
  }

  private void finishOpenFiles() {
    open.values().forEach(PartitionWriter::finishFile);
    open.clear();
  }

  /** Ends the largest row groups early. */
  private void keepWithinBudget() {
    long allowed =
        Math.max(budget.memoryBytes() / 2, budget.memoryBytes() - backlog.retainedBytes());
    long excess = open.values().stream().mapToLong(PartitionWriter::bufferedBytes).sum() - allowed;
    while (excess > 0) {
      PartitionWriter largest =
          Collections.max(open.values(), Comparator.comparingLong(PartitionWriter::bufferedBytes));
      excess -= Math.max(1, largest.bufferedBytes());
      largest.flush();
    }
  }
}
