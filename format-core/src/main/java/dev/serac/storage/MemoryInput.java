package dev.serac.storage;

/** A file whose whole content is at hand. */
public final class MemoryInput implements InputFile {
  private final String path;
  private final byte[] content;

  public MemoryInput(String path, byte[] content) {
    this.path = path;
    this.content = content;
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public long length() {
    return content.length;
  }

  @Override
  public void read(long position, byte[] target, int offset, int length) {
    if (position > content.length - length) {
      throw Locations.truncated(path, position + length);
    }
    System.arraycopy(content, (int) position, target, offset, length);
  }

  @Override
  public void close() {}
}
