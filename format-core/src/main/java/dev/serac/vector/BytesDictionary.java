package dev.serac.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers distinct byte strings from 0 in the order of their arrival. */
public final class BytesDictionary {
  private final BytesColumn values = new BytesColumn();
  private final LongColumn keys = new LongColumn();
  private int[] slots = new int[64];

  /** The dictionary of the last column in dictionary form, and our id plus one for its entries. */
  private @Nullable BytesColumn source;

  private int[] sourceIds = new int[0];

  public int size() {
    return values.size();
  }

  /** The values, by id. */
  public BytesColumn values() {
    return values;
  }

  /** Puts the ids of {@code rows[from..to)}, none of them null, into {@code ids} at an offset. */
  public void idsOf(BytesColumn column, int[] rows, int from, int to, int[] ids, int offset) {
    BytesColumn dictionary = column.dictionary();
    if (dictionary != null) {
      translate(dictionary, column.ids(), rows, from, to, ids, offset);
      return;
    }
    byte[] data = column.data();
    int[] starts = column.starts();
    int[] lengths = column.lengths();
    for (int i = from; i < to; i++) {
      ids[offset + i - from] = idOf(data, starts[rows[i]], lengths[rows[i]]);
    }
  }

  public long retainedBytes() {
    return values.retainedBytes()
        + keys.retainedBytes()
        + ((long) slots.length + sourceIds.length) * Integer.BYTES;
  }

  /** Hashes each entry of another dictionary only once. */
  @SuppressWarnings("ReferenceEquality") // A dictionary never changes, so identity is enough.
  private void translate(
      BytesColumn dictionary, int[] entries, int[] rows, int from, int to, int[] ids, int offset) {
    if (dictionary != source) {
      source = dictionary;
      sourceIds = new int[dictionary.size()];
    }
    for (int i = from; i < to; i++) {
      int entry = entries[rows[i]];
      if (sourceIds[entry] == 0) {
        sourceIds[entry] =
            idOf(dictionary.data(), dictionary.start(entry), dictionary.length(entry)) + 1;
      }
      ids[offset + i - from] = sourceIds[entry] - 1;
    }
  }

  private int idOf(byte[] data, int start, int length) {
    long key = key(data, start, length);
    int slot = LongDictionary.firstSlot(key, slots);
    for (int id; (id = slots[slot] - 1) >= 0; slot = (slot + 1) & (slots.length - 1)) {
      if (keys.values()[id] == key && (length < Long.BYTES || holds(id, data, start, length))) {
        return id;
      }
    }
    return add(key, slot, data, start, length);
  }

  private boolean holds(int id, byte[] data, int start, int length) {
    int own = values.starts()[id];
    return Arrays.equals(
        values.data(), own, own + values.lengths()[id], data, start, start + length);
  }

  private int add(long key, int slot, byte[] data, int start, int length) {
    values.append(data, start, length);
    keys.append(key);
    slots[slot] = size();
    slots = LongDictionary.withRoom(slots, keys);
    return size() - 1;
  }

  /** A short value and its length, which identify it; for a longer one, a negative hash. */
  private static long key(byte[] data, int start, int length) {
    if (length < Long.BYTES) {
      return Long.reverseBytes(BytesColumn.head(data, start, length)) | (long) length << 56;
    }
    long hash = length;
    int last = start + length - Long.BYTES;
    for (int at = start; at < last; at += Long.BYTES) {
      hash = mix(hash, BytesColumn.head(data, at, Long.BYTES));
    }
    return mix(hash, BytesColumn.head(data, last, Long.BYTES)) | Long.MIN_VALUE;
  }

  private static long mix(long hash, long word) {
    long product = (hash ^ word) * LongDictionary.GOLDEN_RATIO;
    return product ^ (product >>> 32);
  }
}
