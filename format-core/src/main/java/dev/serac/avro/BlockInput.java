package dev.serac.avro;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A cursor over one decompressed block. Most of a manifest is statistics that a plan skips, and the
 * library's decoder can skip only one value at a time.
 */
final class BlockInput {

  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] data;
  private final int limit;
  private int position;
  private long items;

  BlockInput(byte[] data, int limit) {
    this.data = data;
    this.limit = limit;
  }

  byte[] data() {
    return data;
  }

  /** A measure of the memory that the values read so far take: their bytes, and a word an item. */
  long weight() {
    return position + items * Long.BYTES;
  }

  boolean isEnd() {
    return position == limit;
  }

  /** Passes some bytes, and returns their offset in {@link #data}. */
  int take(long length) {
    int start = position;
    if (length < 0 || length > limit - start) {
      throw overrun(length);
    }
    position = start + (int) length;
    return start;
  }

  boolean readBoolean() {
    return data[take(1)] != 0;
  }

  float readFloat() {
    return Float.intBitsToFloat((int) INTS.get(data, take(Float.BYTES)));
  }

  double readDouble() {
    return Double.longBitsToDouble((long) LONGS.get(data, take(Double.BYTES)));
  }

  /** Reads a zigzag varint: an int, a long, a length or an index. */
  long readLong() {
    long bits = data[take(1)];
    if (bits < 0) {
      bits = finishVarint(bits & 0x7F);
    }
    return (bits >>> 1) ^ -(bits & 1);
  }

  private long finishVarint(long lowBits) {
    long bits = lowBits;
    for (int shift = 7; shift < Long.SIZE; shift += 7) {
      byte next = data[take(1)];
      bits |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return bits;
      }
    }
    throw SeracException.corrupt("a number has more than ten bytes");
  }

  int readInt() {
    return Math.toIntExact(readLong());
  }

  /** Reads which of a union's branches follows. */
  int readIndex(int branches) {
    long index = readLong();
    if (index < 0 || index >= branches) {
      throw SeracException.corrupt("a union has no branch %d", index);
    }
    return (int) index;
  }

  /** The number of items in the next run of an array or map, or zero at its end. */
  int readItemCount() {
    long count = readLong();
    if (count < 0) {
      // A negative count is followed by the run's length in bytes.
      readLong();
      count = -count;
    }
    if (count < 0 || count > Integer.MAX_VALUE) {
      throw overrun(count);
    }
    // Items such as nulls take no bytes, so there may be more than the block is long.
    items += count;
    Limit.VALUES.check(items - limit);
    return (int) count;
  }

  void skipBytes() {
    take(readLong());
  }

  /** Skips varints eight bytes at a time, by counting the bytes that end one. */
  void skipVarints(long count) {
    long left = count;
    int at = position;
    for (; left > 0 && at <= limit - Long.BYTES; at += Long.BYTES) {
      long ends = ~(long) LONGS.get(data, at) & HIGH_BITS;
      if (Long.bitCount(ends) >= left) {
        for (; left > 1; left--) {
          ends &= ends - 1;
        }
        position = at + Long.numberOfTrailingZeros(ends) / Byte.SIZE + 1;
        return;
      }
      left -= Long.bitCount(ends);
    }
    position = at;
    while (left > 0) {
      left -= data[take(1)] >= 0 ? 1 : 0;
    }
  }

  /** Skips pairs of a varint and a byte string, such as a manifest's bounds. */
  void skipKeyedBytes(int count) {
    int at = position;
    for (int i = 0; i < count; i++) {
      // Nearly always, the key and a positive length take one byte each.
      if (at < limit - 1 && (data[at] & 0x80) == 0 && (data[at + 1] & 0x81) == 0) {
        at += 2 + (data[at + 1] >> 1);
      } else {
        take(at - position);
        readLong();
        skipBytes();
        at = position;
      }
    }
    take(at - position);
  }

  private static SeracException overrun(long length) {
    return SeracException.corrupt("a value of length %d overruns its block", length);
  }
}
