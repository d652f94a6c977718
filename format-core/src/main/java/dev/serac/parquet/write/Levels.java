package dev.serac.parquet.write;

import dev.serac.vector.IntColumn;
import java.util.Arrays;

/**
 * One page's definition or repetition levels. While all are the highest, only their count is kept.
 */
final class Levels {
  private final int highest;
  private final IntColumn levels = new IntColumn();
  private int count;

  Levels(int highest) {
    this.highest = highest;
  }

  void appendHighest(int length) {
    count += length;
  }

  void append(int[] source, int from, int to) {
    int offset = extend(to - from);
    System.arraycopy(source, from, levels.values(), offset, to - from);
  }

  /** Appends the definition levels of some {@link Entries#rows}. */
  void appendDefinitions(int[] rows, int from, int to) {
    int offset = extend(to - from) - from;
    int[] values = levels.values();
    for (int i = from; i < to; i++) {
      values[offset + i] = rows[i] < 0 ? ~rows[i] : highest;
    }
  }

  /** Writes the page's levels, if the column has any, and starts another page. */
  void drainTo(ByteSink out, boolean withLength) {
    if (highest > 0) {
      int start = out.allocate(withLength ? Integer.BYTES : 0);
      if (levels.size() == 0) {
        RunLengths.writeRun(highest, count, RunLengths.bitWidth(highest), out);
      } else {
        extend(0);
        RunLengths.write(levels.values(), count, RunLengths.bitWidth(highest), out);
      }
      if (withLength) {
        ByteSink.putInt(out.array(), start, out.size() - start - Integer.BYTES);
      }
    }
    levels.clear();
    count = 0;
  }

  long retainedBytes() {
    return levels.retainedBytes();
  }

  /** Spells out the levels that were only counted, and makes room for more. */
  private int extend(int length) {
    int spelled = levels.size();
    levels.resize(count + length);
    Arrays.fill(levels.values(), spelled, count, highest);
    count += length;
    return count - length;
  }
}
