package dev.serac.filter;

import dev.serac.schema.Schema;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** Finds the rows of a batch that match a filter. It is thread-safe, and worth reusing. */
public interface RowFilter {
  /**
   * Narrows the first {@code count} ascending {@code rows} in place to those that match.
   *
   * @param columns gives the column of a field id
   * @return the number of rows left
   */
  int select(IntFunction<Column> columns, int[] rows, int count);

  /** Keeps the matching rows of a batch of some schema, by changing its columns in place. */
  default Batch retain(Batch batch, Schema schema) {
    int[] rows = Rows.range(0, batch.size());
    return batch.retain(rows, select(id -> batch.column(schema, id), rows, rows.length));
  }

  static RowFilter of(Filter filter) {
    if (filter instanceof Predicate predicate) {
      Term term = predicate.term();
      ValueMatcher matcher = ValueMatcher.of(predicate.values());
      return (columns, rows, count) -> {
        Column column = term.transform().apply(term.sourceType(), columns.apply(term.fieldId()));
        return matcher.select(column, predicate.matchesNull(), rows, count);
      };
    }
    if (filter instanceof Filter.Or) {
      RowFilter rejected = of(filter.complement());
      return (columns, rows, count) -> {
        int[] dropped = Arrays.copyOf(rows, count);
        return subtract(rows, count, dropped, rejected.select(columns, dropped, count));
      };
    }
    if (filter == Truth.FALSE || filter == Truth.UNKNOWN) {
      return (columns, rows, count) -> 0;
    }
    List<RowFilter> parts = filter.conjuncts().stream().map(RowFilter::of).toList();
    return (columns, rows, count) -> {
      int left = count;
      for (int i = 0; i < parts.size() && left > 0; i++) {
        left = parts.get(i).select(columns, rows, left);
      }
      return left;
    };
  }

  private static int subtract(int[] rows, int count, int[] dropped, int droppedCount) {
    int kept = 0;
    int next = 0;
    for (int i = 0; i < count; i++) {
      if (next < droppedCount && dropped[next] == rows[i]) {
        next++;
      } else {
        rows[kept++] = rows[i];
      }
    }
    return kept;
  }
}
