package dev.serac.spark.columnar;

import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;

/** Booleans, ints, dates and floats. */
final class IntVector extends SparkVector {
  private int[] values = new int[0];

  IntVector(Type type) {
    super(type);
  }

  @Override
  void bindValues(Column column) {
    values = ((IntColumn) column).values();
  }

  @Override
  public boolean getBoolean(int row) {
    return values[row] != 0;
  }

  @Override
  public int getInt(int row) {
    return values[row];
  }

  @Override
  public float getFloat(int row) {
    return Float.intBitsToFloat(values[row]);
  }
}
