package dev.serac.parquet.read;

import dev.serac.error.Limit;
import dev.serac.parquet.read.FileField.Levels;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.ListColumn;
import dev.serac.vector.LongColumn;
import java.util.Arrays;

/**
 * The definition and repetition levels of one leaf in a batch, from which the nulls and lengths of
 * every field above it follow.
 */
final class Entries {
  private final Levels leaf;
  private int[] definitions = new int[0];
  private int[] repetitions = new int[0];
  private boolean[] nulls = new boolean[0];
  private int[] valueRows = new int[0];
  private int size;
  private int tableRows;

  /** While each entry has a value, which is usual, the definitions are not written down. */
  private boolean complete;

  Entries(Levels leaf) {
    this.leaf = leaf;
  }

  void clear() {
    size = 0;
    tableRows = 0;
    complete = true;
  }

  /** Adds a page's next entries, which start some rows, and returns how many have a value. */
  int add(RleDecoder pageDefinitions, int[] pageRepetitions, int offset, int count, int rows) {
    tableRows += rows;
    int start = size;
    size = Math.addExact(start, count);
    if (leaf.isRepeated()) {
      Limit.VALUES.check(size);
      repetitions = withRoom(repetitions);
      System.arraycopy(pageRepetitions, offset, repetitions, start, count);
    }
    int present = leaf.present();
    if (present == 0 || pageDefinitions.skipIfAll(present, count)) {
      if (!complete) {
        definitions = withRoom(definitions);
        Arrays.fill(definitions, start, size, present);
      }
      return count;
    }
    writeDown(start);
    int[] levels = definitions;
    pageDefinitions.read(levels, start, count);
    int absent = 0;
    for (int i = start; i < start + count; i++) {
      absent += (levels[i] - present) >>> 31;
    }
    return count - absent;
  }

  private void writeDown(int count) {
    definitions = withRoom(definitions);
    if (complete) {
      Arrays.fill(definitions, 0, count, leaf.present());
      complete = false;
    }
  }

  private int[] withRoom(int[] levels) {
    return levels.length >= size
        ? levels
        : Arrays.copyOf(levels, Math.max(size, 2 * levels.length));
  }

  /**
   * Moves the leaf's values, which were read side by side, apart to their rows, and marks the other
   * rows null. Returns false if the levels do not give each value a row.
   */
  boolean spread(Column column) {
    int count = column.size();
    if (complete) {
      return count == size;
    }
    valueRows = withRoom(valueRows);
    int[] targets = valueRows;
    int[] levels = definitions;
    int belowPresent = leaf.present() - 1;
    int belowReached = leaf.reached() - 1;
    int values = 0;
    int rows = 0;
    for (int i = 0; i < size; i++) {
      targets[values] = rows;
      values += (belowPresent - levels[i]) >>> 31;
      rows += (belowReached - levels[i]) >>> 31;
    }
    if (values == count && rows > count) {
      spread(column, targets, rows);
    }
    return values == count;
  }

  private static void spread(Column column, int[] targets, int rows) {
    int count = column.size();
    column.resize(rows);
    boolean[] flags = column.nulls();
    Arrays.fill(flags, 0, rows, true);
    for (int i = 0; i < count; i++) {
      flags[targets[i]] = false;
    }
    if (column instanceof LongColumn longs) {
      long[] values = longs.values();
      for (int i = count - 1; i >= 0; i--) {
        values[targets[i]] = values[i];
      }
    } else if (column instanceof BytesColumn bytes) {
      scatter(bytes.starts(), targets, count);
      if (bytes.dictionary() == null) {
        scatter(bytes.lengths(), targets, count);
      }
    } else {
      scatter(((IntColumn) column).values(), targets, count);
    }
  }

  private static void scatter(int[] values, int[] targets, int count) {
    for (int i = count - 1; i >= 0; i--) {
      values[targets[i]] = values[i];
    }
  }

  /** Sizes the column of a field above the leaf, and marks its nulls. */
  void shape(Levels field, Column column) {
    boolean outer = field.repetition() < leaf.repetition();
    if (complete && !(outer && field.isRepeated())) {
      column.resize(outer ? tableRows : size);
      return;
    }
    writeDown(size);
    if (nulls.length <= size) {
      nulls = new boolean[definitions.length + 1];
    }
    int rows = 0;
    int anyNull = 0;
    for (int i = 0; i < size; i++) {
      int isNull = (definitions[i] - field.present()) >>> 31;
      int isRow = isRow(field, outer ? repetitions[i] : 0, definitions[i]);
      nulls[rows] = isNull != 0;
      anyNull |= isNull & isRow;
      rows += isRow;
    }
    column.resize(rows);
    if (anyNull != 0) {
      System.arraycopy(nulls, 0, column.nulls(), 0, rows);
    }
  }

  /** Gives each row of a list its elements, and returns their number. */
  int slice(Levels list, ListColumn column) {
    int[] starts = column.starts();
    int rows = column.size();
    boolean innermost = list.repetition() + 1 == leaf.repetition();
    int elements =
        complete && innermost ? startsOfFull(list, starts, rows) : starts(list, starts, rows);
    int[] lengths = column.lengths();
    for (int row = 0; row < rows - 1; row++) {
      lengths[row] = starts[row + 1] - starts[row];
    }
    if (rows > 0) {
      lengths[rows - 1] = elements - starts[rows - 1];
    }
    return elements;
  }

  /** Where no list is null or empty and none lies within, each entry is an element. */
  private int startsOfFull(Levels list, int[] starts, int rows) {
    int[] levels = repetitions;
    int inner = list.repetition() + 1;
    for (int i = 0, row = 0; i < size && row < rows; i++) {
      starts[row] = i;
      row += (levels[i] - inner) >>> 31;
    }
    return size;
  }

  private int starts(Levels list, int[] starts, int rows) {
    writeDown(size);
    Levels element = list.ofElements();
    int row = 0;
    int elements = 0;
    for (int i = 0; i < size; i++) {
      if (row < rows) {
        starts[row] = elements;
      }
      row += isRow(list, repetitions[i], definitions[i]);
      elements += isRow(element, repetitions[i], definitions[i]);
    }
    return elements;
  }

  /** Whether an optional field is null in a row where its parent is not. */
  boolean hasOwnNull(Levels field) {
    for (int i = 0; !complete && i < size; i++) {
      if (definitions[i] == field.present() - 1) {
        return true;
      }
    }
    return false;
  }

  /** One if an entry starts a row of a field, else zero; lengths are too random to branch on. */
  private static int isRow(Levels field, int repetition, int definition) {
    return ~((field.repetition() - repetition) | (definition - field.reached())) >>> 31;
  }
}
