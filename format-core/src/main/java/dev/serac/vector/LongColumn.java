package dev.serac.vector;

import java.util.Arrays;

/** Longs, times, timestamps, unscaled decimals of up to 18 digits, and the bits of doubles. */
public final class LongColumn extends Column {
  private long[] values = new long[0];

  public long[] values() {
    return values;
  }

  public void append(long value) {
    int row = addRow();
    values[row] = value;
  }

  @Override
  void grow(int newCapacity) {
    values = Arrays.copyOf(values, newCapacity);
  }

  @Override
  void copyValues(Column source, int[] rows, int from, int to, int start) {
    long[] sourceValues = ((LongColumn) source).values;
    for (int i = from; i < to; i++) {
      values[start + i - from] = sourceValues[rows[i]];
    }
  }

  @Override
  void retainValues(int[] rows, int count) {
    copyValues(this, rows, 0, count, 0);
  }

  @Override
  long valueBytes() {
    return (long) values.length * Long.BYTES;
  }
}
