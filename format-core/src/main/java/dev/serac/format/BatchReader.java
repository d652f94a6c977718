package dev.serac.format;

import dev.serac.vector.Batch;
import org.jspecify.annotations.Nullable;

/** A stream of rows, a batch at a time. */
public interface BatchReader extends AutoCloseable {
  /**
   * The next batch, never empty, or null at the end. It is valid until the next call, and until
   * then the caller may change its columns.
   */
  @Nullable Batch next();

  @Override
  void close();
}
