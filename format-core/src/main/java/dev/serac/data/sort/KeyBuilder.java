package dev.serac.data.sort;

import dev.serac.partition.SortOrder;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Spells values as bytes that sort as the values do, one row's key after another. */
final class KeyBuilder {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final int DECIMAL_BYTES = 16;

  /** The values of one sort key, after its transform. */
  record Part(SortOrder.Key key, Type type, Column values) {}

  private final int[] ends;
  private byte[] data;
  private int size;
  private int rows;

  KeyBuilder(int rowCount) {
    ends = new int[rowCount];
    data = new byte[(rowCount + 1) * 2 * Long.BYTES];
  }

  void append(Part part, int row) {
    Column column = part.values();
    put(column.isNull(row) == part.key().nullsFirst() ? 0 : 1, 1);
    if (column.isNull(row)) {
      return;
    }
    int start = size;
    if (!(column instanceof BytesColumn bytes)) {
      appendNumber(part.type(), column.number(row), column instanceof IntColumn);
    } else if (part.type() instanceof DecimalType) {
      appendDecimal(bytes, row);
    } else {
      appendText(bytes, row);
    }
    for (int i = start; part.key().descending() && i < size; i++) {
      data[i] = (byte) ~data[i];
    }
  }

  private void appendNumber(Type type, long bits, boolean narrow) {
    if (type == Primitive.FLOAT) {
      put(ordered(Float.intBitsToFloat((int) bits)), Long.BYTES);
    } else if (type == Primitive.DOUBLE) {
      put(ordered(Double.longBitsToDouble(bits)), Long.BYTES);
    } else if (narrow) {
      put(bits ^ Integer.MIN_VALUE, Integer.BYTES);
    } else {
      put(bits ^ Long.MIN_VALUE, Long.BYTES);
    }
  }

  /**
   * An unsigned number in the order of the spec's floats, which puts -0.0 before 0.0, with NaN
   * highest.
   */
  private static long ordered(double value) {
    long bits = Double.doubleToLongBits(value);
    return bits < 0 ? ~bits : bits ^ Long.MIN_VALUE;
  }

  private void appendDecimal(BytesColumn column, int row) {
    int end = column.start(row) + column.length(row);
    for (int fromEnd = DECIMAL_BYTES; fromEnd > 0; fromEnd--) {
      int next =
          fromEnd > column.length(row)
              ? column.data()[column.start(row)] >> 7
              : column.data()[end - fromEnd];
      put(next ^ (fromEnd == DECIMAL_BYTES ? 0x80 : 0), 1);
    }
  }

  /** Two zeros end the value, so a zero within it is followed by a one. */
  private void appendText(BytesColumn column, int row) {
    byte[] source = column.data();
    int end = column.start(row) + column.length(row);
    for (int i = column.start(row); i < end; i++) {
      if (source[i] == 0) {
        put(1, 2);
      } else {
        put(source[i], 1);
      }
    }
    put(0, 2);
  }

  /**
   * Appends the low {@code bits} of a row's coordinates, a bit of each in turn from the highest.
   */
  void appendInterleaved(int[][] coordinates, int row, int bits) {
    long pending = 0;
    int count = 0;
    for (int bit = bits - 1; bit >= 0; bit--) {
      for (int[] numbers : coordinates) {
        pending = pending << 1 | (numbers[row] >> bit & 1);
        if (++count == Long.SIZE) {
          put(pending, Long.BYTES);
          count = 0;
        }
      }
    }
    put(pending << (-count & 7), (count + 7) / Byte.SIZE);
  }

  void endRow() {
    ends[rows++] = size;
  }

  RowKeys build() {
    return new RowKeys(data, ends);
  }

  /** Appends the low {@code width} bytes of a number, the highest first. */
  private void put(long value, int width) {
    if (size > data.length - Long.BYTES) {
      data = Arrays.copyOf(data, Math.multiplyExact(data.length, 2));
    }
    WORDS.set(data, size, value << (Long.SIZE - width * Byte.SIZE));
    size += width;
  }
}
