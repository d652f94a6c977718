package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import java.util.Arrays;

/** Decodes the hybrid of repeated and bit-packed runs that holds levels and dictionary ids. */
final class RleDecoder {
  private final Page page;
  private final int width;
  private int leftInRun;
  private boolean packed;
  private int repeated;

  /** Where the next packed value starts, in bits. */
  private long bit;

  RleDecoder(Page page, int width) {
    if (width > Integer.SIZE) {
      throw SeracException.corrupt("a page has values of %d bits", width);
    }
    this.page = page;
    this.width = width;
  }

  /** The bits that a level of at most {@code max} takes. */
  static int widthOf(int max) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(max);
  }

  /** Passes over the next {@code count} values if one run says that they all equal a value. */
  boolean skipIfAll(int value, int count) {
    if (count > 0 && leftInRun == 0) {
      startRun();
    }
    boolean all = count == 0 || (!packed && repeated == value && leftInRun >= count);
    leftInRun -= all ? count : 0;
    return all;
  }

  void read(int[] target, int offset, int count) {
    for (int done = 0; done < count; ) {
      int length = takeFromRun(count - done);
      if (packed) {
        unpack(target, offset + done, length);
      } else {
        Arrays.fill(target, offset + done, offset + done + length, repeated);
      }
      done += length;
    }
  }

  /** Reads until the target is full or the page ends, and returns the number of values. */
  int readAtMost(int[] target) {
    int done = 0;
    while (done < target.length && page.remaining() > 0) {
      startRun();
      int length = Math.min(leftInRun, target.length - done);
      read(target, done, length);
      done += length;
    }
    return done;
  }

  void skip(int count) {
    for (int done = 0; done < count; ) {
      int length = takeFromRun(count - done);
      bit += (long) length * width;
      done += length;
    }
  }

  private int takeFromRun(int wanted) {
    while (leftInRun == 0) {
      startRun();
    }
    int length = Math.min(wanted, leftInRun);
    leftInRun -= length;
    return length;
  }

  private void startRun() {
    int header = page.readVarInt();
    long length = Integer.toUnsignedLong(header) >>> 1;
    packed = (header & 1) != 0;
    if (packed) {
      // Some writers leave out the padding of the last run.
      int bytes = (int) Math.min(length * width, page.remaining());
      bit = (long) page.take(bytes) * Byte.SIZE;
      length = width == 0 ? length * Byte.SIZE : (long) bytes * Byte.SIZE / width;
    } else {
      repeated = 0;
      for (int shift = 0; shift < width; shift += Byte.SIZE) {
        repeated |= page.readByte() << shift;
      }
    }
    leftInRun = (int) Math.min(length, Integer.MAX_VALUE);
  }

  /**
   * Unpacks from any bit straight into the target. Eight values end at a byte's edge, so narrow
   * ones come four to a word. The library's unpackers cannot start or stop within a group.
   */
  private void unpack(int[] target, int offset, int count) {
    int end = offset + count;
    int next = offset;
    while (next < end && (bit & 7) != 0) {
      target[next++] = unpackOne();
    }
    if (width <= Short.SIZE) {
      int groups = (end - next) / Byte.SIZE;
      unpackGroups(page.data(), (int) (bit >>> 3), width, target, next, groups);
      next += groups * Byte.SIZE;
      bit += (long) groups * Byte.SIZE * width;
    }
    while (next < end) {
      target[next++] = unpackOne();
    }
  }

  private int unpackOne() {
    long word = Page.longAt(page.data(), (int) (bit >>> 3)) >>> (bit & 7);
    bit += width;
    return (int) (word & ((1L << width) - 1));
  }

  private static void unpackGroups(
      byte[] data, int start, int width, int[] target, int offset, int groups) {
    int mask = (1 << width) - 1;
    int at = start;
    for (int i = offset; i < offset + groups * Byte.SIZE; i += Byte.SIZE) {
      long low = Page.longAt(data, at);
      long high = Page.longAt(data, at + (width >>> 1)) >>> ((width & 1) << 2);
      at += width;
      target[i] = (int) low & mask;
      target[i + 1] = (int) (low >>>= width) & mask;
      target[i + 2] = (int) (low >>>= width) & mask;
      target[i + 3] = (int) (low >>> width) & mask;
      target[i + 4] = (int) high & mask;
      target[i + 5] = (int) (high >>>= width) & mask;
      target[i + 6] = (int) (high >>>= width) & mask;
      target[i + 7] = (int) (high >>> width) & mask;
    }
  }
}
