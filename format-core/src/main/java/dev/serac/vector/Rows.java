package dev.serac.vector;

import java.util.Arrays;

/** Selections of a column's rows, as arrays of their indexes. */
public final class Rows {
  private Rows() {}

  public static int[] range(int from, int to) {
    int[] rows = new int[to - from];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = from + i;
    }
    return rows;
  }

  /** Those of the rows that are not null. The result may be {@code rows} itself. */
  public static int[] withoutNulls(Column column, int[] rows) {
    if (!column.mayHaveNulls()) {
      return rows;
    }
    boolean[] nulls = column.nulls();
    int[] present = new int[rows.length];
    int count = 0;
    for (int row : rows) {
      present[count] = row;
      count += nulls[row] ? 0 : 1;
    }
    return Arrays.copyOf(present, count);
  }
}
