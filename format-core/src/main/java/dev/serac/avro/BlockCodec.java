package dev.serac.avro;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.apache.avro.file.DataFileConstants;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.xerial.snappy.Snappy;

/** Decompresses a file's blocks into one reused array of limited size. */
final class BlockCodec {

  private final String name;
  private byte[] output = new byte[0];

  BlockCodec(String name) {
    this.name = name;
  }

  byte[] output() {
    return output;
  }

  /** Fills {@link #output} and returns the number of bytes in it. */
  int decompress(byte[] block, int offset, int length) throws IOException {
    InputStream stored = new ByteArrayInputStream(block, offset, length);
    return switch (name) {
      case DataFileConstants.NULL_CODEC -> drain(stored, length);
      case DataFileConstants.DEFLATE_CODEC -> inflate(block, offset, length);
      case DataFileConstants.SNAPPY_CODEC -> unsnap(block, offset, length - Integer.BYTES);
      case DataFileConstants.ZSTANDARD_CODEC ->
          drain(new ZstdInputStreamNoFinalizer(stored, RecyclingBufferPool.INSTANCE), length);
      case DataFileConstants.BZIP2_CODEC -> drain(new BZip2CompressorInputStream(stored), length);
      case DataFileConstants.XZ_CODEC ->
          drain(new XZCompressorInputStream(stored, false, Limit.BLOCK_BYTES.max() >> 10), length);
      default ->
          throw SeracException.unsupported(
              "its Avro codec is '%s'. Rewrite it with deflate, snappy or zstandard.", name);
    };
  }

  private int inflate(byte[] block, int offset, int length) throws IOException {
    Inflater inflater = new Inflater(true);
    try {
      inflater.setInput(block, offset, length);
      int size = 0;
      while (!inflater.finished()) {
        reserve(Math.max(size, length) + 1L);
        size += inflater.inflate(output, size, output.length - size);
        if (size < output.length && !inflater.finished()) {
          throw SeracException.corrupt("a compressed block ends early");
        }
      }
      return size;
    } catch (DataFormatException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      inflater.end();
    }
  }

  /** Avro follows a Snappy block with the CRC-32 of its content. */
  private int unsnap(byte[] block, int offset, int length) throws IOException {
    if (length <= 0 || !Snappy.isValidCompressedBuffer(block, offset, length)) {
      throw SeracException.corrupt("a block is not valid Snappy");
    }
    reserve(Integer.toUnsignedLong(Snappy.uncompressedLength(block, offset, length)));
    int size = Snappy.uncompress(block, offset, length, output, 0);
    CRC32 checksum = new CRC32();
    checksum.update(output, 0, size);
    if ((int) checksum.getValue() != ByteBuffer.wrap(block).getInt(offset + length)) {
      throw SeracException.corrupt("a block's checksum is wrong");
    }
    return size;
  }

  private int drain(InputStream content, int storedLength) throws IOException {
    try (content) {
      int size = 0;
      do {
        reserve(Math.max(size, storedLength) + 1L);
        size += content.readNBytes(output, size, output.length - size);
      } while (size == output.length);
      return size;
    }
  }

  private void reserve(long size) {
    Limit.BLOCK_BYTES.check(size);
    if (size > output.length) {
      output = Arrays.copyOf(output, (int) Math.min(Limit.BLOCK_BYTES.max(), size * 2));
    }
  }
}
