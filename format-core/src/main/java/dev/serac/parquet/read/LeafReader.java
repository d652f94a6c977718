package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import dev.serac.parquet.read.FileField.Levels;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;

/** Reads one primitive column, a row group at a time. */
final class LeafReader implements FieldReader {
  /** A column chunk that is larger than this when uncompressed may not fit one batch. */
  private static final long MAX_BATCH_BYTES = 8 << 20;

  private final Leaf leaf;
  private final Column column;
  private final Entries entries;
  private final PageCursor cursor;
  private boolean bulky;

  LeafReader(Leaf leaf, Column column, PageSource source) {
    this.leaf = leaf;
    this.column = column;
    this.entries = new Entries(leaf.field().levels());
    this.cursor = new PageCursor(leaf, source);
  }

  Leaf leaf() {
    return leaf;
  }

  Column column() {
    return column;
  }

  PageCursor cursor() {
    return cursor;
  }

  @Override
  public Entries entries() {
    return entries;
  }

  void open(Footer.Group group) {
    cursor.open(group);
    bulky =
        (leaf.isBinary() || leaf.field().levels().isRepeated())
            && group.chunk(leaf.field()).meta_data.total_uncompressed_size > MAX_BATCH_BYTES;
  }

  /**
   * Where a batch that starts at a row must end. Rows of a bulky column can be of any size, so its
   * batches hold no more than one page.
   */
  long batchLimit(long row) {
    return bulky ? cursor.moveToPageOf(row) : Long.MAX_VALUE;
  }

  @Override
  public void read(Spans rows) {
    column.clear();
    entries.clear();
    for (int span = 0; span < rows.size(); span++) {
      cursor.read(rows.start(span), rows.end(span), entries, column);
    }
    int values = column.size();
    Levels levels = leaf.field().levels();
    entries.shape(levels, column);
    if (column.size() < values) {
      throw SeracException.corrupt("column %s has values without rows", leaf.field().name());
    }
    if (column.size() > values) {
      spread(values);
    }
  }

  /** Moves the values, which were read side by side, apart to their rows. */
  private void spread(int values) {
    boolean[] nulls = column.nulls();
    if (column instanceof LongColumn longs) {
      long[] array = longs.values();
      for (int row = column.size() - 1, from = values - 1; from >= 0 && from < row; row--) {
        array[row] = array[from];
        from -= nulls[row] ? 0 : 1;
      }
    } else if (column instanceof BytesColumn bytes) {
      spread(bytes.starts(), nulls, values);
      if (bytes.dictionary() == null) {
        spread(bytes.lengths(), nulls, values);
      }
    } else {
      spread(((IntColumn) column).values(), nulls, values);
    }
  }

  private void spread(int[] array, boolean[] nulls, int values) {
    for (int row = column.size() - 1, from = values - 1; from >= 0 && from < row; row--) {
      array[row] = array[from];
      from -= nulls[row] ? 0 : 1;
    }
  }
}
