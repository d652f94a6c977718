package dev.serac.storage;

import java.io.ByteArrayOutputStream;

/** A file that is built on the heap, to be stored in one request. */
public final class MemoryOutput extends OutputFile {
  private final String path;
  private final ByteArrayOutputStream content = new ByteArrayOutputStream();

  public MemoryOutput(String path) {
    this.path = path;
  }

  public byte[] toArray() {
    return content.toByteArray();
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public long position() {
    return content.size();
  }

  @Override
  public long finish() {
    return position();
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    content.write(bytes, offset, length);
  }

  @Override
  public void close() {}
}
