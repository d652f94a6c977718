package dev.serac.parquet.read;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/**
 * Restates a page in the plain encoding, with booleans as ints, so that only plain and dictionary
 * values need loops for reading and skipping.
 */
final class RareEncodings {
  private static final int MAX_DELTA_BLOCK = 1 << 20;

  private final Type type;
  private final int width;
  private final Page plain = new Page();

  RareEncodings(Leaf leaf) {
    this.type = leaf.field().element().type;
    this.width = leaf.width();
  }

  /** The values of a page that has {@code entries} values and nulls. */
  Page toPlain(Page page, Encoding encoding, int entries) {
    if (page.remaining() == 0 || (encoding == Encoding.PLAIN && type != Type.BOOLEAN)) {
      return page;
    }
    boolean binary = type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY;
    if (type == Type.BOOLEAN && encoding == Encoding.PLAIN) {
      packedBooleans(page, (int) Math.min(entries, (long) page.remaining() * Byte.SIZE));
    } else if (type == Type.BOOLEAN && encoding == Encoding.RLE) {
      runsOfBooleans(page.split(page.readInt()), entries);
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && width > 0) {
      joinStreams(page);
    } else if (encoding == Encoding.DELTA_BINARY_PACKED
        && (type == Type.INT32 || type == Type.INT64)) {
      numbers(deltas(page, entries));
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && binary) {
      long[] lengths = deltas(page, entries);
      byteArrays(new long[lengths.length], lengths, page);
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY && binary) {
      byteArrays(deltas(page, entries), deltas(page, entries), page);
    } else {
      throw SeracException.corrupt("a page of %s values has the encoding %s", type, encoding);
    }
    return plain;
  }

  private byte[] allocate(long size) {
    Limit.BLOCK_BYTES.check(size);
    return plain.reset((int) size);
  }

  private void packedBooleans(Page page, int count) {
    byte[] target = allocate((long) count * width);
    int start = page.take(0);
    for (int i = 0; i < count; i++) {
      Page.putInt(target, i * width, (page.data()[start + (i >>> 3)] >>> (i & 7)) & 1);
    }
  }

  private void runsOfBooleans(Page page, int entries) {
    Limit.VALUES.check(entries);
    int[] values = new int[entries];
    int count = new RleDecoder(page, 1).readAtMost(values);
    allocate((long) count * width);
    plain.view().asIntBuffer().put(values, 0, count);
  }

  private void joinStreams(Page page) {
    int count = page.remaining() / width;
    byte[] target = allocate((long) count * width);
    for (int stream = 0; count > 0 && stream < width; stream++) {
      int start = page.take(count);
      for (int i = 0; i < count; i++) {
        target[i * width + stream] = page.data()[start + i];
      }
    }
  }

  private void numbers(long[] values) {
    byte[] target = allocate((long) values.length * width);
    for (int i = 0; i < values.length; i++) {
      // An int's upper half lands on the next value's place, or in the page's slack.
      Page.putLong(target, i * width, values[i]);
    }
  }

  private void byteArrays(long[] prefixes, long[] suffixes, Page page) {
    int header = width < 0 ? Integer.BYTES : 0;
    byte[] target = allocate(sizeOf(prefixes, suffixes, page) + (long) header * prefixes.length);
    int previous = 0;
    int next = 0;
    for (int i = 0; i < prefixes.length; i++) {
      int prefix = (int) prefixes[i];
      int suffix = (int) suffixes[i];
      Page.putInt(target, next, prefix + suffix);
      next += header;
      System.arraycopy(target, previous, target, next, prefix);
      System.arraycopy(page.data(), page.take(suffix), target, next + prefix, suffix);
      previous = next;
      next += prefix + suffix;
    }
  }

  private long sizeOf(long[] prefixes, long[] suffixes, Page page) {
    long size = 0;
    long length = 0;
    long unread = page.remaining();
    for (int i = 0; i < prefixes.length; i++) {
      int prefix = (int) prefixes[i];
      int suffix = (int) suffixes[i];
      unread -= suffix;
      if (prefix < 0
          || prefix > length
          || suffix < 0
          || unread < 0
          || (width >= 0 && prefix + suffix != width)) {
        throw SeracException.corrupt("a page has a value of %d + %d bytes", prefix, suffix);
      }
      length = (long) prefix + suffix;
      size += length;
    }
    return size;
  }

  private static long[] deltas(Page page, int entries) {
    // The library allocates by the header's counts, so they are checked first.
    Page header = page.copy();
    int blockSize = header.readVarInt();
    int miniBlocks = header.readVarInt();
    int count = header.readVarInt();
    if (blockSize > MAX_DELTA_BLOCK
        || miniBlocks < 1
        || miniBlocks > blockSize
        || count < 0
        || count > entries) {
      throw SeracException.corrupt("a page claims %d deltas in blocks of %d", count, blockSize);
    }
    Limit.VALUES.check(count);
    try {
      ByteBufferInputStream stream = ByteBufferInputStream.wrap(page.view());
      ValuesReader reader = new DeltaBinaryPackingValuesReader();
      reader.initFromPage(count, stream);
      page.take(stream.position());
      long[] values = new long[count];
      for (int i = 0; i < count; i++) {
        values[i] = reader.readLong();
      }
      return values;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Restates levels in the deprecated packing, highest bit first, as one hybrid run. */
  static Page hybridLevels(Page page, int width, int entries) {
    long bits = (long) entries * width;
    int start = page.take((bits + 7) / Byte.SIZE);
    int groups = (entries + 7) / Byte.SIZE;
    Page run = new Page();
    int headerLength = 5;
    byte[] target = run.reset(Math.addExact(headerLength, groups * width));
    for (int i = 0; i < headerLength; i++) {
      target[i] =
          (byte) (((groups * 2L + 1) >>> (7 * i) & 0x7F) | (i < headerLength - 1 ? 0x80 : 0));
    }
    for (long from = 0; from < bits; from++) {
      int bit = (page.data()[start + (int) (from >>> 3)] >>> (7 - (from & 7))) & 1;
      long to = from + width - 1 - 2 * (from % width);
      target[headerLength + (int) (to >>> 3)] |= (byte) (bit << (to & 7));
    }
    return run;
  }
}
