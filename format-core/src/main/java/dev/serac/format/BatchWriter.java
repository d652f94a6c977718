package dev.serac.format;

import dev.serac.vector.Batch;

/** Writes one data or delete file. Closing it before {@link #finish} discards the file. */
public interface BatchWriter extends AutoCloseable {
  /** Adds every row of a batch, of which nothing is referenced afterwards. */
  void write(Batch batch);

  /** About how long the file would be if it were finished now. */
  long estimatedLength();

  /** The heap held for rows that are not yet in storage. */
  long bufferedBytes();

  /** Ends the row group, stripe or block, to release what is buffered. */
  void flush();

  FileMetrics finish();

  @Override
  void close();
}
