package dev.serac.parquet.write;

import dev.serac.vector.Column;
import dev.serac.vector.ListColumn;
import dev.serac.vector.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Some table rows, followed down to one field: an entry for each pair of levels to be written.
 *
 * @param rows for each entry, its row in the field's column or, if a null or an empty list ended it
 *     on the way, the complement of its definition level
 * @param definition the level of the entries that have a row
 * @param allPresent whether every entry has a row
 * @param repeats null until a list or map is on the way
 */
record Entries(int[] rows, int definition, boolean allPresent, @Nullable Repeats repeats) {
  /**
   * @param levels each entry's repetition level
   * @param rowStarts each table row's first entry, then the number of entries
   */
  record Repeats(int depth, int[] levels, int[] rowStarts) {}

  static Entries ofRows(int from, int to) {
    return new Entries(Rows.range(from, to), 0, true, null);
  }

  int tableRows() {
    return repeats == null ? rows.length : repeats.rowStarts().length - 1;
  }

  int firstOf(int tableRow) {
    return repeats == null ? tableRow : repeats.rowStarts()[tableRow];
  }

  /** Steps into an optional field, ending the entries at which it is null. */
  Entries intoOptional(Column column) {
    if (!column.mayHaveNulls()) {
      return new Entries(rows, definition + 1, allPresent, repeats);
    }
    boolean[] nulls = column.nulls();
    int[] next = new int[rows.length];
    int signs = 0;
    for (int i = 0; i < rows.length; i++) {
      next[i] = rows[i] >= 0 && nulls[rows[i]] ? ~definition : rows[i];
      signs |= next[i];
    }
    return new Entries(next, definition + 1, signs >= 0, repeats);
  }

  /** Steps from lists to their elements. */
  Entries intoElements(ListColumn lists) {
    int[] lengths = lists.lengths();
    int total = 0;
    for (int row : rows) {
      total = Math.addExact(total, row < 0 ? 1 : Math.max(1, lengths[row]));
    }
    int depth = repeats == null ? 1 : repeats.depth() + 1;
    int[] next = new int[total];
    int[] levels = new int[total];
    int[] rowStarts = new int[tableRows() + 1];
    int signs = 0;
    int count = 0;
    int tableRow = 0;
    for (int i = 0; i < rows.length; i++) {
      int row = rows[i];
      levels[count] = repeats == null ? 0 : repeats.levels()[i];
      if (levels[count] == 0) {
        rowStarts[tableRow++] = count;
      }
      int first = row < 0 ? row : lengths[row] == 0 ? ~definition : lists.starts()[row];
      signs |= first;
      next[count++] = first;
      for (int element = 1; first >= 0 && element < lengths[row]; element++) {
        levels[count] = depth;
        next[count++] = first + element;
      }
    }
    rowStarts[tableRow] = total;
    return new Entries(next, definition + 1, signs >= 0, new Repeats(depth, levels, rowStarts));
  }
}
