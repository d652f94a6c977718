package dev.serac.inspect;

import dev.serac.format.BatchReader;
import dev.serac.vector.Column;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a metadata table, to be produced on an executor.
 *
 * @param bytes how much must be read for them
 */
record RowSource(long bytes, Opener opener) implements Serializable {
  private static final long OPEN_COST = 8 << 10;

  /** May read ahead, on any thread. What it returns is called on the task's own. */
  interface Opener extends Serializable {
    Function<RowBatcher, BatchReader> open();
  }

  /** A row is a list with a single value for each column, and a struct's value is such a list. */
  interface Rows extends Serializable {
    /** May read ahead, but leaves no file open until the stream is used. */
    Stream<? extends List<?>> open();
  }

  /** Stands for a map that is already in columnar form. */
  interface Copy {
    void appendTo(Column column);
  }

  static RowSource of(List<? extends List<?>> rows) {
    return ofRows(0, rows::stream);
  }

  static RowSource ofRows(long bytes, Rows rows) {
    return new RowSource(
        bytes,
        () -> {
          Stream<? extends List<?>> opened = rows.open();
          return batcher -> batcher.read(opened);
        });
  }

  double weight() {
    return (double) Math.max(bytes, OPEN_COST);
  }

  /** A row that computes only the values which a query uses. */
  static List<@Nullable Object> lazyRow(int size, IntFunction<@Nullable Object> values) {
    return new AbstractList<>() {
      @Override
      public @Nullable Object get(int index) {
        return values.apply(index);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }
}
