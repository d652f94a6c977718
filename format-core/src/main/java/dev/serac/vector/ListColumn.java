package dev.serac.vector;

import java.util.Arrays;

/**
 * Lists, and maps as lists of key and value structs. Each row is a slice of the elements, which may
 * also hold rows that no slice covers.
 */
public final class ListColumn extends Column {
  private final Column elements;
  private int[] starts = new int[0];
  private int[] lengths = new int[0];

  public ListColumn(Column elements) {
    this.elements = elements;
  }

  public Column elements() {
    return elements;
  }

  public int[] starts() {
    return starts;
  }

  public int[] lengths() {
    return lengths;
  }

  /** Adds a row made of the last {@code length} elements appended. */
  public void appendLast(int length) {
    int row = addRow();
    starts[row] = elements.size() - length;
    lengths[row] = length;
  }

  @Override
  public void clear() {
    super.clear();
    elements.clear();
  }

  @Override
  public void trim() {
    super.trim();
    elements.trim();
  }

  @Override
  void grow(int newCapacity) {
    starts = Arrays.copyOf(starts, newCapacity);
    lengths = Arrays.copyOf(lengths, newCapacity);
  }

  @Override
  void copyValues(Column source, int[] rows, int from, int to, int start) {
    ListColumn lists = (ListColumn) source;
    int total = 0;
    for (int i = from; i < to; i++) {
      int row = start + i - from;
      starts[row] = elements.size() + total;
      lengths[row] = lists.isNull(rows[i]) ? 0 : lists.lengths[rows[i]];
      total += lengths[row];
    }
    int[] elementRows = new int[total];
    int next = 0;
    for (int i = from; i < to; i++) {
      for (int element = 0; element < lengths[start + i - from]; element++) {
        elementRows[next++] = lists.starts[rows[i]] + element;
      }
    }
    elements.append(lists.elements, elementRows, 0, total);
  }

  @Override
  void retainValues(int[] rows, int count) {
    gather(starts, rows, 0, count, starts, 0);
    gather(lengths, rows, 0, count, lengths, 0);
  }

  @Override
  long valueBytes() {
    return 2L * starts.length * Integer.BYTES + elements.retainedBytes();
  }
}
