package dev.serac.storage;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A file for which a request costs as much as about a megabyte of transfer. It takes a small file
 * whole and a large one's footer in one request, and merges announced ranges and fetches them
 * ahead.
 */
public final class RemoteInput implements InputFile {
  /** Up to this length, a file is taken in one request. */
  public static final int WHOLE_FILE = 1 << 20;

  private static final int TAIL = 256 << 10;
  private static final int READ_AHEAD = 64 << 10;
  private static final int MAX_GAP = 512 << 10;
  private static final int MAX_REQUEST = 8 << 20;
  private static final int MAX_AHEAD = 16 << 20;

  /** Where the bytes come from. Several threads may fetch at once. */
  public interface Source {
    /** Reads exactly {@code length} bytes. */
    void fetch(long position, byte[] target, int offset, int length);

    default void close() {}
  }

  private final String path;
  private final long length;
  private final Source source;
  private final long tailStart;

  private final TreeMap<Long, Block> announced = new TreeMap<>();

  /** From the start to the end of what is left of each announced range. */
  private final TreeMap<Long, Long> unread = new TreeMap<>();

  private @Nullable Block tail;
  private @Nullable Block recent;

  public RemoteInput(String path, long length, Source source) {
    this.path = path;
    this.length = length;
    this.source = source;
    this.tailStart = length <= WHOLE_FILE ? 0 : length - TAIL;
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void read(long position, byte[] target, int offset, int count) {
    if (position < 0 || count > length - position) {
      throw Locations.truncated(path, position + count);
    }
    for (int done = 0; done < count; ) {
      done += readSome(position + done, target, offset + done, count - done);
    }
  }

  private int readSome(long position, byte[] target, int offset, int count) {
    Map.Entry<Long, Block> floor = announced.floorEntry(position);
    if (floor != null && position < floor.getValue().end) {
      return readAnnounced(floor.getValue(), position, target, offset, count);
    }
    if (position >= tailStart) {
      if (tail == null) {
        tail = new Block(tailStart, length);
      }
      return tail.copy(position, target, offset, count);
    }
    if (recent == null || position < recent.start || position >= recent.end) {
      if (count >= READ_AHEAD) {
        int missing = tail == null ? count : (int) Math.min(count, tailStart - position);
        source.fetch(position, target, offset, missing);
        return missing;
      }
      recent = new Block(position, position + READ_AHEAD);
    }
    return recent.copy(position, target, offset, count);
  }

  private int readAnnounced(Block block, long position, byte[] target, int offset, int count) {
    if (block.bytes == null) {
      fetchAhead(announced.tailMap(block.start, false).values());
    }
    int copied = block.copy(position, target, offset, count);
    pass(position, position + copied);
    return copied;
  }

  /** A range is read forwards, so all of it up to the end of a read is done with, read or not. */
  private void pass(long start, long end) {
    for (Map.Entry<Long, Long> range = unread.floorEntry(end - 1);
        range != null && range.getValue() > start;
        range = unread.floorEntry(end - 1)) {
      unread.remove(range.getKey());
      if (range.getValue() > end) {
        unread.put(end, range.getValue());
      }
      release(range.getKey(), Math.min(end, range.getValue()));
    }
  }

  /** Drops the blocks, among those that hold some bytes, of which nothing more is wanted. */
  private void release(long start, long end) {
    Iterator<Block> blocks = announced.subMap(announced.floorKey(start), end).values().iterator();
    while (blocks.hasNext()) {
      Block block = blocks.next();
      Map.Entry<Long, Long> wanted = unread.lowerEntry(block.end);
      if (wanted == null || wanted.getValue() <= block.start) {
        block.cancel();
        blocks.remove();
      }
    }
  }

  @Override
  public void prefetch(List<Range> ranges) {
    forgetAnnounced();
    long limit = tail != null || tailStart == 0 ? tailStart : length;
    List<Range> sorted = new ArrayList<>(ranges);
    sorted.sort(Comparator.comparingLong(Range::offset));
    for (Range range : sorted) {
      announce(Math.max(0, range.offset()), Math.min(range.end(), limit));
    }
    fetchAhead(announced.values());
  }

  private void announce(long start, long end) {
    Block last = announced.isEmpty() ? null : announced.lastEntry().getValue();
    long from = last == null ? start : Math.max(start, last.end);
    if (from < end) {
      unread.put(from, end);
    }
    while (from < end) {
      if (last == null || from - last.end > MAX_GAP || from - last.start >= MAX_REQUEST) {
        last = new Block(from, from);
        announced.put(from, last);
      }
      last.end = Math.min(end, last.start + MAX_REQUEST);
      from = last.end;
    }
  }

  /**
   * Looks ahead from each place that is being read, as when a reader takes turns among columns. So
   * a range that is never read holds up no other.
   */
  private void fetchAhead(Collection<Block> following) {
    long ahead = 0;
    for (Iterator<Block> blocks = following.iterator(); ahead < MAX_AHEAD && blocks.hasNext(); ) {
      Block next = blocks.next();
      if (next.transfer == null && next.bytes == null) {
        next.transfer = Transfers.start(next::fetch);
      }
      ahead += next.size();
    }
  }

  private void forgetAnnounced() {
    announced.values().forEach(Block::cancel);
    announced.clear();
    unread.clear();
  }

  @Override
  public void close() {
    forgetAnnounced();
    source.close();
  }

  /** The bytes of one request. */
  private final class Block {
    final long start;
    long end;

    @Nullable Future<byte[]> transfer;
    byte @Nullable [] bytes;

    Block(long start, long end) {
      this.start = start;
      this.end = end;
    }

    int size() {
      return (int) (end - start);
    }

    void cancel() {
      if (transfer != null) {
        transfer.cancel(false);
      }
    }

    byte[] fetch() {
      byte[] fetched = new byte[size()];
      source.fetch(start, fetched, 0, fetched.length);
      return fetched;
    }

    int copy(long position, byte[] target, int offset, int count) {
      if (bytes == null) {
        bytes = transfer == null ? fetch() : Transfers.await(path, transfer);
      }
      int copied = (int) Math.min(count, end - position);
      System.arraycopy(bytes, (int) (position - start), target, offset, copied);
      return copied;
    }
  }
}
