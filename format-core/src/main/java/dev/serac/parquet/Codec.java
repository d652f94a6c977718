package dev.serac.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import dev.serac.error.SeracException;
import io.airlift.compress.lzo.LzoDecompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Compresses and decompresses pages for one thread, keeping native contexts until it is closed. */
public final class Codec implements AutoCloseable {
  private static final int STREAM_BUFFER = 32 << 10;

  /** Hadoop puts the plain and the compressed length before a block. */
  private static final int HADOOP_HEADER = 2 * Integer.BYTES;

  private final CompressionCodec name;
  private final @Nullable Integer level;
  private @Nullable ZstdCompressCtx zstdCompressor;
  private @Nullable ZstdDecompressCtx zstdDecompressor;

  private Codec(CompressionCodec name, @Nullable Integer level) {
    this.name = name;
    this.level = level;
  }

  public static Codec of(CompressionCodec name) {
    return new Codec(name, null);
  }

  /**
   * A codec for writing, by its name in table properties.
   *
   * @param level for zstd and gzip; null for the codec's default
   */
  public static Codec forWriting(String name, @Nullable Integer level) {
    CompressionCodec codec =
        switch (name.strip().toLowerCase(Locale.ROOT)) {
          case "zstd" -> CompressionCodec.ZSTD;
          case "snappy" -> CompressionCodec.SNAPPY;
          case "gzip" -> CompressionCodec.GZIP;
          case "lz4" -> CompressionCodec.LZ4;
          case "lz4_raw" -> CompressionCodec.LZ4_RAW;
          case "uncompressed", "none" -> CompressionCodec.UNCOMPRESSED;
          default ->
              throw SeracException.unsupported(
                  "Cannot write Parquet with codec '%s'. Use zstd, snappy, gzip, lz4, lz4_raw or uncompressed.",
                  name);
        };
    if (codec == CompressionCodec.GZIP && level != null && (level < -1 || level > 9)) {
      throw SeracException.invalid("gzip has no level %d. Use 0 to 9.", level);
    }
    return new Codec(codec, level);
  }

  public CompressionCodec name() {
    return name;
  }

  /** The room that {@link #compress} needs in its target. */
  public int maxCompressedLength(int length) {
    // Snappy's worst case is the largest of all.
    return Math.addExact(length, length / 6 + 128);
  }

  /** Returns the compressed length. */
  public int compress(byte[] source, int offset, int length, byte[] target, int targetOffset) {
    try {
      return switch (name) {
        case UNCOMPRESSED -> copy(source, offset, length, target, targetOffset);
        case ZSTD ->
            zstdCompressor()
                .compressByteArray(
                    target, targetOffset, target.length - targetOffset, source, offset, length);
        case SNAPPY -> Snappy.compress(source, offset, length, target, targetOffset);
        case GZIP -> gzip(source, offset, length, target, targetOffset, Deflater.DEFAULT_STRATEGY);
        case LZ4_RAW -> lz4(source, offset, length, target, targetOffset);
        case LZ4 -> {
          int size = lz4(source, offset, length, target, targetOffset + HADOOP_HEADER);
          ByteBuffer.wrap(target, targetOffset, HADOOP_HEADER).putInt(length).putInt(size);
          yield HADOOP_HEADER + size;
        }
        case BROTLI, LZO -> throw new IllegalStateException(name + " is only for reading");
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether {@link #compressWithoutSearch} is allowed. A level that the user set is kept to. */
  public boolean maySkipSearch() {
    return name == CompressionCodec.GZIP && level == null;
  }

  /** Compresses with gzip's Huffman codes alone, and none of its slow search for repeats. */
  public int compressWithoutSearch(
      byte[] source, int offset, int length, byte[] target, int targetOffset) {
    return gzip(source, offset, length, target, targetOffset, Deflater.HUFFMAN_ONLY);
  }

  /** Fills exactly the first {@code size} bytes of {@code target}, or fails. */
  public void decompress(byte[] source, int offset, int length, byte[] target, int size) {
    try {
      int actual =
          switch (name) {
            case UNCOMPRESSED -> copy(source, offset, length, target, 0);
            case ZSTD ->
                zstdDecompressor().decompressByteArray(target, 0, size, source, offset, length);
            case SNAPPY -> {
              // The native code trusts the target to be as long as the block says.
              int declared = Snappy.uncompressedLength(source, offset, length);
              yield declared == size
                  ? Snappy.uncompress(source, offset, length, target, 0)
                  : declared;
            }
            case GZIP ->
                drain(
                    new GZIPInputStream(
                        new ByteArrayInputStream(source, offset, length), STREAM_BUFFER),
                    target,
                    size);
            case BROTLI ->
                drain(
                    new BrotliInputStream(new ByteArrayInputStream(source, offset, length)),
                    target,
                    size);
            case LZ4_RAW -> block(source, offset, length, target, 0, size);
            // Early C++ writers used the name LZ4 for bare blocks.
            case LZ4, LZO ->
                hasHadoopHeader(ByteBuffer.wrap(source, offset, length), size)
                    ? hadoopBlocks(source, offset, length, target, size)
                    : block(source, offset, length, target, 0, size);
          };
      if (actual != size) {
        throw SeracException.corrupt("a %s page has %d bytes, not %d", name, actual, size);
      }
    } catch (IOException e) {
      throw SeracException.corrupt("a %s page is malformed: %s", name, e.getMessage()).causedBy(e);
    }
  }

  private static int copy(byte[] source, int offset, int length, byte[] target, int targetOffset) {
    System.arraycopy(source, offset, target, targetOffset, length);
    return length;
  }

  private static int lz4(byte[] source, int offset, int length, byte[] target, int targetOffset) {
    return LZ4Factory.fastestInstance()
        .fastCompressor()
        .compress(source, offset, length, target, targetOffset);
  }

  private int gzip(
      byte[] source, int offset, int length, byte[] target, int targetOffset, int strategy) {
    ByteArrayOutputStream buffer = new ByteArrayOutputStream(length / 2 + 1);
    try (GZIPOutputStream gzip =
        new GZIPOutputStream(buffer, STREAM_BUFFER) {
          {
            def.setStrategy(strategy);
            if (level != null) {
              def.setLevel(level);
            }
          }
        }) {
      gzip.write(source, offset, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return copy(buffer.toByteArray(), 0, buffer.size(), target, targetOffset);
  }

  /** Reads one byte past {@code size}, so that the stream checks its trailer. */
  private static int drain(InputStream stream, byte[] target, int size) throws IOException {
    try (stream) {
      return stream.readNBytes(target, 0, size) + (stream.read() < 0 ? 0 : 1);
    }
  }

  private static boolean hasHadoopHeader(ByteBuffer page, int size) {
    return page.remaining() >= HADOOP_HEADER
        && Integer.compareUnsigned(page.getInt(), size) <= 0
        && Integer.compareUnsigned(page.getInt(), page.remaining()) <= 0;
  }

  /** Each plain length is followed by as many length-prefixed blocks as it takes to reach it. */
  private int hadoopBlocks(byte[] source, int offset, int total, byte[] target, int size) {
    ByteBuffer page = ByteBuffer.wrap(source, offset, total);
    int done = 0;
    while (done < size) {
      for (int end = done + page.getInt(); done < end; ) {
        int length = page.getInt();
        done += block(source, page.position(), length, target, done, size - done);
        page.position(page.position() + length);
      }
    }
    return done;
  }

  private int block(byte[] source, int offset, int length, byte[] target, int start, int room) {
    return name == CompressionCodec.LZO
        ? new LzoDecompressor().decompress(source, offset, length, target, start, room)
        : LZ4Factory.fastestInstance()
            .safeDecompressor()
            .decompress(source, offset, length, target, start, room);
  }

  private ZstdCompressCtx zstdCompressor() {
    if (zstdCompressor == null) {
      zstdCompressor =
          new ZstdCompressCtx().setLevel(level == null ? Zstd.defaultCompressionLevel() : level);
    }
    return zstdCompressor;
  }

  private ZstdDecompressCtx zstdDecompressor() {
    if (zstdDecompressor == null) {
      zstdDecompressor = new ZstdDecompressCtx();
    }
    return zstdDecompressor;
  }

  @Override
  public void close() {
    if (zstdCompressor != null) {
      zstdCompressor.close();
    }
    if (zstdDecompressor != null) {
      zstdDecompressor.close();
    }
  }
}
