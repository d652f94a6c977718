package dev.serac.storage;

import java.io.OutputStream;

/**
 * A file being written. Only {@link #finish} completes it: closing it first abandons it, so no
 * failure path can leave a partial file that looks whole.
 */
public abstract class OutputFile extends OutputStream {
  public abstract String path();

  /** The number of bytes written so far. */
  public abstract long position();

  /** Makes the file durable and returns its length. */
  public abstract long finish();

  @Override
  public abstract void write(byte[] bytes, int offset, int length);

  @Override
  public void write(byte[] bytes) {
    write(bytes, 0, bytes.length);
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value});
  }

  /** Discards the file unless it was finished. */
  @Override
  public abstract void close();
}
