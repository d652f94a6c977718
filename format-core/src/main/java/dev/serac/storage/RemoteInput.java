package dev.serac.storage;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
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
  private static final int MAX_AHEAD = 32 << 20;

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
  private final Deque<Block> waiting = new ArrayDeque<>();
  private long bytesAhead;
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
    if (waiting.remove(block)) {
      bytesAhead += block.size();
    }
    int copied = block.copy(position, target, offset, count);
    block.unread -= copied;
    if (block.unread <= 0) {
      announced.remove(block.start);
      bytesAhead -= block.size();
      fetchAhead();
    }
    return copied;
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
    fetchAhead();
  }

  private void announce(long start, long end) {
    Block last = waiting.peekLast();
    long from = last == null ? start : Math.max(start, last.end);
    while (from < end) {
      if (last == null || from - last.end > MAX_GAP || from - last.start >= MAX_REQUEST) {
        last = new Block(from, from);
        announced.put(from, last);
        waiting.add(last);
      }
      last.end = Math.min(end, last.start + MAX_REQUEST);
      last.unread += last.end - from;
      from = last.end;
    }
  }

  private void fetchAhead() {
    while (bytesAhead < MAX_AHEAD && !waiting.isEmpty()) {
      Block next = waiting.remove();
      next.transfer = Transfers.start(next::fetch);
      bytesAhead += next.size();
    }
  }

  private void forgetAnnounced() {
    for (Block block : announced.values()) {
      if (block.transfer != null) {
        block.transfer.cancel(false);
      }
    }
    announced.clear();
    waiting.clear();
    bytesAhead = 0;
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

    /** Announced bytes not yet read. The block is dropped when none is left. */
    long unread;

    @Nullable Future<byte[]> transfer;
    byte @Nullable [] bytes;

    Block(long start, long end) {
      this.start = start;
      this.end = end;
    }

    int size() {
      return (int) (end - start);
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
