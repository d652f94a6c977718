package dev.serac.deletes;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.zip.CRC32;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** A set of row positions within one data file. Many threads may read it once it is built. */
public final class Positions implements Serializable {
  private static final int MAGIC = 0xD1D33964;

  /** The length, the magic number, the count of bitmaps and the checksum. */
  private static final int FRAME_BYTES = 3 * Integer.BYTES + Long.BYTES;

  /** The low halves of the positions, by their high half. */
  private final NavigableMap<Integer, RoaringBitmap> bitmaps = new TreeMap<>();

  public static Positions of(long... positions) {
    Positions set = new Positions();
    Arrays.stream(positions).forEach(set::add);
    return set;
  }

  public void add(long position) {
    if (position < 0) {
      throw SeracException.corrupt("row position %d is negative", position);
    }
    bitmap(high(position)).add((int) position);
  }

  public void addAll(Positions other) {
    other.bitmaps.forEach((high, lows) -> bitmap(high).or(lows));
  }

  private RoaringBitmap bitmap(int high) {
    return bitmaps.computeIfAbsent(high, absent -> new RoaringBitmap());
  }

  public long count() {
    return bitmaps.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
  }

  public long retainedBytes() {
    return bitmaps.values().stream().mapToLong(RoaringBitmap::getLongSizeInBytes).sum();
  }

  /** Visits the positions from {@code first} to {@code last} inclusive, in order. */
  public void forEach(long first, long last, LongConsumer visitor) {
    for (Map.Entry<Integer, RoaringBitmap> entry :
        bitmaps.subMap(high(first), true, high(last), true).entrySet()) {
      long base = (long) entry.getKey() << Integer.SIZE;
      PeekableIntIterator lows = entry.getValue().getIntIterator();
      lows.advanceIfNeeded((int) Math.max(0, first - base));
      while (lows.hasNext()) {
        long position = base + Integer.toUnsignedLong(lows.next());
        if (position > last) {
          return;
        }
        visitor.accept(position);
      }
    }
  }

  /**
   * Sets the flag of each row whose position, one of {@code size} ascending ones, is in this set.
   */
  public void mark(long[] positions, int size, boolean[] flags) {
    long first = positions[0];
    long last = positions[size - 1];
    if (last - first == size - 1) {
      forEach(first, last, position -> flags[(int) (position - first)] = true);
      return;
    }
    forEach(
        first,
        last,
        position -> {
          int row = Arrays.binarySearch(positions, 0, size, position);
          if (row >= 0) {
            flags[row] = true;
          }
        });
  }

  /** Encodes this set as a {@code deletion-vector-v1} blob, compacting it first. */
  public byte[] toBlob() {
    int size = FRAME_BYTES;
    for (RoaringBitmap lows : bitmaps.values()) {
      lows.runOptimize();
      size = Math.addExact(size, Integer.BYTES + lows.serializedSizeInBytes());
    }
    ByteBuffer blob = ByteBuffer.allocate(size).putInt(size - 2 * Integer.BYTES).putInt(MAGIC);
    blob.order(ByteOrder.LITTLE_ENDIAN).putLong(bitmaps.size());
    bitmaps.forEach((high, lows) -> lows.serialize(blob.putInt(high)));
    return blob.order(ByteOrder.BIG_ENDIAN).putInt(checksum(blob.array())).array();
  }

  /** Decodes a {@code deletion-vector-v1} blob. */
  public static Positions fromBlob(byte[] bytes) {
    ByteBuffer blob = ByteBuffer.wrap(bytes);
    if (bytes.length < FRAME_BYTES
        || blob.getInt() != bytes.length - 2 * Integer.BYTES
        || blob.getInt() != MAGIC) {
      throw SeracException.corrupt("there is no deletion vector of %d bytes", bytes.length);
    }
    if (blob.getInt(bytes.length - Integer.BYTES) != checksum(bytes)) {
      throw SeracException.corrupt("a deletion vector's checksum is wrong");
    }
    Positions set = new Positions();
    blob.limit(bytes.length - Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    try {
      long count = blob.getLong();
      Limit.ITEMS.check(count);
      for (long left = count; left > 0; left--) {
        RoaringBitmap lows = set.bitmap(blob.getInt());
        lows.deserialize(blob);
        blob.position(blob.position() + lows.serializedSizeInBytes());
      }
    } catch (IOException e) {
      throw SeracException.corrupt("a deletion vector is malformed: %s", e).causedBy(e);
    }
    return set;
  }

  private static int checksum(byte[] blob) {
    CRC32 checksum = new CRC32();
    checksum.update(blob, Integer.BYTES, blob.length - 2 * Integer.BYTES);
    return (int) checksum.getValue();
  }

  private static int high(long position) {
    return (int) (position >>> Integer.SIZE);
  }
}
