package dev.serac.orc;

import dev.serac.vector.Column;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;

/** Copies the rows of one of orc-core's vectors into a column that is empty. */
interface VectorReader {
  void read(ColumnVector vector, int count);

  /** What to AND a row with for its index: a repeating vector holds only its first value. */
  static int indexMask(ColumnVector vector) {
    return vector.isRepeating ? 0 : -1;
  }

  /** Sizes a column and sets its nulls, before {@code values} fills it. */
  static VectorReader into(Column column, VectorReader values) {
    return (vector, count) -> {
      column.resize(count);
      if (!vector.noNulls) {
        boolean[] nulls = column.nulls();
        int mask = indexMask(vector);
        for (int row = 0; row < count; row++) {
          nulls[row] = vector.isNull[row & mask];
        }
      }
      values.read(vector, count);
    };
  }
}
