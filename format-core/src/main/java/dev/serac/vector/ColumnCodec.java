package dev.serac.vector;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Rows of a column as bytes, for a spill file or a shuffle. */
public final class ColumnCodec {
  private ByteBuffer buffer;

  private ColumnCodec(byte[] bytes) {
    buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public static byte[] toBytes(Column column) {
    return toBytes(column, Rows.range(0, column.size()));
  }

  public static byte[] toBytes(Column column, int[] rows) {
    long likely = column.retainedBytes() / Math.max(1, column.size()) * rows.length;
    ColumnCodec codec = new ColumnCodec(new byte[(int) Math.min(likely, 1 << 20)]);
    codec.encode(column, rows);
    return Arrays.copyOf(codec.buffer.array(), codec.buffer.position());
  }

  /** Adds the encoded rows to a column of their type. */
  public static void append(byte[] bytes, Column column) {
    new ColumnCodec(bytes).decode(column);
  }

  private void encode(Column column, int[] rows) {
    room(Integer.BYTES + 1).putInt(rows.length).put((byte) (column.mayHaveNulls() ? 1 : 0));
    if (column.mayHaveNulls()) {
      ByteBuffer out = room(rows.length);
      for (int row : rows) {
        out.put((byte) (column.isNull(row) ? 1 : 0));
      }
    }
    if (column instanceof IntColumn ints) {
      int[] values = new int[rows.length];
      Column.gather(ints.values(), rows, 0, rows.length, values, 0);
      putInts(values);
    } else if (column instanceof LongColumn longs) {
      putLongs(longs.values(), rows);
    } else if (column instanceof SliceColumn slices) {
      encodeSlices(slices, rows);
    } else {
      ((StructColumn) column).children().forEach(child -> encode(child, rows));
    }
  }

  private void encodeSlices(SliceColumn slices, int[] rows) {
    int[] lengths = new int[rows.length];
    slices.copyLengths(rows, 0, rows.length, lengths, 0);
    putInts(lengths);
    if (slices instanceof ListColumn lists) {
      encode(lists.elements(), lists.elementsOf(rows));
    } else {
      int total = Math.toIntExact(Arrays.stream(lengths).asLongStream().sum());
      byte[] target = room(total).array();
      ((BytesColumn) slices).copyBytes(rows, 0, rows.length, target, buffer.position());
      skip(total);
    }
  }

  private void decode(Column column) {
    int from = column.size();
    int count = buffer.getInt();
    column.resize(from + count);
    if (buffer.get() != 0) {
      boolean[] nulls = column.nulls();
      for (int row = from; row < from + count; row++) {
        nulls[row] = buffer.get() != 0;
      }
    }
    if (column instanceof IntColumn ints) {
      getInts(ints.values(), from, count);
    } else if (column instanceof LongColumn longs) {
      buffer.asLongBuffer().get(longs.values(), from, count);
      skip(count * Long.BYTES);
    } else if (column instanceof BytesColumn bytes) {
      getInts(bytes.lengths(), from, count);
      int total = bytes.layOut(from, bytes.allocate(0));
      int start = bytes.allocate(total);
      buffer.get(bytes.data(), start, total);
    } else if (column instanceof ListColumn lists) {
      getInts(lists.lengths(), from, count);
      lists.layOut(from, lists.elements().size());
      decode(lists.elements());
    } else {
      ((StructColumn) column).children().forEach(this::decode);
    }
  }

  private void putInts(int[] values) {
    room(values.length * Integer.BYTES).asIntBuffer().put(values);
    skip(values.length * Integer.BYTES);
  }

  private void putLongs(long[] values, int[] rows) {
    ByteBuffer out = room(rows.length * Long.BYTES);
    for (int row : rows) {
      out.putLong(values[row]);
    }
  }

  private void getInts(int[] values, int from, int count) {
    buffer.asIntBuffer().get(values, from, count);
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
