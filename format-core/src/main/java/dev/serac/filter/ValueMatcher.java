package dev.serac.filter;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.util.Arrays;

/** A value set with its cuts in a column's own form, so that testing a row creates no object. */
abstract class ValueMatcher {
  private final ValueSet values;

  private ValueMatcher(ValueSet values) {
    this.values = values;
  }

  static ValueMatcher of(ValueSet values) {
    return Column.empty(values.type()) instanceof BytesColumn
        ? new OfBytes(values)
        : new OfNumbers(values);
  }

  final ValueSet values() {
    return values;
  }

  /** The number of cuts at or below a row's value, which is not null. */
  abstract int rank(Column column, int row);

  /** Narrows {@code rows} in place to those that match, and returns their number. */
  int select(Column column, boolean matchesNull, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += (column.isNull(row) ? matchesNull : values.isInside(rank(column, row))) ? 1 : 0;
    }
    return kept;
  }

  private static final class OfNumbers extends ValueMatcher {
    private final Type.Kind kind;
    private final long[] cuts;

    OfNumbers(ValueSet values) {
      super(values);
      kind = values.type().kind();
      cuts = values.cuts().stream().mapToLong(cut -> key(ColumnValues.bits(cut))).toArray();
    }

    @Override
    int rank(Column column, int row) {
      long bits =
          column instanceof IntColumn ints
              ? ints.values()[row]
              : ((LongColumn) column).values()[row];
      int found = Arrays.binarySearch(cuts, key(bits));
      return found >= 0 ? found + 1 : -found - 1;
    }

    /** A number that orders as SQL orders the value. */
    private long key(long bits) {
      if (kind != Type.Kind.FLOAT && kind != Type.Kind.DOUBLE) {
        return bits;
      }
      double value =
          kind == Type.Kind.FLOAT
              ? Float.intBitsToFloat((int) bits)
              : Double.longBitsToDouble(bits);
      long canonical = Double.doubleToLongBits(value + 0.0);
      return canonical < 0 ? canonical ^ Long.MAX_VALUE : canonical;
    }
  }

  private static final class OfBytes extends ValueMatcher {
    private final boolean signed;
    private final byte[][] cuts;

    OfBytes(ValueSet values) {
      super(values);
      signed = values.type() instanceof DecimalType;
      cuts =
          values.cuts().stream().map(cut -> Values.toBinary(cut).toArray()).toArray(byte[][]::new);
    }

    @Override
    int rank(Column column, int row) {
      BytesColumn bytes = (BytesColumn) column;
      byte[] data = bytes.data();
      int start = bytes.start(row);
      int length = bytes.length(row);
      int low = 0;
      int high = cuts.length;
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (BytesColumn.compare(cuts[middle], 0, cuts[middle].length, data, start, length, signed)
            <= 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }
  }
}
