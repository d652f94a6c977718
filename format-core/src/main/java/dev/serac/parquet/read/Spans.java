package dev.serac.parquet.read;

import java.util.Arrays;

/** Ascending runs of rows within a row group. */
final class Spans {
  private long[] edges = new long[8];
  private int size;

  static Spans of(long start, long end) {
    Spans spans = new Spans();
    spans.add(start, end);
    return spans;
  }

  /**
   * Adds the rows from {@code start} up to {@code end}, joining them to a run that they continue.
   */
  void add(long start, long end) {
    if (size == 0 || start > end(size - 1)) {
      if (2 * size == edges.length) {
        edges = Arrays.copyOf(edges, 2 * edges.length);
      }
      edges[2 * size++] = start;
    }
    edges[2 * size - 1] = end;
  }

  void clear() {
    size = 0;
  }

  int size() {
    return size;
  }

  long start(int span) {
    return edges[2 * span];
  }

  long end(int span) {
    return edges[2 * span + 1];
  }
}
