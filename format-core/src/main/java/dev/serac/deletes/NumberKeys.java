package dev.serac.deletes;

import dev.serac.vector.Column;
import java.util.List;

/** Keys of one fixed-width column, each held in its own slot. */
final class NumberKeys implements KeySet {
  private final Slots slots;
  private boolean hasZero;
  private boolean hasNull;

  NumberKeys(long expectedSize) {
    slots = new Slots(expectedSize, Slots::hash);
  }

  @Override
  public void add(List<Column> parts, int rowCount) {
    Column column = parts.get(0);
    for (int row = 0; row < rowCount; row++) {
      if (column.isNull(row)) {
        hasNull = true;
      } else {
        add(column.number(row));
      }
    }
  }

  private void add(long key) {
    int slot = find(slots.entries(), key);
    if (key == 0) {
      hasZero = true;
    } else if (slots.entries()[slot] == 0) {
      slots.put(slot, key);
    }
  }

  @Override
  public void addAll(KeySet other) {
    NumberKeys numbers = (NumberKeys) other;
    hasZero |= numbers.hasZero;
    hasNull |= numbers.hasNull;
    for (long key : numbers.slots.entries()) {
      if (key != 0) {
        add(key);
      }
    }
  }

  @Override
  public void mark(List<Column> parts, int rowCount, boolean[] flags) {
    Column column = parts.get(0);
    long[] entries = slots.entries();
    for (int row = 0; row < rowCount; row++) {
      if (column.isNull(row)) {
        flags[row] |= hasNull;
      } else {
        long key = column.number(row);
        flags[row] |= key == 0 ? hasZero : entries[find(entries, key)] != 0;
      }
    }
  }

  /** The slot that holds a key, or the free one where it belongs. */
  private static int find(long[] entries, long key) {
    int mask = entries.length - 1;
    int slot = Slots.hash(key) & mask;
    while (entries[slot] != 0 && entries[slot] != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  @Override
  public long bytesToGrow(int keys) {
    return slots.bytesToGrow(keys);
  }

  @Override
  public int size() {
    return slots.size() + (hasZero ? 1 : 0) + (hasNull ? 1 : 0);
  }

  @Override
  public long retainedBytes() {
    return slots.retainedBytes();
  }
}
