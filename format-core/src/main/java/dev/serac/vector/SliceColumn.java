package dev.serac.vector;

import java.util.Arrays;

/** A column in which each row is a slice of something longer: of bytes, or of elements. */
public abstract sealed class SliceColumn extends Column permits BytesColumn, ListColumn {
  int[] starts = new int[0];
  int[] lengths = new int[0];

  public final int[] starts() {
    return starts;
  }

  public final int[] lengths() {
    return lengths;
  }

  public int length(int row) {
    return lengths[row];
  }

  /** Puts the lengths of {@code rows[from..to)}, 0 for a null, into an array at an offset. */
  final void copyLengths(int[] rows, int from, int to, int[] target, int offset) {
    for (int i = from; i < to; i++) {
      target[offset + i - from] = isNull(rows[i]) ? 0 : length(rows[i]);
    }
  }

  /**
   * Lays the rows from {@code from} on, which have their lengths, end to end from {@code start}.
   * Returns their total length.
   */
  final int layOut(int from, int start) {
    int end = start;
    for (int row = from; row < size(); row++) {
      starts[row] = end;
      end = Math.addExact(end, lengths[row]);
    }
    return end - start;
  }

  @Override
  final void grow(int newCapacity) {
    starts = Arrays.copyOf(starts, newCapacity);
    lengths = Arrays.copyOf(lengths, newCapacity);
  }

  @Override
  void retainValues(int[] rows, int count) {
    gather(starts, rows, 0, count, starts, 0);
    gather(lengths, rows, 0, count, lengths, 0);
  }

  @Override
  long valueBytes() {
    return 2L * starts.length * Integer.BYTES;
  }
}
