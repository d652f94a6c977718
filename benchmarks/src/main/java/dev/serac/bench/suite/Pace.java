package dev.serac.bench.suite;

/** How the runs of a workload relate to each other. */
public enum Pace {
  /** Changes nothing, so it shares a session with the queries beside it. */
  QUERY,
  /** A query of some seconds, which warms up on less data. */
  LONG_QUERY,
  /** A small change, repeated on one table. */
  COMMIT,
  /** Each run has a restored table and empty caches. */
  CHANGE,
  /** A change of some seconds, which warms up on less data. */
  REWRITE,
  /** One run in a new JVM, timed from when Spark has started. */
  COLD;

  public boolean restores() {
    return this == CHANGE || this == REWRITE;
  }

  public boolean onlyReads() {
    return this == QUERY || this == LONG_QUERY;
  }

  public boolean isLong() {
    return this == LONG_QUERY || this == REWRITE;
  }
}
