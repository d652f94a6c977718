package dev.serac.data.write;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.serac.error.SeracException;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.ListColumn;
import dev.serac.vector.LongColumn;
import dev.serac.vector.StructColumn;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Columns in plain form, copied as they are to a private local file that vanishes on closing. */
final class SpillFile implements AutoCloseable {
  private final Path folder;
  private @Nullable FileChannel channel;
  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private long length;

  SpillFile(Path folder) {
    this.folder = folder;
  }

  /** Returns the offset at which to read the column back. */
  long append(Column column) {
    buffer.clear();
    room(Integer.BYTES).putInt(0);
    encode(column);
    buffer.putInt(0, buffer.position() - Integer.BYTES).flip();
    long offset = length;
    try {
      while (buffer.hasRemaining()) {
        length += channel().write(buffer, length);
      }
    } catch (IOException e) {
      throw SeracException.io("spill rows to", folder.toString(), e);
    }
    return offset;
  }

  /** Replaces a column's content. */
  void read(long offset, Column column) {
    load(offset, Integer.BYTES);
    load(offset + Integer.BYTES, buffer.getInt());
    column.clear();
    decode(column);
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw SeracException.io("remove spilled rows from", folder.toString(), e);
    }
  }

  private FileChannel channel() throws IOException {
    if (channel == null) {
      Path file = Files.createTempFile(folder, "serac-", ".spill");
      channel = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
    }
    return channel;
  }

  private void load(long offset, int count) {
    buffer.clear().limit(count);
    try {
      while (buffer.hasRemaining()) {
        if (channel().read(buffer, offset + buffer.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException e) {
      throw SeracException.io("read spilled rows from", folder.toString(), e);
    }
    buffer.flip();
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
      buffer = ByteBuffer.allocate(capacity).order(ByteOrder.nativeOrder()).put(buffer.flip());
    }
    return buffer;
  }
}
