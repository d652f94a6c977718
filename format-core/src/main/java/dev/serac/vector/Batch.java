package dev.serac.vector;

import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some rows, with one column for each field of a struct type that the caller knows. */
public record Batch(int size, List<Column> columns) {
  /** Builds a batch from rows of single values. */
  public static Batch of(StructType type, List<? extends List<? extends @Nullable Object>> rows) {
    StructColumn struct = (StructColumn) Column.empty(type);
    rows.forEach(row -> ColumnValues.append(struct, type, row));
    return struct.asBatch();
  }

  /** These rows as one column, which shares their values. */
  public StructColumn asStruct() {
    StructColumn struct = new StructColumn(columns);
    struct.resize(size);
    return struct;
  }

  public Column column(int index) {
    return columns.get(index);
  }

  /** The column of a field that lies in no list or map, given this batch's schema. */
  public Column column(Schema schema, int fieldId) {
    Type parent = schema.struct();
    Column column = new StructColumn(columns);
    for (Field step : schema.require(fieldId).steps()) {
      column = ((StructColumn) column).child(((StructType) parent).indexOf(step.id()));
      parent = step.type();
    }
    return column;
  }

  /** Keeps only the given ascending rows, by changing the columns in place. */
  public Batch retain(int[] rows, int count) {
    if (count < size) {
      columns.forEach(column -> column.retain(rows, count));
    }
    return new Batch(count, columns);
  }

  /** Copies the rows out as single values. */
  public List<List<@Nullable Object>> toRows(StructType type) {
    List<List<@Nullable Object>> rows = new ArrayList<>(size);
    for (int row = 0; row < size; row++) {
      rows.add(ColumnValues.getAll(columns, type.fields(), row));
    }
    return rows;
  }
}
