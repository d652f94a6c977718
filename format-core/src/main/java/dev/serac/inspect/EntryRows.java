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

/**
 * The columns of the tables of files and of entries, and their values in a manifest.
 *
 * @param asEntries whether rows include deleted files, and nest each file under its status
 */
record EntryRows(PartitionColumn partition, ReadableMetrics metrics, boolean asEntries)
    implements Serializable {
  private static final Field SPEC_ID = Field.optional(141, "spec_id", Primitive.INT);

  private interface Getter {
    @Nullable Object get(Manifest manifest, int row);
  }

  private record Cell(Field field, Getter getter) {}

  static EntryRows of(TableMetadata table, boolean asEntries) {
    PartitionColumn partition = PartitionColumn.of(table);
    return new EntryRows(
        partition, ReadableMetrics.of(table.schema(), partition.nextId()), asEntries);
  }

  private List<Cell> cells() {
    List<Cell> cells = asEntries ? entryCells(fileCells()) : fileCells();
    cells.add(
        new Cell(metrics.field(), (manifest, row) -> metrics.valueOf(manifest.statistics(row))));
    return cells;
  }

  private List<Cell> fileCells() {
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
    return typeOf(cells());
  }

  Stream<List<?>> in(Manifest manifest) {
    List<Cell> cells = cells();
    IntStream rows = asEntries ? IntStream.range(0, manifest.size()) : manifest.live().stream();
    return rows.mapToObj(row -> row(cells, manifest, row));
  }
}
