package dev.serac.data.sort;

import dev.serac.vector.BytesColumn;
import dev.serac.vector.Rows;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.QuickSort;

/** A byte string for each row, whose unsigned order is that of the rows. */
final class RowKeys implements Serializable {
  private final byte[] data;
  private final int[] ends;

  RowKeys(byte[] data, int[] ends) {
    this.data = data;
    this.ends = ends;
  }

  int size() {
    return ends.length;
  }

  int start(int row) {
    return row == 0 ? 0 : ends[row - 1];
  }

  int compare(int row, RowKeys other, int otherRow) {
    return Arrays.compareUnsigned(
        data, start(row), ends[row], other.data, other.start(otherRow), other.ends[otherRow]);
  }

  /** The rows in the order of their keys. */
  int[] sortedRows() {
    int[] rows = Rows.range(0, size());
    // The first eight bytes move with the rows and settle most comparisons without a cache miss.
    long[] heads = new long[size()];
    Arrays.setAll(heads, row -> BytesColumn.head(data, start(row), ends[row] - start(row)));
    IndexedSortable sortable =
        new IndexedSortable() {
          @Override
          public int compare(int left, int right) {
            return heads[left] == heads[right]
                ? RowKeys.this.compare(rows[left], RowKeys.this, rows[right])
                : Long.compareUnsigned(heads[left], heads[right]);
          }

          @Override
          public void swap(int left, int right) {
            int row = rows[left];
            long head = heads[left];
            rows[left] = rows[right];
            heads[left] = heads[right];
            rows[right] = row;
            heads[right] = head;
          }
        };
    new QuickSort().sort(sortable, 0, rows.length);
    return rows;
  }

  /** The keys that cut these into {@code parts} runs of equal length, in order. */
  RowKeys quantiles(int parts) {
    int[] sorted = sortedRows();
    int[] cutEnds = new int[size() == 0 ? 0 : parts - 1];
    ByteArrayOutputStream cuts = new ByteArrayOutputStream();
    for (int i = 0; i < cutEnds.length; i++) {
      int row = sorted[(int) ((i + 1L) * size() / parts)];
      cuts.write(data, start(row), ends[row] - start(row));
      cutEnds[i] = cuts.size();
    }
    return new RowKeys(cuts.toByteArray(), cutEnds);
  }

  /** How many of these ordered keys are below a row's, or with {@code orEqual} not above it. */
  int countBelow(RowKeys keys, int row, boolean orEqual) {
    int low = 0;
    int high = size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(middle, keys, row) < (orEqual ? 1 : 0)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
