package dev.serac.spark.write.rows;

import dev.serac.vector.Column;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Where one field's values lie in rows of Spark's binary form. A value of fixed size is in its
 * slot; for any other, the slot has its size and its offset from the row or array that contains it.
 *
 * @param containers for each value, the start of its row or array
 * @param slots for each value, its slot less {@code shift}
 * @param nulls null if no value is
 */
record Cells(
    byte[] data, int count, int[] containers, int[] slots, int shift, boolean @Nullable [] nulls) {
  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  static long word(byte[] data, int offset) {
    return (long) LONGS.get(data, offset);
  }

  /** The length of the null flags that start a row or follow an array's size. */
  static int flagBytes(int values) {
    return (values + Long.SIZE - 1) / Long.SIZE * Long.BYTES;
  }

  static boolean flag(byte[] data, int flags, int index) {
    return (word(data, flags + index / Long.SIZE * Long.BYTES) & 1L << index) != 0;
  }

  /** Gives an empty column a row for each cell, null where the cell is. */
  <C extends Column> C shape(C column) {
    column.resize(count);
    if (nulls != null) {
      System.arraycopy(nulls, 0, column.nulls(), 0, count);
    }
    return column;
  }

  boolean isNull(int index) {
    return nulls != null && nulls[index];
  }

  long longAt(int index) {
    return word(data, slots[index] + shift);
  }

  int intAt(int index) {
    return (int) INTS.get(data, slots[index] + shift);
  }

  short shortAt(int index) {
    return (short) SHORTS.get(data, slots[index] + shift);
  }

  byte byteAt(int index) {
    return data[slots[index] + shift];
  }

  /** Where a value of variable size starts. */
  int startOf(int index) {
    return containers[index] + (int) (longAt(index) >> Integer.SIZE);
  }

  private static VarHandle view(Class<?> array) {
    return MethodHandles.byteArrayViewVarHandle(array, ByteOrder.nativeOrder());
  }
}
