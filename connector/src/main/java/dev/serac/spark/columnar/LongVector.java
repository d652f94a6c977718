package dev.serac.spark.columnar;

import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.LongColumn;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/** Longs, doubles, timestamps and decimals of up to 18 digits. */
class LongVector extends SparkVector {
  private long[] values = new long[0];

  LongVector(Type type) {
    super(type);
  }

  @Override
  final void bindValues(Column column) {
    values = ((LongColumn) column).values();
  }

  @Override
  public long getLong(int row) {
    return values[row];
  }

  @Override
  public final double getDouble(int row) {
    return Double.longBitsToDouble(values[row]);
  }

  @Override
  public final @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return isNullAt(row) ? null : Decimal.createUnsafe(values[row], precision, scale);
  }

  /** Nanosecond timestamps, rounded down to Spark's microseconds. */
  static final class OfNanoseconds extends LongVector {
    OfNanoseconds(Type type) {
      super(type);
    }

    @Override
    public long getLong(int row) {
      return Math.floorDiv(super.getLong(row), 1000);
    }
  }
}
