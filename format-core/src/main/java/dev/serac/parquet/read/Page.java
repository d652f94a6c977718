package dev.serac.parquet.read;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A cursor in uncompressed bytes, which also decodes the plain encoding. */
final class Page {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] data = new byte[0];
  private int position;
  private int end;

  static int intAt(byte[] data, int offset) {
    return (int) INTS.get(data, offset);
  }

  static long longAt(byte[] data, int offset) {
    return (long) LONGS.get(data, offset);
  }

  static void putInt(byte[] data, int offset, int value) {
    INTS.set(data, offset, value);
  }

  static void putLong(byte[] data, int offset, long value) {
    LONGS.set(data, offset, value);
  }

  /** Leaves room to load a whole word at the last byte, and for a slightly longer next page. */
  static int withSlack(int size) {
    return Math.addExact(size, Long.BYTES + Math.min(size / 8, 1 << 20));
  }

  /** Starts over with {@code size} bytes, which the caller writes into the returned array. */
  byte[] reset(int size) {
    if (data.length - Long.BYTES < size) {
      Limit.BLOCK_BYTES.check(size);
      data = new byte[withSlack(size)];
    }
    position = 0;
    end = size;
    return data;
  }

  byte[] data() {
    return data;
  }

  int remaining() {
    return end - position;
  }

  /** Passes over some bytes, and returns their offset in {@link #data}. */
  int take(long length) {
    if (length < 0 || length > remaining()) {
      throw endsEarly();
    }
    int start = position;
    position += (int) length;
    return start;
  }

  /** Passes over some bytes, and returns a cursor in them. */
  Page split(long length) {
    Page part = new Page();
    part.data = data;
    part.position = take(length);
    part.end = position;
    return part;
  }

  /** A second cursor in the remaining bytes. */
  Page copy() {
    Page copy = split(remaining());
    position = copy.position;
    return copy;
  }

  /** The remaining bytes, which stay ahead of the cursor. */
  ByteBuffer view() {
    return ByteBuffer.wrap(data, position, remaining()).order(ByteOrder.LITTLE_ENDIAN);
  }

  int readByte() {
    return data[take(1)] & 0xFF;
  }

  int readInt() {
    return intAt(data, take(Integer.BYTES));
  }

  int readVarInt() {
    int value = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      int next = readByte();
      value |= (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw SeracException.corrupt("a page has a malformed count");
  }

  /** Appends values of {@code width} bytes each or, if that is negative, with their lengths. */
  void readPlain(int width, int count, Column target) {
    // The check comes before the column grows, since a dictionary's count is the file's claim.
    if (count < 0 || (long) count * (width < 0 ? Integer.BYTES : width) > remaining()) {
      throw endsEarly();
    }
    int start = target.size();
    target.resize(start + count);
    if (target instanceof BytesColumn bytes) {
      readBytes(width, bytes, start, start + count);
      return;
    }
    if (target instanceof IntColumn ints) {
      view().asIntBuffer().get(ints.values(), start, count);
    } else {
      view().asLongBuffer().get(((LongColumn) target).values(), start, count);
    }
    position += count * width;
  }

  /** Copies all the values at once, with any lengths between them. */
  private void readBytes(int width, BytesColumn target, int from, int to) {
    int[] starts = target.starts();
    int[] lengths = target.lengths();
    int first = position;
    int shift = target.allocate(0) - first;
    int next = first;
    for (int row = from; row < to; row++) {
      int length = width;
      if (width < 0) {
        length = intAt(data, next);
        next += Integer.BYTES;
      }
      if (length < 0 || length > end - next) {
        throw endsEarly();
      }
      starts[row] = next + shift;
      lengths[row] = length;
      next += length;
    }
    int offset = target.allocate(next - first);
    System.arraycopy(data, first, target.data(), offset, next - first);
    position = next;
  }

  void skipPlain(int width, int count) {
    if (width >= 0) {
      take((long) width * count);
    }
    for (int i = 0; width < 0 && i < count; i++) {
      take(readInt());
    }
  }

  private static SeracException endsEarly() {
    return SeracException.corrupt("a page ends before its last value");
  }
}
