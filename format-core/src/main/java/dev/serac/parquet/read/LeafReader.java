package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import java.util.function.IntConsumer;
import org.apache.parquet.format.ColumnMetaData;

/** Reads one primitive column, a row group at a time. */
final class LeafReader implements FieldReader {
  /** A column chunk that is larger than this when uncompressed may not fit one batch. */
  private static final long MAX_BATCH_BYTES = 8 << 20;

  /** Nor may one of lists this long, though runs make it small. */
  private static final long LONG_LIST = 256;

  private final Leaf leaf;
  private final Column column;
  private final IntColumn ids = new IntColumn();
  private final Entries entries;
  private final PageCursor cursor;
  private boolean bulky;
  private boolean allInDictionary;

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
    ColumnMetaData chunk = group.chunk(leaf.field()).meta_data;
    bulky =
        ((leaf.isBinary() || leaf.field().levels().isRepeated())
                && chunk.total_uncompressed_size > MAX_BATCH_BYTES)
            || chunk.num_values / LONG_LIST > group.rowCount();
    allInDictionary = ChunkPages.isAllInDictionary(chunk);
  }

  boolean isAllInDictionary() {
    return allInDictionary;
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
    read(rows, column, count -> cursor.values().read(count, column));
  }

  /** Reads rows of a chunk that {@link #isAllInDictionary} as ids, in place of {@link #read}. */
  IntColumn readIds(Spans rows) {
    read(rows, ids, count -> cursor.values().readIds(count, ids));
    return ids;
  }

  /** Fills the column with the values of some of the ids last read. */
  void lookUp(int[] rows, int count) {
    ids.retain(rows, count);
    column.clear();
    Column dictionary = cursor.dictionary();
    if (!ids.mayHaveNulls()) {
      column.append(dictionary, ids.values(), 0, count);
      return;
    }
    for (int row = 0; row < count; row++) {
      if (ids.isNull(row)) {
        column.appendNull();
      } else {
        column.append(dictionary, ids.values(), row, row + 1);
      }
    }
  }

  private void read(Spans rows, Column target, IntConsumer appendValues) {
    target.clear();
    entries.clear();
    for (int span = 0; span < rows.size(); span++) {
      cursor.read(rows.start(span), rows.end(span), entries, appendValues);
    }
    if (!entries.spread(target)) {
      throw SeracException.corrupt("column %s has values without rows", leaf.field().name());
    }
  }
}
