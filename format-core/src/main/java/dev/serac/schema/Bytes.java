package dev.serac.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An immutable byte string in unsigned order, which for UTF-8 is the order of code points. */
public final class Bytes implements Comparable<Bytes>, Serializable {
  public static final Bytes EMPTY = new Bytes(new byte[0]);

  private final byte[] bytes;

  private Bytes(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Bytes copyOf(byte[] source, int offset, int length) {
    return new Bytes(Arrays.copyOfRange(source, offset, offset + length));
  }

  public static Bytes copyOf(byte[] source) {
    return new Bytes(source.clone());
  }

  public static Bytes utf8(String text) {
    return new Bytes(text.getBytes(UTF_8));
  }

  public int length() {
    return bytes.length;
  }

  public byte[] toArray() {
    return bytes.clone();
  }

  public ByteBuffer asBuffer() {
    return ByteBuffer.wrap(bytes).asReadOnlyBuffer();
  }

  public String toUtf8() {
    return new String(bytes, UTF_8);
  }

  /** The least byte string above this one. */
  public Bytes successor() {
    return new Bytes(Arrays.copyOf(bytes, bytes.length + 1));
  }

  /**
   * The first {@code width} code points if this is {@code text}, else the first {@code width}
   * bytes.
   */
  public Bytes prefix(int width, boolean text) {
    return copyOf(bytes, 0, prefixLength(bytes, 0, bytes.length, width, text));
  }

  /** The length in bytes of {@link #prefix}, for a value within an array. */
  public static int prefixLength(byte[] data, int offset, int length, int width, boolean text) {
    if (!text || length <= width) {
      return Math.min(length, width);
    }
    int codePoints = 0;
    for (int i = 0; i < length; i++) {
      if (!isContinuation(data[offset + i]) && codePoints++ == width) {
        return i;
      }
    }
    return length;
  }

  /**
   * The least value above all that start with this one, or null if there is none. For {@code text},
   * which must be valid UTF-8, the result is valid UTF-8 too.
   */
  public @Nullable Bytes afterPrefix(boolean text) {
    if (text) {
      int[] codePoints = toUtf8().codePoints().toArray();
      for (int i = codePoints.length - 1; i >= 0; i--) {
        if (codePoints[i] < Character.MAX_CODE_POINT) {
          int next = codePoints[i] + 1;
          codePoints[i] = next == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : next;
          return utf8(new String(codePoints, 0, i + 1));
        }
      }
      return null;
    }
    for (int i = bytes.length - 1; i >= 0; i--) {
      if (bytes[i] != (byte) 0xFF) {
        byte[] next = Arrays.copyOf(bytes, i + 1);
        next[i]++;
        return new Bytes(next);
      }
    }
    return null;
  }

  public boolean isValidUtf8() {
    return equals(utf8(toUtf8()));
  }

  private static boolean isContinuation(byte value) {
    return (value & 0xC0) == 0x80;
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** The bytes in hexadecimal. */
  @Override
  public String toString() {
    return HexFormat.of().withUpperCase().formatHex(bytes);
  }
}
