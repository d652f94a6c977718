package dev.serac.data.sort;

import dev.serac.partition.SortOrder;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.util.Arrays;

/** Spells values as bytes that sort as the values do, one row's key after another. */
final class KeyBuilder {
  private static final int DECIMAL_BYTES = 16;

  private final int[] ends;
  private byte[] data = new byte[1024];
  private int size;
  private int rows;

  KeyBuilder(int rowCount) {
    ends = new int[rowCount];
  }

  void append(SortOrder.Key key, Type type, Column column, int row) {
    put(column.isNull(row) == key.nullsFirst() ? 0 : 1);
    if (column.isNull(row)) {
      return;
    }
    int start = size;
    if (column instanceof BytesColumn bytes) {
      if (type instanceof DecimalType) {
        appendDecimal(bytes, row);
      } else {
        appendText(bytes, row);
      }
    } else if (column instanceof IntColumn ints) {
      int value = ints.values()[row];
      appendSigned(
          type == Primitive.FLOAT ? ordered(Float.intBitsToFloat(value)) : value,
          type == Primitive.FLOAT ? Long.BYTES : Integer.BYTES);
    } else {
      long value = ((LongColumn) column).values()[row];
      appendSigned(
          type == Primitive.DOUBLE ? ordered(Double.longBitsToDouble(value)) : value, Long.BYTES);
    }
    for (int i = start; key.descending() && i < size; i++) {
      data[i] = (byte) ~data[i];
    }
  }

  /** A number in the order of the spec's floats, which puts -0.0 before 0.0, with NaN highest. */
  private static long ordered(double value) {
    long bits = Double.doubleToLongBits(value);
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  private void appendSigned(long value, int width) {
    for (int i = width - 1; i >= 0; i--) {
      put((int) (value >> (i * Byte.SIZE)) ^ (i == width - 1 ? 0x80 : 0));
    }
  }

  private void appendDecimal(BytesColumn column, int row) {
    int end = column.start(row) + column.length(row);
    for (int fromEnd = DECIMAL_BYTES; fromEnd > 0; fromEnd--) {
      int next =
          fromEnd > column.length(row)
              ? column.data()[column.start(row)] >> 7
              : column.data()[end - fromEnd];
      put(next ^ (fromEnd == DECIMAL_BYTES ? 0x80 : 0));
    }
  }

  /** Two zeros end the value, so a zero within it is followed by a one. */
  private void appendText(BytesColumn column, int row) {
    byte[] source = column.data();
    int end = column.start(row) + column.length(row);
    for (int i = column.start(row); i < end; i++) {
      put(source[i]);
      if (source[i] == 0) {
        put(1);
      }
    }
    put(0);
    put(0);
  }

  /** Appends the low {@code bits} of some numbers, a bit of each in turn from the highest. */
  void appendInterleaved(int[] numbers, int bits) {
    int pending = 0;
    int count = 0;
    for (int bit = bits - 1; bit >= 0; bit--) {
      for (int number : numbers) {
        pending = pending << 1 | (number >> bit & 1);
        if (++count % Byte.SIZE == 0) {
          put(pending);
        }
      }
    }
    if (count % Byte.SIZE != 0) {
      put(pending << (Byte.SIZE - count % Byte.SIZE));
    }
  }

  void endRow() {
    ends[rows++] = size;
  }

  RowKeys build() {
    return new RowKeys(data, ends);
  }

  private void put(int value) {
    if (size == data.length) {
      data = Arrays.copyOf(data, Math.multiplyExact(size, 2));
    }
    data[size++] = (byte) value;
  }
}
