package dev.serac.parquet.write;

import org.apache.parquet.column.values.bitpacking.ByteBitPackingLE;
import org.apache.parquet.column.values.bitpacking.BytePacker;

/** Parquet's hybrid of runs and bit packing, for levels and dictionary ids. */
final class RunLengths {
  private static final int GROUP = 8;

  private RunLengths() {}

  static int bitWidth(int maxValue) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(maxValue);
  }

  static void write(int[] values, int count, int width, ByteSink out) {
    int unwritten = 0;
    int next = 0;
    while (next + GROUP <= count) {
      if (!isRun(values, next)) {
        next += GROUP;
        continue;
      }
      int end = next + GROUP;
      while (end < count && values[end] == values[next]) {
        end++;
      }
      writePacked(values, unwritten, next, width, out);
      writeRun(values[next], end - next, width, out);
      next = end;
      unwritten = end;
    }
    writePacked(values, unwritten, count, width, out);
  }

  static void writeRun(int value, int length, int width, ByteSink out) {
    out.writeVarint(length << 1);
    for (int shift = 0; shift < width; shift += Byte.SIZE) {
      out.write(value >>> shift);
    }
  }

  /** Pads the last group of eight with zeros. */
  private static void writePacked(int[] values, int from, int to, int width, ByteSink out) {
    if (from == to) {
      return;
    }
    out.writeVarint(groups(to - from) << 1 | 1);
    BytePacker packer = ByteBitPackingLE.factory.newBytePacker(width);
    int offset = out.allocate(groups(to - from) * width);
    byte[] target = out.array();
    int next = from;
    for (; next + 4 * GROUP <= to; next += 4 * GROUP, offset += 4 * width) {
      packer.pack32Values(values, next, target, offset);
    }
    for (; next + GROUP <= to; next += GROUP, offset += width) {
      packer.pack8Values(values, next, target, offset);
    }
    if (next < to) {
      int[] padded = new int[GROUP];
      System.arraycopy(values, next, padded, 0, to - next);
      packer.pack8Values(padded, 0, target, offset);
    }
  }

  private static int groups(int count) {
    return (count + GROUP - 1) / GROUP;
  }

  /** Whether a group's values are all equal, found without a branch for each. */
  private static boolean isRun(int[] values, int start) {
    int differences = 0;
    for (int i = 1; i < GROUP; i++) {
      differences |= values[start + i] ^ values[start];
    }
    return differences == 0;
  }
}
