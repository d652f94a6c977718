package dev.serac.parquet.read;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.storage.InputFile;
import java.io.InputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;

/** A cursor in a file, with a buffer that holds about one page at a time. */
final class FileWindow extends InputStream {
  private static final int MIN_READ = 16 << 10;

  /** Enough for the usual header of the next page, which then needs no read of its own. */
  private static final int HEADER_ALLOWANCE = 512;

  private final InputFile file;
  private byte[] buffer = new byte[0];
  private long bufferStart;
  private long bufferEnd;
  private long position;
  private long limit;

  FileWindow(InputFile file) {
    this.file = file;
  }

  /** Moves to the start of a range, and reads ahead no further than its end. */
  FileWindow moveTo(long start, long end) {
    if (start < 0 || end < start || end > file.length()) {
      throw SeracException.corrupt("it refers to bytes %d to %d of %d", start, end, file.length());
    }
    position = start;
    limit = end;
    return this;
  }

  long position() {
    return position;
  }

  byte[] buffer() {
    return buffer;
  }

  /** Returns where in {@link #buffer} the next {@code length} bytes are, staying before them. */
  int require(int length) {
    if (position < bufferStart || length > bufferEnd - position) {
      fill(length);
    }
    return (int) (position - bufferStart);
  }

  private void fill(int length) {
    if (length > file.length() - position) {
      throw SeracException.corrupt("it ends within the %d bytes at offset %d", length, position);
    }
    Limit.BLOCK_BYTES.check(length);
    long wanted = Math.min(limit - position, Math.max(MIN_READ, (long) length + HEADER_ALLOWANCE));
    int size = Math.toIntExact(Math.max(length, wanted));
    byte[] old = buffer;
    if (buffer.length < size) {
      buffer = new byte[Page.withSlack(size)];
    }
    int kept = position >= bufferStart && position < bufferEnd ? (int) (bufferEnd - position) : 0;
    if (kept > 0) {
      System.arraycopy(old, (int) (position - bufferStart), buffer, 0, kept);
    }
    file.read(position + kept, buffer, kept, size - kept);
    bufferStart = position;
    bufferEnd = position + size;
  }

  /** Parses the Thrift structure at the cursor. No count in it may exceed the range's length. */
  <T extends TBase<?, ?>> T parse(T structure) {
    long start = position;
    try {
      structure.read(new LimitedProtocol(this, Math.min(limit - start, Limit.FOOTER_BYTES.max())));
      return structure;
    } catch (TException e) {
      throw SeracException.corrupt(
              "the %s at offset %d is malformed", structure.getClass().getSimpleName(), start)
          .causedBy(e);
    }
  }

  @Override
  public int read() {
    int offset = require(1);
    position++;
    return buffer[offset] & 0xFF;
  }

  @Override
  public int read(byte[] target, int targetOffset, int length) {
    int offset = require(length);
    position += length;
    System.arraycopy(buffer, offset, target, targetOffset, length);
    return length;
  }
}
