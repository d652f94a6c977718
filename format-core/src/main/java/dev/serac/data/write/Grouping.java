package dev.serac.data.write;

/**
 * Rows sorted by partition number, keeping their order within each partition.
 *
 * @param starts where in {@code rows} the partitions {@code first}, {@code first + 1}, ... start,
 *     then the number of rows
 */
public record Grouping(int[] rows, int first, int[] starts) {
  /** Groups one row or more by counting. */
  public static Grouping of(int[] numbers, int count) {
    int first = numbers[0];
    int last = first;
    for (int row = 0; row < count; row++) {
      first = Math.min(first, numbers[row]);
      last = Math.max(last, numbers[row]);
    }
    int[] starts = new int[last - first + 2];
    for (int row = 0; row < count; row++) {
      starts[numbers[row] - first + 1]++;
    }
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    int[] next = starts.clone();
    int[] rows = new int[count];
    for (int row = 0; row < count; row++) {
      rows[next[numbers[row] - first]++] = row;
    }
    return new Grouping(rows, first, starts);
  }

  /** Takes one partition's rows: {@code rows[from..to)}. */
  public interface Visitor {
    void visit(int number, int from, int to);
  }

  /** Visits the partitions that have rows, in the order of their numbers. */
  public void forEach(Visitor visitor) {
    for (int i = 0; i + 1 < starts.length; i++) {
      if (starts[i] < starts[i + 1]) {
        visitor.visit(first + i, starts[i], starts[i + 1]);
      }
    }
  }
}
