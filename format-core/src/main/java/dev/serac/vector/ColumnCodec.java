package dev.serac.vector;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Columns in plain form as bytes, copied as they are, for a spill file or a shuffle. */
public final class ColumnCodec {
  private ByteBuffer buffer;

  private ColumnCodec(byte[] bytes) {
    buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public static byte[] toBytes(Column column) {
    ColumnCodec codec = new ColumnCodec(new byte[256]);
    codec.encode(column);
    byte[] bytes = new byte[codec.buffer.position()];
    codec.buffer.flip().get(bytes);
    return bytes;
  }

  /** Replaces a column's content. */
  public static void fromBytes(byte[] bytes, Column column) {
    column.clear();
    new ColumnCodec(bytes).decode(column);
  }

  private void encode(Column column) {
    int size = column.size();
    room(Integer.BYTES + 1 + size).putInt(size).put((byte) (column.mayHaveNulls() ? 1 : 0));
    for (int row = 0; column.mayHaveNulls() && row < size; row++) {
      buffer.put((byte) (column.isNull(row) ? 1 : 0));
    }
    if (column instanceof IntColumn ints) {
      putInts(ints.values(), size);
    } else if (column instanceof LongColumn longs) {
      room(size * Long.BYTES).asLongBuffer().put(longs.values(), 0, size);
      skip(size * Long.BYTES);
    } else if (column instanceof BytesColumn bytes) {
      putInts(bytes.starts(), size);
      putInts(bytes.lengths(), size);
      int used = bytes.allocate(0);
      room(Integer.BYTES + used).putInt(used).put(bytes.data(), 0, used);
    } else if (column instanceof ListColumn lists) {
      putInts(lists.starts(), size);
      putInts(lists.lengths(), size);
      encode(lists.elements());
    } else {
      ((StructColumn) column).children().forEach(this::encode);
    }
  }

  private void decode(Column column) {
    int size = buffer.getInt();
    column.resize(size);
    boolean hasNulls = buffer.get() != 0;
    for (int row = 0; hasNulls && row < size; row++) {
      column.nulls()[row] = buffer.get() != 0;
    }
    if (column instanceof IntColumn ints) {
      getInts(ints.values(), size);
    } else if (column instanceof LongColumn longs) {
      buffer.asLongBuffer().get(longs.values(), 0, size);
      skip(size * Long.BYTES);
    } else if (column instanceof BytesColumn bytes) {
      getInts(bytes.starts(), size);
      getInts(bytes.lengths(), size);
      int used = buffer.getInt();
      bytes.allocate(used);
      buffer.get(bytes.data(), 0, used);
    } else if (column instanceof ListColumn lists) {
      getInts(lists.starts(), size);
      getInts(lists.lengths(), size);
      decode(lists.elements());
    } else {
      ((StructColumn) column).children().forEach(this::decode);
    }
  }

  private void putInts(int[] values, int count) {
    room(count * Integer.BYTES).asIntBuffer().put(values, 0, count);
    skip(count * Integer.BYTES);
  }

  private void getInts(int[] values, int count) {
    buffer.asIntBuffer().get(values, 0, count);
    skip(count * Integer.BYTES);
  }

  private void skip(int count) {
    buffer.position(buffer.position() + count);
  }

  private ByteBuffer room(int count) {
    if (buffer.remaining() < count) {
      int capacity = Math.max(Math.addExact(buffer.position(), count), buffer.capacity() * 2);
      buffer = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(buffer.flip());
    }
    return buffer;
  }
}
