package dev.serac.filter;

import dev.serac.partition.Transform;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;

/**
 * What is known of one field, under one transform, in each of several containers. A null bound or a
 * false flag claims nothing.
 *
 * @param lower at or below each value that is neither null nor NaN, in the transform's result type
 * @param upper at or above each such value
 * @param noValues where every row is null or NaN
 */
public record Bounds(
    Transform transform,
    Column lower,
    Column upper,
    boolean[] noNulls,
    boolean[] noNaNs,
    boolean[] noValues) {

  /** Bounds for containers that each hold one value, such as files in their partitions. */
  public static Bounds ofValues(Transform transform, Type resultType, Column values) {
    int size = values.size();
    Bounds bounds =
        new Bounds(
            transform, values, values, new boolean[size], new boolean[size], new boolean[size]);
    for (int i = 0; i < size; i++) {
      bounds.noNulls[i] = !values.isNull(i);
      bounds.noNaNs[i] = !isNaN(resultType, values, i);
      bounds.noValues[i] = !(bounds.noNulls[i] && bounds.noNaNs[i]);
    }
    return bounds;
  }

  public long retainedBytes() {
    return lower.retainedBytes() + upper.retainedBytes() + 3L * noNulls.length;
  }

  static boolean isNaN(Type type, Column column, int row) {
    if (!type.isFloatingPoint() || column.isNull(row)) {
      return false;
    }
    return type == Primitive.FLOAT
        ? Float.isNaN(Float.intBitsToFloat(((IntColumn) column).values()[row]))
        : Double.isNaN(Double.longBitsToDouble(((LongColumn) column).values()[row]));
  }
}
