package dev.serac.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Strings, binaries, and wide decimals as big-endian two's complement of any length.
 *
 * <p>Each value is a slice of one array; slices need not be adjacent, ordered or distinct. In
 * dictionary form, each row is instead an index into a column that never changes, so a consumer can
 * cache work by the dictionary's identity. Appending, {@link #starts} and {@link #lengths} are for
 * the plain form only.
 */
public final class BytesColumn extends SliceColumn {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private byte[] data = new byte[0];
  private int dataSize;

  private @Nullable BytesColumn dictionary;

  /** The array that holds the values, in either form. */
  public byte[] data() {
    return dictionary == null ? data : dictionary.data;
  }

  public int start(int row) {
    return dictionary == null ? starts[row] : dictionary.starts[starts[row]];
  }

  @Override
  public int length(int row) {
    return dictionary == null ? lengths[row] : dictionary.lengths[starts[row]];
  }

  public @Nullable BytesColumn dictionary() {
    return dictionary;
  }

  /** Each row's index into the dictionary, in dictionary form. */
  public int[] ids() {
    return starts;
  }

  /** Switches to dictionary form until the column is cleared. */
  public void useDictionary(BytesColumn values) {
    dictionary = values;
  }

  /** Lets rows be slices of someone else's array, with no copy. Nothing may be appended then. */
  public void sliceFrom(byte[] shared) {
    data = shared;
  }

  /** Switches to the plain form, keeping the values. No row may be null. */
  public void dropDictionary() {
    BytesColumn values = dictionary;
    if (values != null) {
      dictionary = null;
      resolve(values, 0);
    }
  }

  /**
   * Turns the rows from {@code from} on, which hold ids, into slices of one copy of a dictionary. A
   * copy for each row could be far larger.
   */
  public void resolve(BytesColumn values, int from) {
    int offset = allocate(values.dataSize);
    System.arraycopy(values.data, 0, data, offset, values.dataSize);
    for (int row = from; row < size(); row++) {
      lengths[row] = values.lengths[starts[row]];
      starts[row] = offset + values.starts[starts[row]];
    }
  }

  /** Makes room for {@code length} more bytes in {@link #data} and returns their offset. */
  public int allocate(int length) {
    int start = dataSize;
    dataSize = Math.addExact(start, length);
    if (dataSize > data.length) {
      data = Arrays.copyOf(data, Math.max(dataSize, data.length * 2));
    }
    return start;
  }

  public void append(byte[] source, int offset, int length) {
    set(addRow(), source, offset, length);
  }

  /** Gives a row a copy of some bytes. */
  public void set(int row, byte[] source, int offset, int length) {
    int start = allocate(length);
    System.arraycopy(source, offset, data, start, length);
    starts[row] = start;
    lengths[row] = length;
  }

  /** A value's first eight bytes as a big-endian number, padded with zeros. */
  public static long head(byte[] data, int start, int length) {
    if (start <= data.length - Long.BYTES) {
      long word = (long) WORDS.get(data, start);
      return length >= Long.BYTES ? word : word & ~(-1L >>> (length * Byte.SIZE));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data[start + i] & 0xFFL) << (Long.SIZE - Byte.SIZE * (i + 1));
    }
    return word;
  }

  /** The low 64 bits of a big-endian two's complement number, such as an unscaled decimal. */
  public static long toLong(byte[] data, int start, int length) {
    if (length == 0) {
      return 0;
    }
    int kept = Math.min(length, Long.BYTES);
    return head(data, start + length - kept, kept) >> (Long.SIZE - kept * Byte.SIZE);
  }

  /** Where a decimal starts without the sign bytes that files, each in its way, pad it with. */
  public static int skipSignPadding(byte[] data, int start, int end) {
    while (start + 1 < end && data[start] == data[start + 1] >> 7) {
      start++;
    }
    return start;
  }

  /** Orders two values as unsigned bytes or, if {@code signed}, as two's complement numbers. */
  public static int compare(
      byte[] left,
      int leftStart,
      int leftLength,
      byte[] right,
      int rightStart,
      int rightLength,
      boolean signed) {
    if (!signed) {
      return Arrays.compareUnsigned(
          left, leftStart, leftStart + leftLength, right, rightStart, rightStart + rightLength);
    }
    int leftSign = left[leftStart] >> 7;
    int rightSign = right[rightStart] >> 7;
    int order = leftSign - rightSign;
    for (int fromEnd = Math.max(leftLength, rightLength); order == 0 && fromEnd > 0; fromEnd--) {
      int leftByte = fromEnd > leftLength ? leftSign : left[leftStart + leftLength - fromEnd];
      int rightByte = fromEnd > rightLength ? rightSign : right[rightStart + rightLength - fromEnd];
      order = (leftByte & 0xFF) - (rightByte & 0xFF);
    }
    return order;
  }

  @Override
  public void clear() {
    super.clear();
    dataSize = 0;
    dictionary = null;
  }

  @Override
  public void trim() {
    super.trim();
    data = Arrays.copyOf(data, dataSize);
  }

  @Override
  void copyValues(Column source, int[] rows, int from, int to, int start) {
    BytesColumn bytes = (BytesColumn) source;
    bytes.copyLengths(rows, from, to, lengths, start);
    int offset = allocate(layOut(start, dataSize));
    bytes.copyBytes(rows, from, to, data, offset);
  }

  /** Puts the values of {@code rows[from..to)} end to end. What follows them may be overwritten. */
  void copyBytes(int[] rows, int from, int to, byte[] target, int offset) {
    byte[] source = data();
    int next = offset;
    for (int i = from; i < to; i++) {
      if (isNull(rows[i])) {
        continue;
      }
      int start = start(rows[i]);
      int length = length(rows[i]);
      if (length <= Long.BYTES
          && start <= source.length - Long.BYTES
          && next <= target.length - Long.BYTES) {
        WORDS.set(target, next, (long) WORDS.get(source, start));
      } else {
        System.arraycopy(source, start, target, next, length);
      }
      next += length;
    }
  }

  @Override
  void retainValues(int[] rows, int count) {
    if (dictionary == null) {
      super.retainValues(rows, count);
    } else {
      gather(starts, rows, 0, count, starts, 0);
    }
  }

  @Override
  long valueBytes() {
    return super.valueBytes() + data.length;
  }
}
