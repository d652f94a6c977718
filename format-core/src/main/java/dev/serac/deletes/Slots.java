package dev.serac.deletes;

import dev.serac.error.Limit;
import java.util.function.LongToIntFunction;

/** An open-addressing table of non-zero longs, probed linearly and at most two thirds full. */
final class Slots {
  /** The expected size comes from a manifest, so no more than this is taken on trust. */
  private static final int MAX_PRESIZED = Math.min(1 << 23, Limit.VALUES.max());

  private final LongToIntFunction hashOfEntry;
  private long[] entries;
  private int size;

  Slots(long expectedSize, LongToIntFunction hashOfEntry) {
    this.hashOfEntry = hashOfEntry;
    int expected = (int) Math.max(4, Math.min(expectedSize, MAX_PRESIZED));
    entries = new long[Integer.highestOneBit(expected * 3)];
  }

  /** The table, whose length is a power of two. Zero is a free slot. */
  long[] entries() {
    return entries;
  }

  int size() {
    return size;
  }

  /** Fills the free slot at which a probe ended. */
  void put(int slot, long entry) {
    entries[slot] = entry;
    if (++size > capacity()) {
      long[] old = entries;
      entries = new long[Math.multiplyExact(old.length, 2)];
      int mask = entries.length - 1;
      for (long moved : old) {
        if (moved != 0) {
          int free = hashOfEntry.applyAsInt(moved) & mask;
          while (entries[free] != 0) {
            free = (free + 1) & mask;
          }
          entries[free] = moved;
        }
      }
    }
  }

  private int capacity() {
    return entries.length / 3 * 2;
  }

  /** What the next table takes, beside this one, if some more entries need it. */
  long bytesToGrow(int more) {
    return size + more > capacity() ? 2 * retainedBytes() : 0;
  }

  long retainedBytes() {
    return (long) entries.length * Long.BYTES;
  }

  static int hash(long value) {
    long mixed = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
    return (int) (mixed >>> 32);
  }
}
