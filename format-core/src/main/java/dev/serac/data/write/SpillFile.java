package dev.serac.data.write;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.serac.error.SeracException;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnCodec;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Columns in plain form, copied as they are to a private local file that vanishes on closing. */
final class SpillFile implements AutoCloseable {
  private final Path folder;
  private @Nullable FileChannel channel;
  private long length;

  SpillFile(Path folder) {
    this.folder = folder;
  }

  /** Returns the offset at which to read the column back. */
  long append(Column column) {
    byte[] bytes = ColumnCodec.toBytes(column);
    ByteBuffer buffer =
        ByteBuffer.allocate(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes).flip();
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
    int size = ByteBuffer.wrap(load(offset, Integer.BYTES)).getInt();
    column.clear();
    ColumnCodec.append(load(offset + Integer.BYTES, size), column);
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

  private byte[] load(long offset, int count) {
    ByteBuffer buffer = ByteBuffer.allocate(count);
    try {
      while (buffer.hasRemaining()) {
        if (channel().read(buffer, offset + buffer.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException e) {
      throw SeracException.io("read spilled rows from", folder.toString(), e);
    }
    return buffer.array();
  }
}
