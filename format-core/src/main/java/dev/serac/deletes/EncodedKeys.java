package dev.serac.deletes;

import dev.serac.error.SeracException;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Type;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Keys of any types, encoded as bytes and packed into pages. A slot holds a key's hash above its
 * address, which is a page and an offset.
 */
final class EncodedKeys implements KeySet {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int OFFSET_BITS = 17;
  private static final int PAGE_BYTES = 1 << OFFSET_BITS;
  private static final int MAX_PAGES = 1 << (Integer.SIZE - OFFSET_BITS);

  private final boolean[] isDecimal;
  private final Slots slots;
  private final List<byte[]> pages = new ArrayList<>();
  private byte[] page = new byte[0];
  private int pageUsed;
  private long pageBytes;

  EncodedKeys(List<Type> types, long expectedSize) {
    isDecimal = new boolean[types.size()];
    for (int i = 0; i < isDecimal.length; i++) {
      isDecimal[i] = types.get(i) instanceof DecimalType;
    }
    slots = new Slots(expectedSize, EncodedKeys::hashOf);
  }

  @Override
  public void add(List<Column> parts, int rowCount) {
    Key key = new Key();
    for (int row = 0; row < rowCount; row++) {
      key.encode(parts, row);
      add(key.bytes, 0, key.length, key.hash());
    }
  }

  @Override
  public void addAll(KeySet other) {
    EncodedKeys encoded = (EncodedKeys) other;
    for (long entry : encoded.slots.entries()) {
      if (entry != 0) {
        byte[] source = encoded.pageOf(entry);
        int offset = offsetOf(entry);
        add(source, offset, (int) INTS.get(source, offset), hashOf(entry));
      }
    }
  }

  private void add(byte[] key, int offset, int length, int hash) {
    int slot = find(key, offset, length, hash);
    if (slots.entries()[slot] != 0) {
      return;
    }
    if (length > page.length - pageUsed) {
      addPage(length);
    }
    System.arraycopy(key, offset, page, pageUsed, length);
    long address = (long) (pages.size() - 1) << OFFSET_BITS | pageUsed;
    slots.put(slot, (long) hash << Integer.SIZE | address);
    pageUsed += length;
  }

  /** Pages start small, since most sets are. A key longer than a page gets one of its own. */
  private void addPage(int keyLength) {
    if (pages.size() == MAX_PAGES) {
      throw SeracException.unsupported(
          "Equality deletes hold more than 4 GB of keys. Compact the table with the engine that writes them.");
    }
    page =
        new byte
            [Math.max(
                keyLength, Math.min(PAGE_BYTES, 256 + 2 * Math.min(page.length, PAGE_BYTES)))];
    pages.add(page);
    pageUsed = 0;
    pageBytes += page.length;
  }

  @Override
  public void mark(List<Column> parts, int rowCount, boolean[] flags) {
    Key key = new Key();
    for (int row = 0; row < rowCount; row++) {
      if (!flags[row]) {
        key.encode(parts, row);
        flags[row] = slots.entries()[find(key.bytes, 0, key.length, key.hash())] != 0;
      }
    }
  }

  /** The slot that holds a key, or the free one where it belongs. */
  private int find(byte[] key, int offset, int length, int hash) {
    long[] entries = slots.entries();
    int mask = entries.length - 1;
    int slot = hash & mask;
    for (; entries[slot] != 0; slot = (slot + 1) & mask) {
      if (hashOf(entries[slot]) == hash) {
        byte[] stored = pageOf(entries[slot]);
        int start = offsetOf(entries[slot]);
        int end = start + (int) INTS.get(stored, start);
        if (Arrays.equals(stored, start, end, key, offset, offset + length)) {
          break;
        }
      }
    }
    return slot;
  }

  private static int hashOf(long entry) {
    return (int) (entry >>> Integer.SIZE);
  }

  private byte[] pageOf(long entry) {
    return pages.get((int) entry >>> OFFSET_BITS);
  }

  private static int offsetOf(long entry) {
    return (int) entry & (PAGE_BYTES - 1);
  }

  @Override
  public long bytesToGrow(int keys) {
    return slots.bytesToGrow(keys);
  }

  @Override
  public int size() {
    return slots.size();
  }

  @Override
  public long retainedBytes() {
    return slots.retainedBytes() + pageBytes;
  }

  /** One row's key: its whole length, then for each part a tag and the value. */
  private final class Key {
    private static final int NULL_TAG = 0;
    private static final int LONG_TAG = 255;

    private byte[] bytes = new byte[64];
    private int length;

    void encode(List<Column> parts, int row) {
      length = Integer.BYTES;
      for (int i = 0; i < isDecimal.length; i++) {
        Column part = parts.get(i);
        if (part.isNull(row)) {
          reserve(0);
          bytes[length++] = NULL_TAG;
        } else if (part instanceof BytesColumn column) {
          appendBytes(column.data(), column.start(row), column.length(row), isDecimal[i]);
        } else {
          reserve(Long.BYTES);
          bytes[length++] = 1;
          LONGS.set(bytes, length, part.number(row));
          length += Long.BYTES;
        }
      }
      INTS.set(bytes, 0, length);
    }

    private void appendBytes(byte[] source, int start, int count, boolean signed) {
      int end = start + count;
      start = signed ? BytesColumn.skipSignPadding(source, start, end) : start;
      int size = end - start;
      reserve(size);
      bytes[length++] = (byte) Math.min(size + 1, LONG_TAG);
      if (size + 1 >= LONG_TAG) {
        INTS.set(bytes, length, size);
        length += Integer.BYTES;
      }
      System.arraycopy(source, start, bytes, length, size);
      length += size;
    }

    /** Leaves room for a value, its tag, and the word that hashing reads past the end. */
    private void reserve(int valueBytes) {
      int needed = length + valueBytes + 2 * Long.BYTES;
      if (needed > bytes.length) {
        bytes = Arrays.copyOf(bytes, 2 * needed);
      }
    }

    /** Never zero, so that no entry is. */
    int hash() {
      LONGS.set(bytes, length, 0L);
      long state = 0;
      for (int i = 0; i < length; i += Long.BYTES) {
        state = (Long.rotateLeft(state, 29) ^ (long) LONGS.get(bytes, i)) * 0x9E3779B97F4A7C15L;
      }
      return Slots.hash(state) | Integer.MIN_VALUE;
    }
  }
}
