package dev.serac.vector;

import java.util.Arrays;

/**
 * Lists, and maps as lists of key and value structs. Each row is a slice of the elements, which may
 * also hold rows that no slice covers.
 */
public final class ListColumn extends SliceColumn {
  private final Column elements;

  public ListColumn(Column elements) {
    this.elements = elements;
  }

  public Column elements() {
    return elements;
  }

  /** The rows of {@link #elements} that make up some of these rows, in order. */
  public int[] elementsOf(int[] rows) {
    int[] present = Rows.withoutNulls(this, rows);
    int total = 0;
    for (int row : present) {
      total = Math.addExact(total, lengths[row]);
    }
    int[] found = new int[total];
    int count = 0;
    for (int row : present) {
      for (int i = 0; i < lengths[row]; i++) {
        found[count++] = starts[row] + i;
      }
    }
    return found;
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
  void copyValues(Column source, int[] rows, int from, int to, int start) {
    ListColumn lists = (ListColumn) source;
    lists.copyLengths(rows, from, to, lengths, start);
    int total = layOut(start, elements.size());
    elements.append(lists.elements, lists.elementsOf(Arrays.copyOfRange(rows, from, to)), 0, total);
  }

  @Override
  long valueBytes() {
    return super.valueBytes() + elements.retainedBytes();
  }
}
