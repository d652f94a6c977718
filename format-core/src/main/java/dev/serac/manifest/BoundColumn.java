package dev.serac.manifest;

import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import org.jspecify.annotations.Nullable;

/**
 * Builds a column from bounds in the binary single-value form, without boxing. A bound that is not
 * of the column's type, nor of one promoted to it, claims nothing.
 */
final class BoundColumn {
  private final Type type;
  private final Column column;

  BoundColumn(Type type) {
    this.type = type;
    this.column = Column.empty(type);
  }

  Column finish() {
    column.trim();
    return column;
  }

  void appendUnknown() {
    column.appendNull();
  }

  void append(@Nullable Bytes bound) {
    if (bound == null) {
      appendUnknown();
    } else {
      append(bound.toArray(), 0, bound.length());
    }
  }

  void append(byte[] data, int start, int length) {
    if (length == 0 && type instanceof DecimalType) {
      appendUnknown();
    } else if (column instanceof BytesColumn bytes) {
      bytes.append(data, start, length);
    } else if (column instanceof LongColumn longs && length <= Long.BYTES) {
      appendLong(longs, data, start, length);
    } else if (column instanceof IntColumn ints
        && length == (type == Primitive.BOOLEAN ? 1 : Integer.BYTES)) {
      int bits = (int) littleEndian(data, start, length);
      ints.append(type == Primitive.BOOLEAN && bits != 0 ? 1 : bits);
    } else {
      appendUnknown();
    }
  }

  private void appendLong(LongColumn longs, byte[] data, int start, int length) {
    if (type instanceof DecimalType) {
      longs.append(BytesColumn.toLong(data, start, length));
    } else if (length == Long.BYTES) {
      longs.append(littleEndian(data, start, length));
    } else if (length == Integer.BYTES) {
      appendPromoted(longs, (int) littleEndian(data, start, length));
    } else {
      appendUnknown();
    }
  }

  private void appendPromoted(LongColumn longs, int bits) {
    long unit = type.isTimestamp() ? Values.unitsPerDay(type) : 1;
    if (type == Primitive.DOUBLE) {
      longs.append(Double.doubleToRawLongBits(Float.intBitsToFloat(bits)));
    } else if (Math.abs((long) bits) <= Long.MAX_VALUE / unit) {
      longs.append(bits * unit);
    } else {
      appendUnknown();
    }
  }

  private static long littleEndian(byte[] data, int start, int length) {
    long bits = 0;
    for (int i = length - 1; i >= 0; i--) {
      bits = (bits << Byte.SIZE) | (data[start + i] & 0xFF);
    }
    return bits;
  }
}
