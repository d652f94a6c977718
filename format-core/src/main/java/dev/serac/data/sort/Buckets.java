package dev.serac.data.sort;

import java.io.Serializable;

/**
 * The ranges of keys that a group's rows are sorted in.
 *
 * @param cuts the highest key of each bucket but the last
 * @param perTask how many adjacent buckets go to each task, from {@code firstTask} on
 */
record Buckets(Ordering ordering, RowKeys cuts, int firstTask, int perTask)
    implements Serializable {
  /** Each row's bucket. A key common enough to end several buckets is dealt out among them. */
  int[] of(RowKeys keys) {
    int[] buckets = new int[keys.size()];
    for (int row = 0; row < buckets.length; row++) {
      int first = cuts.countBelow(keys, row);
      int equal = cuts.countEqual(keys, row, first);
      buckets[row] = equal > 1 ? first + row % (equal + 1) : first;
    }
    return buckets;
  }

  int taskOf(int bucket) {
    return firstTask + bucket / perTask;
  }
}
