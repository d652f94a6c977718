package dev.serac.data.copy;

import dev.serac.data.read.TableRead;
import dev.serac.data.write.DataWriter;
import dev.serac.data.write.WriteBudget;
import dev.serac.data.write.WriteSpec;
import dev.serac.deletes.Positions;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.RowFilter;
import dev.serac.filter.Truth;
import dev.serac.format.ReadCounters;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.partition.SortOrder;
import dev.serac.scan.Split;
import dev.serac.schema.Field;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import dev.serac.vector.LongColumn;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Copies the live rows of data files into new ones, in their order and with their lineage. It
 * serves copy-on-write and compaction, and travels to executors.
 */
public record Copier(TableRead read, WriteSpec write) implements Serializable {

  /** Part of a file, with the positions to leave out besides those that its deletes name. */
  public record Source(Split split, Positions dead) implements Serializable {
    public static Source of(Split split) {
      return new Source(split, Positions.of());
    }
  }

  /** The new files, and how many rows were left out of them. */
  public record Result(List<ContentFile> files, long rowsDropped) implements Serializable {}

  /** A copier into the schema, spec and format of {@code write}. */
  public static Copier of(TableMetadata table, WriteSpec write) {
    WriteSpec withLineage =
        table.formatVersion() >= 3
            ? write.withExtraColumns(
                ReservedFields.ROW_ID, ReservedFields.LAST_UPDATED_SEQUENCE_NUMBER)
            : write;
    return new Copier(
        TableRead.of(table, write.storage(), withLineage.schema().struct(), Truth.TRUE),
        withLineage);
  }

  /** Copies sources one after another into as few files as their partitions and sizes allow. */
  public Result copy(List<Source> sources) {
    // Rows from one file are still in its order; rows from several are not.
    boolean oneFile =
        sources.stream().map(source -> source.split().file().path()).distinct().count() == 1;
    Integer order = oneFile ? sources.get(0).split().file().sortOrderId() : null;
    WriteSpec spec =
        write.withSortOrderId(Objects.requireNonNullElse(order, SortOrder.UNSORTED.id()));
    ReadCounters counters = new ReadCounters();
    try (DataWriter writer = DataWriter.fanOut(spec, WriteBudget.of(spec))) {
      for (Source source : sources) {
        Partition partition = source.split().file().partition();
        Consumer<Batch> sink =
            partition.specId() == spec.spec().id()
                ? batch -> writer.write(partition, batch)
                : writer::write;
        read.openWithout(source.split(), source.dead(), counters).drain(sink);
      }
      return new Result(writer.finish(), counters.get(ReadCounters.Counter.ROWS_DELETED));
    }
  }

  /** Copies a split without the rows that match a filter. */
  public Result copyExcept(Split split, Filter unwanted) {
    List<Field> fields = new ArrayList<>(List.of(ReservedFields.POSITION));
    fields.addAll(read.allFields().select(unwanted.fieldIds()).fields());
    Schema columns = Schema.of(new StructType(fields));
    RowFilter matcher = RowFilter.of(unwanted);
    Positions dead = Positions.of();
    read.withProjection(columns.struct())
        .open(split, new ReadCounters())
        .drain(
            batch -> {
              Batch matching = matcher.retain(batch, columns);
              Arrays.stream(((LongColumn) matching.column(0)).values(), 0, matching.size())
                  .forEach(dead::add);
            });
    return copy(List.of(new Source(split, dead)));
  }

  /** Fails unless the results account for every row of the files that they are to replace. */
  public static void checkRowCounts(List<ContentFile> replaced, List<Result> results) {
    long expected = replaced.stream().mapToLong(ContentFile::recordCount).sum();
    long seen =
        results.stream()
            .mapToLong(
                result ->
                    result.rowsDropped
                        + result.files.stream().mapToLong(ContentFile::recordCount).sum())
            .sum();
    // Files imported from Avro by other engines record no count.
    if (seen != expected && replaced.stream().allMatch(file -> file.recordCount() >= 0)) {
      throw SeracException.corrupt(
          "The manifests give %d rows for %s and %d more files, but %d were read, so nothing was changed. Run system.check_table with deep => true to find the file.",
          expected, replaced.get(0).path(), replaced.size() - 1, seen);
    }
  }
}
