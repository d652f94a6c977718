package dev.serac.inspect;

import dev.serac.manifest.EntryField;
import dev.serac.manifest.Manifest;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of the tables of files and of entries, and their values in a manifest. */
final class EntryRows implements Serializable {
  private static final Field SPEC_ID = Field.optional(141, "spec_id", Primitive.INT);

  private interface Getter extends Serializable {
    @Nullable Object get(Manifest manifest, int row);
  }

  private record Cell(Field field, Getter getter) implements Serializable {}

  private final PartitionColumn partition;
  private final ReadableMetrics metrics;
  private final boolean asEntries;
  private final List<Cell> cells;

  /** As entries, rows include deleted files and nest each file under its status. */
  EntryRows(TableMetadata table, boolean asEntries) {
    PartitionColumn partitions = PartitionColumn.of(table);
    ReadableMetrics readable = ReadableMetrics.of(table.schema(), partitions.nextId());
    this.partition = partitions;
    this.metrics = readable;
    this.asEntries = asEntries;
    this.cells = asEntries ? entryCells(fileCells(partitions)) : fileCells(partitions);
    cells.add(
        new Cell(readable.field(), (manifest, row) -> readable.valueOf(manifest.statistics(row))));
  }

  private static List<Cell> fileCells(PartitionColumn partition) {
    List<Cell> cells = new ArrayList<>();
    for (EntryField part : EntryField.values()) {
      if (part == EntryField.PARTITION) {
        cells.add(new Cell(SPEC_ID, (manifest, row) -> manifest.specId()));
        Getter tuple = (manifest, row) -> partition.valueOf(manifest.partition(row));
        partition.field(part.field().id()).forEach(field -> cells.add(new Cell(field, tuple)));
      } else if (part.describesFile() && part != EntryField.BLOCK_SIZE) {
        cells.add(stored(part));
      }
    }
    return cells;
  }

  private static List<Cell> entryCells(List<Cell> file) {
    List<Cell> cells = new ArrayList<>();
    Stream.of(EntryField.values())
        .filter(part -> !part.describesFile())
        .forEach(part -> cells.add(stored(part)));
    cells.add(
        new Cell(
            EntryField.DATA_FILE.withType(typeOf(file)),
            (manifest, row) -> row(file, manifest, row)));
    return cells;
  }

  private static Cell stored(EntryField part) {
    if (part.isStatistic()) {
      return new Cell(
          part.field(),
          (manifest, row) -> (RowSource.Copy) column -> manifest.copyStatistic(part, row, column));
    }
    Field field = part == EntryField.CONTENT ? part.field().withRequired(false) : part.field();
    return new Cell(field, (manifest, row) -> manifest.value(part, row));
  }

  private static StructType typeOf(List<Cell> cells) {
    return new StructType(cells.stream().map(Cell::field).toList());
  }

  private static List<?> row(List<Cell> cells, Manifest manifest, int row) {
    return RowSource.lazyRow(cells.size(), index -> cells.get(index).getter().get(manifest, row));
  }

  StructType type() {
    return typeOf(cells);
  }

  PartitionColumn partition() {
    return partition;
  }

  ReadableMetrics metrics() {
    return metrics;
  }

  Stream<List<?>> of(Manifest manifest) {
    IntStream rows = asEntries ? IntStream.range(0, manifest.size()) : manifest.live().stream();
    return rows.mapToObj(row -> row(cells, manifest, row));
  }
}
