package dev.serac.format;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The counts and bounds of one field's values in a page, row group or file. */
public final class ValueStats {
  /** Unlike SQL's order, this puts -0.0 before 0.0, as the spec's bounds do. */
  @SuppressWarnings("unchecked") // Each ordered type's Java form is comparable to itself.
  private static final Comparator<Object> ORDER =
      (left, right) -> ((Comparable<Object>) left).compareTo(right);

  private final Type type;
  private long valueCount;
  private long nullCount;
  private long nanCount;
  private @Nullable Object lower;
  private @Nullable Object upper;

  public ValueStats(Type type) {
    this.type = type;
  }

  /** The number of values, nulls and NaNs included. */
  public long valueCount() {
    return valueCount;
  }

  public long nullCount() {
    return nullCount;
  }

  public long nanCount() {
    return nanCount;
  }

  /** The least value that is not NaN, in {@link Values}' form. */
  public @Nullable Object lower() {
    return lower;
  }

  public @Nullable Object upper() {
    return upper;
  }

  /** Counts values, of which {@code nulls} are null. */
  public void count(long values, long nulls) {
    valueCount += values;
    nullCount += nulls;
  }

  /** Widens the bounds to {@code rows[from..to)}, none of them null, and counts their NaNs. */
  public void cover(Column column, int[] rows, int from, int to) {
    if (from == to || !type.isOrdered()) {
      return;
    }
    if (column instanceof BytesColumn bytes) {
      coverBytes(bytes, rows, from, to);
    } else if (type.isFloatingPoint()) {
      coverFloats(column, rows, from, to);
    } else if (column instanceof IntColumn ints) {
      coverInts(ints.values(), rows, from, to);
    } else {
      coverLongs(((LongColumn) column).values(), rows, from, to);
    }
  }

  public void merge(ValueStats other) {
    count(other.valueCount, other.nullCount);
    nanCount += other.nanCount;
    if (other.lower != null && other.upper != null) {
      widen(other.lower, other.upper);
    }
  }

  /** Apache Iceberg orders UUIDs as signed numbers, and would lose rows by the spec's bounds. */
  public boolean hasUnambiguousBounds() {
    return type != Primitive.UUID || Objects.equals(lower, upper);
  }

  /** What a manifest records under a mode that has counts. */
  public ColumnMetrics toMetrics(MetricsMode mode, @Nullable Long sizeInBytes) {
    MetricsMode safe = hasUnambiguousBounds() ? mode : MetricsMode.COUNTS;
    return new ColumnMetrics(
        sizeInBytes,
        valueCount,
        nullCount,
        type.isFloatingPoint() ? nanCount : null,
        lower == null ? null : safe.lowerBound(type, Values.toBinary(lower)),
        upper == null ? null : safe.upperBound(type, Values.toBinary(upper)));
  }

  private void widen(Object low, Object high) {
    if (lower == null || ORDER.compare(low, lower) < 0) {
      lower = low;
    }
    if (upper == null || ORDER.compare(high, upper) > 0) {
      upper = high;
    }
  }

  private void coverInts(int[] values, int[] rows, int from, int to) {
    int min = Integer.MAX_VALUE;
    int max = Integer.MIN_VALUE;
    for (int i = from; i < to; i++) {
      // A new extreme is rare, so this branch costs less than two dependent updates for each value.
      int value = values[rows[i]];
      if (value < min || value > max) {
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
    }
    if (type == Primitive.BOOLEAN) {
      widen(min != 0, max != 0);
    } else {
      widen(min, max);
    }
  }

  private void coverLongs(long[] values, int[] rows, int from, int to) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      min = Math.min(min, values[rows[i]]);
      max = Math.max(max, values[rows[i]]);
    }
    if (type instanceof DecimalType decimal) {
      widen(BigDecimal.valueOf(min, decimal.scale()), BigDecimal.valueOf(max, decimal.scale()));
    } else {
      widen(min, max);
    }
  }

  private void coverFloats(Column column, int[] rows, int from, int to) {
    int minRow = -1;
    int maxRow = -1;
    double min = Double.NaN;
    double max = Double.NaN;
    for (int i = from; i < to; i++) {
      double value =
          column instanceof IntColumn floats
              ? Float.intBitsToFloat(floats.values()[rows[i]])
              : Double.longBitsToDouble(((LongColumn) column).values()[rows[i]]);
      if (value > min && value < max) {
        continue;
      }
      if (Double.isNaN(value)) {
        nanCount++;
        continue;
      }
      if (minRow < 0 || Double.compare(value, min) < 0) {
        min = value;
        minRow = rows[i];
      }
      if (maxRow < 0 || Double.compare(value, max) > 0) {
        max = value;
        maxRow = rows[i];
      }
    }
    if (minRow >= 0) {
      widenToRows(column, minRow, maxRow);
    }
  }

  private void coverBytes(BytesColumn column, int[] rows, int from, int to) {
    boolean signed = type instanceof DecimalType;
    int minRow = rows[from];
    int maxRow = minRow;
    long minHead = orderedHead(column, minRow, signed);
    long maxHead = minHead;
    for (int i = from + 1; i < to; i++) {
      int row = rows[i];
      long head = orderedHead(column, row, signed);
      if (head <= minHead && compare(column, row, minRow, signed) < 0) {
        minRow = row;
        minHead = head;
      } else if (head >= maxHead && compare(column, row, maxRow, signed) > 0) {
        maxRow = row;
        maxHead = head;
      }
    }
    widenToRows(column, minRow, maxRow);
  }

  /** A number that orders as the value's first bytes do, which settles most comparisons. */
  private static long orderedHead(BytesColumn column, int row, boolean signed) {
    byte[] data = column.data();
    int start = column.start(row);
    int end = start + column.length(row);
    if (!signed) {
      return BytesColumn.head(data, start, end - start) + Long.MIN_VALUE;
    }
    // The more bytes a number needs, the farther it is from zero.
    start = BytesColumn.skipSignPadding(data, start, end);
    long rank = Math.min(end - start, Byte.MAX_VALUE) * (data[start] < 0 ? -1L : 1L);
    long head = BytesColumn.head(data, start, end - start);
    return (rank << (Long.SIZE - Byte.SIZE)) | (head >>> Byte.SIZE);
  }

  private static int compare(BytesColumn column, int left, int right, boolean signed) {
    byte[] data = column.data();
    return BytesColumn.compare(
        data,
        column.start(left),
        column.length(left),
        data,
        column.start(right),
        column.length(right),
        signed);
  }

  private void widenToRows(Column column, int minRow, int maxRow) {
    widen(
        Objects.requireNonNull(ColumnValues.get(column, type, minRow)),
        Objects.requireNonNull(ColumnValues.get(column, type, maxRow)));
  }
}
