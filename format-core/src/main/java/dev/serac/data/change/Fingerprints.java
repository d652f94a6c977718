package dev.serac.data.change;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.ListColumn;
import dev.serac.vector.LongColumn;
import dev.serac.vector.StructColumn;
import java.util.Arrays;
import java.util.List;

/** A 128-bit hash of each row of a batch, which depends on its values and not their encoding. */
final class Fingerprints {
  private final long seed;
  private long[] high = new long[0];
  private long[] low = new long[0];

  Fingerprints(long seed) {
    this.seed = seed;
  }

  long high(int row) {
    return high[row];
  }

  long low(int row) {
    return low[row];
  }

  /** Hashes the first columns of a batch, which hold these fields. */
  void compute(Batch batch, List<Field> fields) {
    int size = batch.size();
    if (high.length < size) {
      high = new long[size];
      low = new long[size];
    }
    Arrays.fill(high, mixHigh(seed));
    Arrays.fill(low, mixLow(seed));
    for (int i = 0; i < fields.size(); i++) {
      addColumn(batch.column(i), fields.get(i).type(), size);
    }
  }

  private void addColumn(Column column, Type type, int size) {
    if (column instanceof LongColumn longs && !column.mayHaveNulls() && !type.isFloatingPoint()) {
      long[] values = longs.values();
      for (int row = 0; row < size; row++) {
        add(row, values[row]);
      }
    } else {
      for (int row = 0; row < size; row++) {
        addValue(row, column, type, row);
      }
    }
  }

  private void addValue(int row, Column column, Type type, int index) {
    if (column.isNull(index)) {
      // No value can be chosen to imitate the seed.
      add(row, seed);
    } else if (column instanceof LongColumn || column instanceof IntColumn) {
      add(row, canonical(type, column.number(index)));
    } else if (column instanceof BytesColumn bytes) {
      addBytes(row, bytes, index, type instanceof DecimalType);
    } else if (column instanceof ListColumn list) {
      addList(row, list, type, index);
    } else {
      add(row, 0);
      addParts(row, (StructColumn) column, ColumnValues.parts(type), index);
    }
  }

  /** Some writers turn every NaN into the same one when they copy it. The zeros stay apart. */
  private static long canonical(Type type, long bits) {
    return switch (type.kind()) {
      case FLOAT -> Float.floatToIntBits(Float.intBitsToFloat((int) bits));
      case DOUBLE -> Double.doubleToLongBits(Double.longBitsToDouble(bits));
      default -> bits;
    };
  }

  private void addList(int row, ListColumn list, Type type, int index) {
    List<Field> parts = type.children();
    add(row, list.lengths()[index]);
    for (int i = 0; i < list.lengths()[index]; i++) {
      int element = list.starts()[index] + i;
      if (type.kind() == Type.Kind.MAP) {
        addParts(row, (StructColumn) list.elements(), parts, element);
      } else {
        addValue(row, list.elements(), parts.get(0).type(), element);
      }
    }
  }

  private void addParts(int row, StructColumn struct, List<Field> parts, int index) {
    for (int i = 0; i < parts.size(); i++) {
      addValue(row, struct.child(i), parts.get(i).type(), index);
    }
  }

  private void addBytes(int row, BytesColumn column, int index, boolean signed) {
    byte[] data = column.data();
    int start = column.start(index);
    int end = start + column.length(index);
    start = signed ? BytesColumn.skipSignPadding(data, start, end) : start;
    int length = end - start;
    // The length shares a word with a short value.
    if (length < Long.BYTES) {
      add(row, BytesColumn.head(data, start, length) | length);
      return;
    }
    add(row, ((long) length << Byte.SIZE) | Long.BYTES);
    for (; start < end; start += Long.BYTES) {
      add(row, BytesColumn.head(data, start, Math.min(Long.BYTES, end - start)));
    }
  }

  private void add(int row, long word) {
    high[row] = mixHigh(high[row] ^ word);
    low[row] = mixLow(low[row] + word);
  }

  /** The finalizer of MurmurHash3. */
  private static long mixHigh(long value) {
    value = (value ^ (value >>> 33)) * 0xFF51AFD7ED558CCDL;
    value = (value ^ (value >>> 33)) * 0xC4CEB9FE1A85EC53L;
    return value ^ (value >>> 33);
  }

  /** The finalizer of SplitMix64. */
  private static long mixLow(long value) {
    value = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    value = (value ^ (value >>> 27)) * 0x94D049BB133111EBL;
    return value ^ (value >>> 31);
  }
}
