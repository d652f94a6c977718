package dev.serac.orc;

import com.github.luben.zstd.Zstd;
import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.vector.BytesColumn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hive.common.io.DiskRangeList;
import org.apache.orc.CompressionCodec;
import org.apache.orc.CompressionKind;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.PositionProvider;
import org.jspecify.annotations.Nullable;

/** One stream of a file, decompressed a chunk at a time. Reading past its end is an error. */
final class OrcStream extends InStream {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int HEADER_BYTES = 3;
  private static final byte[] NOTHING = {};

  private final Supplier<byte[]> source;
  private final CompressionKind codec;
  private final int chunkSize;
  private byte @Nullable [] stored;
  private byte[] decompressed = NOTHING;
  private int nextChunk;

  /** The current chunk is {@code chunk[next..limit)}. */
  private byte[] chunk = NOTHING;

  private int next;
  private int limit;

  OrcStream(Supplier<byte[]> source, CompressionKind codec, int chunkSize) {
    super("stream", 0, 0);
    this.source = source;
    this.codec = codec;
    this.chunkSize = chunkSize;
  }

  /** Whether there is another byte, which is then in the current chunk. */
  private boolean hasMore() throws IOException {
    while (next == limit) {
      if (stored == null) {
        stored = source.get();
      }
      if (nextChunk == stored.length) {
        return false;
      }
      loadChunk(stored);
    }
    return true;
  }

  private void loadChunk(byte[] all) throws IOException {
    chunk = all;
    if (codec == CompressionKind.NONE) {
      next = Objects.checkIndex(nextChunk, all.length);
      limit = all.length;
      nextChunk = limit;
      return;
    }
    int header =
        (all[nextChunk] & 0xFF)
            | (all[nextChunk + 1] & 0xFF) << 8
            | (all[nextChunk + 2] & 0xFF) << 16;
    int size = header >>> 1;
    next = Objects.checkFromIndexSize(nextChunk + HEADER_BYTES, size, all.length);
    limit = next + size;
    nextChunk = limit;
    if ((header & 1) == 0) {
      limit = decompress(all, next, size);
      chunk = decompressed;
      next = 0;
    }
  }

  private int decompress(byte[] all, int start, int size) throws IOException {
    if (decompressed.length < chunkSize) {
      decompressed = new byte[chunkSize];
    }
    if (codec == CompressionKind.ZSTD) {
      // The native library is faster than orc-core's port to Java.
      return (int) Zstd.decompressByteArray(decompressed, 0, chunkSize, all, start, size);
    }
    try (CompressionCodec pooled = OrcCodecPool.getCodec(codec)) {
      ByteBuffer output = ByteBuffer.wrap(decompressed);
      pooled.decompress(ByteBuffer.wrap(all, start, size).slice(), output);
      return output.limit();
    }
  }

  private void require() throws IOException {
    if (next == limit && !hasMore()) {
      throw SeracException.corrupt("a column has fewer values than rows");
    }
  }

  @Override
  public int read() throws IOException {
    require();
    return chunk[next++] & 0xFF;
  }

  @Override
  public int read(byte[] target, int start, int wanted) throws IOException {
    require();
    int count = Math.min(wanted, limit - next);
    System.arraycopy(chunk, next, target, start, count);
    next += count;
    return count;
  }

  @Override
  public int available() throws IOException {
    return hasMore() ? limit - next : 0;
  }

  /** Reads a little-endian number of four or eight bytes. */
  long readFixed(int size) throws IOException {
    if (limit - next >= Long.BYTES) {
      long word = (long) LONGS.get(chunk, next);
      next += size;
      return size == Long.BYTES ? word : (int) word;
    }
    long value = 0;
    for (int i = 0; i < size; i++) {
      value |= (long) read() << (i * Byte.SIZE);
    }
    return value;
  }

  /** Adds bytes to a column's data, which grows only as they turn out to exist. */
  void appendTo(BytesColumn column, int total) throws IOException {
    for (int left = total; left > 0; ) {
      require();
      int count = Math.min(left, limit - next);
      Limit.BLOCK_BYTES.check((long) column.allocate(0) + count);
      int start = column.allocate(count);
      left -= read(column.data(), start, count);
    }
  }

  /** The rest of a stream of protocol buffers, in which an item can take as few as two bytes. */
  byte[] content() throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    for (; hasMore(); next = limit) {
      Limit.ITEMS.check(((long) content.size() + limit - next) / 2);
      content.write(chunk, next, limit - next);
    }
    return content.toByteArray();
  }

  @Override
  public void seek(PositionProvider index) throws IOException {
    nextChunk = Math.toIntExact(index.getNext());
    next = limit;
    long inChunk = codec == CompressionKind.NONE ? 0 : index.getNext();
    if (inChunk != 0) {
      require();
      next += (int) Objects.checkIndex(inChunk, limit - next + 1L);
    }
  }

  @Override
  protected void setCurrent(DiskRangeList range, boolean isJump) {}

  @Override
  public void changeIv(Consumer<byte[]> modifier) {}

  @Override
  public void close() {}
}
