package dev.serac.vector;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Type;
import java.util.Arrays;
import java.util.List;

/**
 * A growable, reusable run of values and nulls.
 *
 * <p>A column can be filled by appending, or by {@link #resize} and writing straight into its
 * arrays. Arrays may be longer than the column, and are replaced when it grows. The value under a
 * null is undefined.
 */
public abstract sealed class Column permits IntColumn, LongColumn, SliceColumn, StructColumn {
  private int size;
  private int capacity;
  private boolean mayHaveNulls;
  private boolean[] nulls = new boolean[0];

  /** An empty column of the class that holds a type. */
  public static Column empty(Type type) {
    return switch (type.kind()) {
      case UNKNOWN, BOOLEAN, INT, FLOAT, DATE -> new IntColumn();
      case LONG, DOUBLE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          new LongColumn();
      case DECIMAL -> ((DecimalType) type).fitsLong() ? new LongColumn() : new BytesColumn();
      case STRING, UUID, FIXED, BINARY, GEOMETRY, GEOGRAPHY -> new BytesColumn();
      case VARIANT -> new StructColumn(List.of(new BytesColumn(), new BytesColumn()));
      case STRUCT -> structOfChildren(type);
      case LIST -> new ListColumn(empty(type.children().get(0).type()));
      case MAP -> new ListColumn(structOfChildren(type));
    };
  }

  private static StructColumn structOfChildren(Type type) {
    return new StructColumn(type.children().stream().map(field -> empty(field.type())).toList());
  }

  public final int size() {
    return size;
  }

  /** A row of an {@link IntColumn} or a {@link LongColumn}. */
  public final long number(int row) {
    return this instanceof IntColumn ints ? ints.values()[row] : ((LongColumn) this).values()[row];
  }

  /** False only if no row is null. */
  public final boolean mayHaveNulls() {
    return mayHaveNulls;
  }

  public final boolean isNull(int row) {
    return mayHaveNulls && nulls[row];
  }

  /** The null flags, for reading and writing. From this call on, the column may have nulls. */
  public final boolean[] nulls() {
    if (!mayHaveNulls) {
      if (nulls.length < capacity) {
        nulls = new boolean[capacity];
      } else {
        Arrays.fill(nulls, 0, size, false);
      }
      mayHaveNulls = true;
    }
    return nulls;
  }

  /** Empties this column and its children, keeping their arrays. */
  public void clear() {
    size = 0;
    mayHaveNulls = false;
  }

  /**
   * Sets the number of rows, leaving children alone. New rows are not null and have no value yet.
   */
  public final void resize(int newSize) {
    if (newSize > capacity) {
      capacity = Math.max(newSize, capacity * 2);
      grow(capacity);
      if (mayHaveNulls) {
        nulls = Arrays.copyOf(nulls, capacity);
      }
    }
    if (mayHaveNulls && newSize > size) {
      Arrays.fill(nulls, size, newSize, false);
    }
    size = newSize;
  }

  /** Adds a row that is not null and returns its index. */
  final int addRow() {
    resize(size + 1);
    return size - 1;
  }

  public void appendNull() {
    int row = addRow();
    nulls()[row] = true;
  }

  /** Appends the rows {@code rows[from..to)} of another column of the same type. */
  public final void append(Column source, int[] rows, int from, int to) {
    int start = size;
    resize(start + to - from);
    if (source.mayHaveNulls) {
      boolean[] flags = nulls();
      for (int i = from; i < to; i++) {
        flags[start + i - from] = source.nulls[rows[i]];
      }
    }
    copyValues(source, rows, from, to, start);
  }

  /** Appends every row of another column of the same type. */
  public final void appendAll(Column source) {
    append(source, Rows.range(0, source.size), 0, source.size);
  }

  /** Keeps only the first {@code count} of the given ascending rows. */
  public final void retain(int[] rows, int count) {
    if (mayHaveNulls) {
      for (int i = 0; i < count; i++) {
        nulls[i] = nulls[rows[i]];
      }
    }
    retainValues(rows, count);
    size = count;
  }

  /** Gives up spare capacity, for a column that will be kept long. */
  public void trim() {
    capacity = size;
    grow(size);
    nulls = Arrays.copyOf(nulls, mayHaveNulls ? size : 0);
  }

  /** The bytes of heap that this column's arrays take. */
  public final long retainedBytes() {
    return nulls.length + valueBytes();
  }

  abstract void grow(int newCapacity);

  abstract void copyValues(Column source, int[] rows, int from, int to, int start);

  abstract void retainValues(int[] rows, int count);

  abstract long valueBytes();

  static void gather(int[] source, int[] rows, int from, int to, int[] target, int start) {
    for (int i = from; i < to; i++) {
      target[start + i - from] = source[rows[i]];
    }
  }
}
