package dev.serac.orc;

import static dev.serac.orc.VectorReader.indexMask;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.math.BigInteger;
import java.util.Objects;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Readers of ORC's primitive vectors, which promote values to a field's present type. */
final class LeafReaders {
  private static final int NANOS_PER_MILLI = 1_000_000;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private LeafReaders() {}

  /** A reader of the values alone, or null if the stored type cannot become the wanted one. */
  static @Nullable VectorReader of(TypeDescription stored, Type type, Column column) {
    return switch (stored.getCategory()) {
      case BOOLEAN -> type == Primitive.BOOLEAN ? integers(column) : null;
      case BYTE, SHORT, INT ->
          type == Primitive.INT || type == Primitive.LONG ? integers(column) : null;
      // Spark stores timestamps without a zone as microseconds.
      case LONG ->
          type == Primitive.LONG || type == Primitive.TIME || type == Primitive.TIMESTAMP
              ? integers(column)
              : null;
      case DATE ->
          type == Primitive.DATE
              ? integers(column)
              : type.isTimestamp() ? midnights(type, (LongColumn) column) : null;
      case FLOAT -> type.isFloatingPoint() ? floats(column) : null;
      case DOUBLE -> type == Primitive.DOUBLE ? floats(column) : null;
      case TIMESTAMP, TIMESTAMP_INSTANT ->
          type.isTimestamp() ? timestamps(type, (LongColumn) column) : null;
      case DECIMAL ->
          type instanceof DecimalType decimal
                  && stored.getScale() == decimal.scale()
                  && stored.getPrecision() <= decimal.precision()
              ? decimals(decimal, column)
              : null;
      case STRING, CHAR, VARCHAR, BINARY ->
          column instanceof BytesColumn bytes && !(type instanceof DecimalType)
              ? (vector, count) -> readBytes((BytesColumnVector) vector, count, bytes)
              : null;
      default -> null;
    };
  }

  private static VectorReader integers(Column column) {
    return (vector, count) -> {
      long[] source = ((LongColumnVector) vector).vector;
      int mask = indexMask(vector);
      if (column instanceof IntColumn ints) {
        int[] values = ints.values();
        for (int row = 0; row < count; row++) {
          values[row] = (int) source[row & mask];
        }
      } else {
        long[] values = ((LongColumn) column).values();
        for (int row = 0; row < count; row++) {
          values[row] = source[row & mask];
        }
      }
    };
  }

  private static VectorReader floats(Column column) {
    return (vector, count) -> {
      double[] source = ((DoubleColumnVector) vector).vector;
      int mask = indexMask(vector);
      if (column instanceof IntColumn ints) {
        int[] values = ints.values();
        for (int row = 0; row < count; row++) {
          values[row] = Float.floatToRawIntBits((float) source[row & mask]);
        }
      } else {
        long[] values = ((LongColumn) column).values();
        for (int row = 0; row < count; row++) {
          values[row] = Double.doubleToRawLongBits(source[row & mask]);
        }
      }
    };
  }

  private static VectorReader midnights(Type type, LongColumn column) {
    long unitsPerDay = Values.unitsPerDay(type);
    return eachValue(
        column,
        (vector, index, row) ->
            column.values()[row] =
                Math.multiplyExact(((LongColumnVector) vector).vector[index], unitsPerDay));
  }

  private static VectorReader timestamps(Type type, LongColumn column) {
    long unitsPerSecond = Values.unitsPerSecond(type);
    long nanosPerUnit = NANOS_PER_SECOND / unitsPerSecond;
    return eachValue(
        column,
        (vector, index, row) -> {
          // The milliseconds are in both fields. The nanoseconds may be negative.
          int nanos = ((TimestampColumnVector) vector).nanos[index];
          long millis = ((TimestampColumnVector) vector).time[index] - nanos / NANOS_PER_MILLI;
          column.values()[row] =
              Math.floorDiv(millis, 1000) * unitsPerSecond + Math.floorDiv(nanos, nanosPerUnit);
        });
  }

  private static VectorReader decimals(DecimalType type, Column column) {
    if (!(column instanceof BytesColumn bytes)) {
      return integers(column);
    }
    return eachValue(
        column,
        (vector, index, row) -> {
          byte[] unscaled =
              vector instanceof DecimalColumnVector wide
                  ? wide.vector[index].getHiveDecimal().bigIntegerBytesScaled(type.scale())
                  : BigInteger.valueOf(((LongColumnVector) vector).vector[index]).toByteArray();
          bytes.set(row, unscaled, 0, unscaled.length);
        });
  }

  /**
   * The library makes a vector's values slices of one array: the batch's bytes, or the stripe's
   * dictionary. Unless that is large, one copy of it beats a copy for each row.
   */
  private static void readBytes(BytesColumnVector vector, int count, BytesColumn column) {
    int mask = indexMask(vector);
    byte[] copied = null;
    int base = 0;
    for (int row = 0; row < count; row++) {
      if (column.isNull(row)) {
        continue;
      }
      int index = row & mask;
      byte[] source = vector.vector[index];
      if (copied == null && source.length <= 64L * count) {
        copied = source;
        base = column.allocate(source.length);
        System.arraycopy(source, 0, column.data(), base, source.length);
      }
      if (source == copied) {
        column.starts()[row] = base + vector.start[index];
        column.lengths()[row] = vector.length[index];
        Objects.checkFromIndexSize(vector.start[index], vector.length[index], source.length);
      } else {
        column.set(row, source, vector.start[index], vector.length[index]);
      }
    }
  }

  private interface ValueReader {
    void read(ColumnVector vector, int index, int row);
  }

  private static VectorReader eachValue(Column column, ValueReader value) {
    return (vector, count) -> {
      int mask = indexMask(vector);
      for (int row = 0; row < count; row++) {
        if (!column.isNull(row)) {
          value.read(vector, row & mask, row);
        }
      }
    };
  }
}
