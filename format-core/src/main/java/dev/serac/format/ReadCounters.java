package dev.serac.format;

/** How much one task's readers read and skipped. */
public final class ReadCounters {
  /** What is counted. */
  public enum Counter {
    ROW_GROUPS_READ,
    ROW_GROUPS_SKIPPED,
    PAGES_READ,
    PAGES_SKIPPED,
    ROWS_DELETED
  }

  private final long[] counts = new long[Counter.values().length];

  public void add(Counter counter, long amount) {
    counts[counter.ordinal()] += amount;
  }

  public long get(Counter counter) {
    return counts[counter.ordinal()];
  }
}
