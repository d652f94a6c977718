package dev.serac.storage;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import java.util.List;

/** Random access to one file, for one thread at a time. */
public interface InputFile extends AutoCloseable {

  /** A run of bytes within a file. */
  record Range(long offset, long length) {
    public long end() {
      return offset + length;
    }
  }

  String path();

  long length();

  /** Reads exactly {@code length} bytes, or fails because the file is truncated. */
  void read(long position, byte[] target, int offset, int length);

  /**
   * Announces the ranges that will be read next, in place of any announced before, so that a remote
   * store can merge them and fetch ahead.
   */
  default void prefetch(List<Range> ranges) {}

  /** Reads a range, checking it before allocating because it may come from a corrupt file. */
  default byte[] read(long position, long length) {
    if (position < 0 || length < 0 || length > length() - position) {
      throw SeracException.inFile(
          path(),
          SeracException.corrupt(
              "cannot take %d bytes at offset %d of %d", length, position, length()));
    }
    Limit.BLOCK_BYTES.check(path(), length);
    byte[] bytes = new byte[(int) length];
    read(position, bytes, 0, bytes.length);
    return bytes;
  }

  default byte[] readAll() {
    return read(0, length());
  }

  @Override
  void close();
}
