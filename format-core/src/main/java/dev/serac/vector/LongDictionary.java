package dev.serac.vector;

/** Numbers distinct longs from 0 in the order of their arrival, in an open-addressing table. */
public final class LongDictionary {
  static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final LongColumn values = new LongColumn();

  /** Each slot holds an id plus one, or 0 if it is free. */
  private int[] slots = new int[64];

  public int size() {
    return values.size();
  }

  /** The values, by id. */
  public LongColumn values() {
    return values;
  }

  /** Puts the ids of the first {@code count} values into {@code ids}. */
  public void idsOf(long[] source, int count, int[] ids) {
    for (int i = 0; i < count; i++) {
      ids[i] = idOf(source[i]);
    }
  }

  /** A value's id, which is {@link #size} if it is new. */
  public int idOf(long value) {
    int slot = firstSlot(value, slots);
    for (int id; (id = slots[slot] - 1) >= 0; slot = (slot + 1) & (slots.length - 1)) {
      if (values.values()[id] == value) {
        return id;
      }
    }
    return add(value, slot);
  }

  public long retainedBytes() {
    return values.retainedBytes() + (long) slots.length * Integer.BYTES;
  }

  private int add(long value, int slot) {
    values.append(value);
    slots[slot] = size();
    slots = withRoom(slots, values);
    return size() - 1;
  }

  static int firstSlot(long key, int[] slots) {
    return (int) ((key * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(slots.length - 1L));
  }

  /** The same table, or a larger one if it is crowded: a collision costs a mispredicted branch. */
  static int[] withRoom(int[] slots, LongColumn keys) {
    int slotsPerKey = slots.length < 1 << 16 ? 8 : 2;
    if (keys.size() <= slots.length / slotsPerKey) {
      return slots;
    }
    int[] larger = new int[slots.length * 2];
    for (int id = 0; id < keys.size(); id++) {
      int slot = firstSlot(keys.values()[id], larger);
      while (larger[slot] != 0) {
        slot = (slot + 1) & (larger.length - 1);
      }
      larger[slot] = id + 1;
    }
    return larger;
  }
}
