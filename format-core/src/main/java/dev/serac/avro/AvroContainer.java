package dev.serac.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.storage.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * The header and blocks of an Avro file. The library's reader allocates whatever length a damaged
 * file states, and takes a cut-off block for the end of the file, so the framing is checked here.
 */
final class AvroContainer {
  private static final int SYNC_SIZE = DataFileConstants.SYNC_SIZE;

  private final Window window;
  private final BinaryDecoder framing;
  private final Map<String, String> header = new HashMap<>();
  private final byte[] sync = new byte[SYNC_SIZE];
  private final BlockCodec codec;

  AvroContainer(InputFile file) throws IOException {
    window = new Window(file);
    framing = DecoderFactory.get().directBinaryDecoder(window, null);
    if (!Arrays.equals(
        window.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
      throw SeracException.corrupt("it does not begin like an Avro file");
    }
    for (long count = framing.readMapStart(); count > 0; count = framing.mapNext()) {
      for (long i = 0; i < count; i++) {
        header.put(readHeaderText(), readHeaderText());
        Limit.ITEMS.check(header.size());
      }
    }
    framing.readFixed(sync);
    codec = new BlockCodec(header.getOrDefault(DataFileConstants.CODEC, "null"));
  }

  Map<String, String> header() {
    return header;
  }

  /** Whether another block starts before an offset. */
  boolean hasBlockBefore(long end) {
    return window.position < Math.min(end, window.file.length());
  }

  /** Moves to the first block at or after an offset, by looking for the marker before it. */
  void seek(long offset) {
    if (offset > window.position) {
      window.position = offset - SYNC_SIZE;
      while (window.position <= window.file.length() - SYNC_SIZE && !window.isAt(sync)) {
        window.position++;
      }
      window.position += SYNC_SIZE;
    }
  }

  /** Walks to the first block at or after an offset, and returns the number of records passed. */
  long skipTo(long offset) throws IOException {
    long records = 0;
    while (hasBlockBefore(offset)) {
      records += readCount();
      int length = readLength();
      window.position += length;
      passSync();
    }
    return records;
  }

  /** A block's records, valid until the next block is read. */
  record Block(long count, BlockInput records) {}

  Block nextBlock() throws IOException {
    long count = readCount();
    int length = readLength();
    int offset = window.take(length);
    int decompressed = codec.decompress(window.buffer, offset, length);
    passSync();
    return new Block(count, new BlockInput(codec.output(), decompressed));
  }

  private long readCount() throws IOException {
    long count = framing.readLong();
    if (count < 0 || count > Integer.MAX_VALUE) {
      throw SeracException.corrupt("a block claims %d records", count);
    }
    return count;
  }

  private int readLength() throws IOException {
    long length = framing.readLong();
    if (length < 0 || length > window.remaining()) {
      throw SeracException.corrupt("%d bytes are due at offset %d", length, window.position);
    }
    Limit.BLOCK_BYTES.check(length);
    return (int) length;
  }

  private String readHeaderText() throws IOException {
    int length = readLength();
    Limit.FOOTER_BYTES.check(window.position + length);
    int offset = window.take(length);
    return new String(window.buffer, offset, length, UTF_8);
  }

  private void passSync() {
    if (window.remaining() < SYNC_SIZE || !window.isAt(sync)) {
      throw SeracException.corrupt("no block ends at offset %d", window.position);
    }
    window.position += SYNC_SIZE;
  }

  /** Reads forward through a file in large pieces, so that a manifest takes one request. */
  private static final class Window extends InputStream {
    private static final int SIZE = 8 << 20;

    private final InputFile file;
    private byte[] buffer = new byte[0];
    private long start;
    private long end;
    private long position;

    Window(InputFile file) {
      this.file = file;
    }

    long remaining() {
      return file.length() - position;
    }

    boolean isAt(byte[] expected) {
      int offset = load(expected.length);
      return Arrays.equals(buffer, offset, offset + expected.length, expected, 0, expected.length);
    }

    /** Passes some bytes, and returns where the buffer holds them. */
    int take(int length) {
      int offset = load(length);
      position += length;
      return offset;
    }

    private int load(int length) {
      if (position < start || position + length > end) {
        int size = (int) Math.min(remaining(), Math.max(length, SIZE));
        buffer = size > buffer.length ? new byte[size] : buffer;
        file.read(position, buffer, 0, size);
        start = position;
        end = position + size;
      }
      return (int) (position - start);
    }

    @Override
    public int read() {
      if (remaining() <= 0) {
        return -1;
      }
      int offset = take(1);
      return buffer[offset] & 0xFF;
    }

    @Override
    public int read(byte[] target, int targetOffset, int wanted) {
      int length = (int) Math.min(wanted, remaining());
      int offset = take(length);
      System.arraycopy(buffer, offset, target, targetOffset, length);
      return length == 0 && wanted > 0 ? -1 : length;
    }
  }
}
