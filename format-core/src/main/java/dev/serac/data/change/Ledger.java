package dev.serac.data.change;

import dev.serac.deletes.Positions;
import dev.serac.storage.Workers.Piece;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;

/** One bucket of {@link Fingerprinter}'s rows, in which equal deletes and inserts cancel. */
final class Ledger {
  private static final int NONE = -1;

  private final LongColumn highs = new LongColumn();
  private final LongColumn lows = new LongColumn();
  private final LongColumn positions = new LongColumn();
  private final IntColumn splits = new IntColumn();
  private final IntColumn ordinals = new IntColumn();
  private final BitSet inserts = new BitSet();
  private final BitSet cancelled = new BitSet();

  /** Takes pieces in the order of their commits. */
  Ledger(Iterator<Piece> pieces) {
    pieces.forEachRemaining(this::add);
  }

  private void add(Piece piece) {
    LongBuffer words = ByteBuffer.wrap(piece.content()).asLongBuffer();
    int ordinal = (int) words.get();
    boolean inserted = words.get() == 1;
    int first = highs.size();
    while (words.hasRemaining()) {
      highs.append(words.get());
      lows.append(words.get());
      positions.append(words.get());
      splits.append(piece.rank());
      ordinals.append(ordinal);
    }
    inserts.set(first, highs.size(), inserted);
  }

  /** For each split, the positions of the rows that nothing cancels. */
  Map<Integer, Positions> survivors(boolean acrossCommits) {
    int size = highs.size();
    int[] commits = ordinals.values();
    for (int from = 0, to = 0; from < size; from = to) {
      while (to < size && commits[to] == commits[from]) {
        to++;
      }
      cancel(from, to);
    }
    if (acrossCommits) {
      cancel(0, size);
    }
    Map<Integer, Positions> survivors = new HashMap<>();
    for (int row = cancelled.nextClearBit(0); row < size; row = cancelled.nextClearBit(row + 1)) {
      survivors
          .computeIfAbsent(splits.values()[row], split -> Positions.of())
          .add(positions.values()[row]);
    }
    return survivors;
  }

  /**
   * Each slot of an open-addressing table holds a stack of equal rows of one kind. A row of the
   * other kind cancels the top one. The last to go stays in the slot, as its key.
   */
  private void cancel(int from, int to) {
    long[] high = highs.values();
    long[] low = lows.values();
    int[] tops = new int[Integer.highestOneBit(Math.multiplyExact(to - from, 3))];
    int[] below = new int[to - from];
    Arrays.fill(tops, NONE);
    int mask = tops.length - 1;
    for (int row = cancelled.nextClearBit(from); row < to; row = cancelled.nextClearBit(row + 1)) {
      int slot = (int) low[row] & mask;
      int top = tops[slot];
      while (top != NONE && (low[top] != low[row] || high[top] != high[row])) {
        slot = (slot + 1) & mask;
        top = tops[slot];
      }
      boolean isEmpty = top == NONE || cancelled.get(top);
      if (isEmpty || inserts.get(top) == inserts.get(row)) {
        below[row - from] = isEmpty ? NONE : top;
        tops[slot] = row;
      } else {
        cancelled.set(top);
        cancelled.set(row);
        tops[slot] = below[top - from] == NONE ? top : below[top - from];
      }
    }
  }
}
