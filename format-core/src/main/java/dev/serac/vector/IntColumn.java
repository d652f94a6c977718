package dev.serac.vector;

import java.util.Arrays;

/** Ints, dates, booleans as 0 or 1, and the bits of floats. */
public final class IntColumn extends Column {
  private int[] values = new int[0];

  public int[] values() {
    return values;
  }

  public void append(int value) {
    int row = addRow();
    values[row] = value;
  }

  @Override
  void grow(int newCapacity) {
    values = Arrays.copyOf(values, newCapacity);
  }

  @Override
  void copyValues(Column source, int[] rows, int from, int to, int start) {
    gather(((IntColumn) source).values, rows, from, to, values, start);
  }

  @Override
  void retainValues(int[] rows, int count) {
    copyValues(this, rows, 0, count, 0);
  }

  @Override
  long valueBytes() {
    return (long) values.length * Integer.BYTES;
  }
}
