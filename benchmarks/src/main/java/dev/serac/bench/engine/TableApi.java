package dev.serac.bench.engine;

import java.io.IOException;

/** A table loaded through an engine's Java API, with no Spark in between. */
public interface TableApi {
  /** The size that is claimed for a file that exists only in metadata. */
  long FILE_BYTES = 100_000;

  long FILE_ROWS = 1000;

  /** Plans a scan for a value in a column, and returns the number of files to read. */
  long plan(String column, long value) throws IOException;

  /** Commits one file, which exists only in metadata. */
  void append();
}
