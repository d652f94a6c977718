package dev.serac.vector;

import java.util.List;

/**
 * Structs, and variants as their metadata and value. Each child has a row for each row of the
 * struct, and is null wherever the struct is.
 */
public final class StructColumn extends Column {
  private final List<Column> children;

  public StructColumn(List<Column> children) {
    this.children = List.copyOf(children);
  }

  public List<Column> children() {
    return children;
  }

  public Column child(int index) {
    return children.get(index);
  }

  /** These rows as a batch, which shares their values. */
  public Batch asBatch() {
    return new Batch(size(), children);
  }

  /** Adds a row whose fields the caller appends to the children. */
  public void appendPresent() {
    addRow();
  }

  @Override
  public void appendNull() {
    super.appendNull();
    children.forEach(Column::appendNull);
  }

  @Override
  public void clear() {
    super.clear();
    children.forEach(Column::clear);
  }

  @Override
  public void trim() {
    super.trim();
    children.forEach(Column::trim);
  }

  @Override
  void grow(int newCapacity) {}

  @Override
  void copyValues(Column source, int[] rows, int from, int to, int start) {
    for (int i = 0; i < children.size(); i++) {
      child(i).append(((StructColumn) source).child(i), rows, from, to);
    }
  }

  @Override
  void retainValues(int[] rows, int count) {
    children.forEach(child -> child.retain(rows, count));
  }

  @Override
  long valueBytes() {
    return children.stream().mapToLong(Column::retainedBytes).sum();
  }
}
