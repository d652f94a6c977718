package dev.serac.parquet.write;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growable array of bytes that encoders write into directly. */
final class ByteSink extends OutputStream {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] bytes = new byte[64];
  private int size;

  /** One of parquet-java's functions that serialize a Thrift structure. */
  interface ThriftWriter<T> {
    void write(T structure, OutputStream out) throws IOException;
  }

  static void putInt(byte[] target, int offset, int value) {
    INTS.set(target, offset, value);
  }

  static void putLong(byte[] target, int offset, long value) {
    LONGS.set(target, offset, value);
  }

  static int getInt(byte[] source, int offset) {
    return (int) INTS.get(source, offset);
  }

  /** The backing array, which is replaced when it grows. */
  byte[] array() {
    return bytes;
  }

  int size() {
    return size;
  }

  void truncate(int newSize) {
    size = newSize;
  }

  /** Adds {@code length} bytes for the caller to fill, and returns their offset. */
  int allocate(int length) {
    int start = size;
    size = Math.addExact(start, length);
    if (size > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size, bytes.length * 2));
    }
    return start;
  }

  @Override
  public void write(int value) {
    int offset = allocate(1);
    bytes[offset] = (byte) value;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    int start = allocate(length);
    System.arraycopy(source, offset, bytes, start, length);
  }

  void writeInt(int value) {
    int offset = allocate(Integer.BYTES);
    putInt(bytes, offset, value);
  }

  void writeVarint(int value) {
    int rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      write(rest | 0x80);
    }
    write(rest);
  }

  /** Returns the length of the serialized structure. */
  <T> int writeThrift(T structure, ThriftWriter<T> writer) {
    int start = size;
    try {
      writer.write(structure, this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return size - start;
  }
}
