package dev.serac.storage;

import java.util.List;

/** A file whose end, with the footer and often the page indexes, or all of it, is in memory. */
public final class TailCachedFile implements InputFile {
  private static final int TAIL_LENGTH = 64 << 10;
  private static final int SMALL_FILE_LENGTH = 256 << 10;

  private final InputFile file;
  private final long tailStart;
  private final byte[] tail;

  public TailCachedFile(InputFile file) {
    this.file = file;
    this.tailStart = file.length() <= SMALL_FILE_LENGTH ? 0 : file.length() - TAIL_LENGTH;
    this.tail = file.read(tailStart, file.length() - tailStart);
  }

  @Override
  public String path() {
    return file.path();
  }

  @Override
  public long length() {
    return tailStart + tail.length;
  }

  @Override
  public void read(long position, byte[] target, int offset, int length) {
    int uncached = (int) Math.max(0, Math.min(length, tailStart - position));
    if (uncached > 0) {
      file.read(position, target, offset, uncached);
    }
    if (uncached < length) {
      int start = (int) (position + uncached - tailStart);
      System.arraycopy(tail, start, target, offset + uncached, length - uncached);
    }
  }

  @Override
  public void prefetch(List<Range> ranges) {
    List<Range> uncached =
        ranges.stream()
            .filter(range -> range.offset() >= 0 && range.offset() < tailStart)
            .map(r -> new Range(r.offset(), Math.min(r.length(), tailStart - r.offset())))
            .filter(range -> range.length() > 0)
            .toList();
    if (!uncached.isEmpty()) {
      file.prefetch(uncached);
    }
  }

  @Override
  public void close() {
    file.close();
  }
}
