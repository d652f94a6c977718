package dev.serac.data.sort;

import dev.serac.vector.BytesColumn;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * A byte string for each row, whose unsigned order is that of the rows. No key is a prefix of a
 * longer one.
 */
final class RowKeys implements Serializable {
  private final byte[] data;
  private final int[] ends;

  /** The first eight bytes of each key, which settle most comparisons. */
  private final long[] heads;

  /** Sorted places {@code from..to}, whose keys agree in their first {@code depth} bytes. */
  private record Tie(int from, int to, int depth) {}

  RowKeys(byte[] data, int[] ends) {
    this.data = data;
    this.ends = ends;
    this.heads = new long[ends.length];
    for (int row = 0; row < heads.length; row++) {
      heads[row] = word(row, 0);
    }
  }

  int size() {
    return ends.length;
  }

  private int start(int row) {
    return row == 0 ? 0 : ends[row - 1];
  }

  private long word(int row, int depth) {
    int start = start(row) + depth;
    return BytesColumn.head(data, start, ends[row] - start);
  }

  private int compare(int row, RowKeys other, int otherRow) {
    return heads[row] != other.heads[otherRow]
        ? Long.compareUnsigned(heads[row], other.heads[otherRow])
        : Arrays.compareUnsigned(
            data, start(row), ends[row], other.data, other.start(otherRow), other.ends[otherRow]);
  }

  /**
   * The rows in the order of their keys. Four bytes of a key and its row make a long, which sorts
   * without a comparator; rows that tie are then sorted by their next four bytes.
   */
  int[] sortedRows() {
    long[] entries = new long[size()];
    Arrays.setAll(entries, row -> row);
    Deque<Tie> ties = new ArrayDeque<>();
    for (Tie tie = new Tie(0, size(), 0); tie != null; tie = ties.poll()) {
      for (int i = tie.from(); i < tie.to(); i++) {
        int row = (int) entries[i];
        entries[i] = ((word(row, tie.depth()) ^ Long.MIN_VALUE) & 0xFFFFFFFF00000000L) | row;
      }
      Arrays.sort(entries, tie.from(), tie.to());
      findTies(entries, tie, ties);
    }
    return Arrays.stream(entries).mapToInt(entry -> (int) entry).toArray();
  }

  private void findTies(long[] entries, Tie sorted, Deque<Tie> ties) {
    int depth = sorted.depth() + Integer.BYTES;
    for (int from = sorted.from(), to = from; from < sorted.to(); from = to) {
      while (to < sorted.to() && entries[to] >> Integer.SIZE == entries[from] >> Integer.SIZE) {
        to++;
      }
      int row = (int) entries[from];
      if (to - from > 1 && start(row) + depth < ends[row]) {
        ties.push(new Tie(from, to, depth));
      }
    }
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

  /** How many of these ordered keys are below a row's. */
  int countBelow(RowKeys keys, int row) {
    return search(0, keys, row, 0);
  }

  /** How many of these ordered keys equal a row's, given how many are below it. */
  int countEqual(RowKeys keys, int row, int below) {
    return below < size() && compare(below, keys, row) == 0
        ? search(below + 1, keys, row, 1) - below
        : 0;
  }

  /** The first key from {@code from} on whose comparison with a row's is at least {@code order}. */
  private int search(int from, RowKeys keys, int row, int order) {
    int low = from;
    int high = size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(middle, keys, row) < order) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
