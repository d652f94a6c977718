package dev.serac.format;

import dev.serac.vector.Batch;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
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

  /** Visits every batch that is left, closes this reader, and returns the number of rows. */
  default long drain(Consumer<Batch> visitor) {
    try (BatchReader reader = this) {
      long rows = 0;
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        rows += batch.size();
        visitor.accept(batch);
      }
      return rows;
    }
  }

  /** The rows of several sources in turn, each opened only when it is reached. */
  static <T> BatchReader concat(List<T> sources, Function<T, BatchReader> open) {
    Iterator<T> remaining = sources.iterator();
    return new BatchReader() {
      private @Nullable BatchReader current;

      @Override
      public @Nullable Batch next() {
        Batch batch = current == null ? null : current.next();
        while (batch == null) {
          close();
          if (!remaining.hasNext()) {
            return null;
          }
          current = open.apply(remaining.next());
          batch = current.next();
        }
        return batch;
      }

      @Override
      public void close() {
        if (current != null) {
          current.close();
          current = null;
        }
      }
    };
  }
}
