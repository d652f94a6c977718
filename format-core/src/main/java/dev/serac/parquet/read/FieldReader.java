package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import dev.serac.schema.Field;
import dev.serac.vector.Column;
import dev.serac.vector.ListColumn;
import dev.serac.vector.StructColumn;
import java.util.List;

/** Fills the column of one stored field, and those within it. */
interface FieldReader {
  /** Replaces the column's content with some rows, none of them before those last read. */
  void read(Spans rows);

  /** The levels of any one leaf within the field, for the rows last read. */
  Entries entries();

  private static void requireSize(FileField field, Column column, int size) {
    if (column.size() != size) {
      throw SeracException.corrupt("the parts of column %s differ in length", field.name());
    }
  }

  /**
   * A struct.
   *
   * @param parts the readers of its stored fields, of which there is at least one
   * @param filled the columns that they fill
   */
  record OfStruct(
      FileField field, StructColumn column, List<FieldReader> parts, List<Column> filled)
      implements FieldReader {
    @Override
    public void read(Spans rows) {
      column.clear();
      parts.forEach(part -> part.read(rows));
      entries().shape(field.levels(), column);
      filled.forEach(part -> requireSize(field, part, column.size()));
    }

    @Override
    public Entries entries() {
      return parts.get(0).entries();
    }
  }

  /** A list, or a map as a list of structs. */
  record OfList(FileField field, ListColumn column, FieldReader elements) implements FieldReader {
    @Override
    public void read(Spans rows) {
      column.clear();
      elements.read(rows);
      entries().shape(field.levels(), column);
      requireSize(field, column.elements(), entries().slice(field.levels(), column));
    }

    @Override
    public Entries entries() {
      return elements.entries();
    }
  }

  /** A column of Parquet's null type, which stands for a field of any type. */
  record OfNulls(LeafReader levels, Column column) implements FieldReader {
    @Override
    public void read(Spans rows) {
      levels.read(rows);
      column.clear();
      for (int row = 0; row < levels.column().size(); row++) {
        column.appendNull();
      }
    }

    @Override
    public Entries entries() {
      return levels.entries();
    }
  }

  /** A field that the table requires but the file does not. Spark would read a null as zero. */
  record Required(Field required, FileField field, FieldReader reader) implements FieldReader {
    @Override
    public void read(Spans rows) {
      reader.read(rows);
      if (entries().hasOwnNull(field.levels())) {
        throw SeracException.invalid(
            "it has a null in the required column %s. Make the column optional with ALTER COLUMN ... DROP NOT NULL.",
            required.name());
      }
    }

    @Override
    public Entries entries() {
      return reader.entries();
    }
  }
}
