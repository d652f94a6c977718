package dev.serac.parquet.read;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.parquet.read.FileField.Levels;
import dev.serac.storage.InputFile.Range;
import dev.serac.vector.Column;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Goes forward through the rows of a column chunk. A page is decompressed only once a row in it is
 * wanted, unless that is the only way to count its rows.
 */
final class PageCursor {
  private final Leaf leaf;
  private final Levels levels;
  private final PageSource source;
  private final FileWindow window;
  private final Page page = new Page();
  private final ValueDecoder values;
  private final Entries skipped;
  private RleDecoder definitions = new RleDecoder(page, 0);
  private int[] repetitions = new int[0];

  /** In a page of a repeated column, the first entry of each row, and then the page's end. */
  private int[] rowStarts = new int[0];

  private int pageRows;

  private ColumnChunk chunk = new ColumnChunk();
  private long rowCount;
  private @Nullable ChunkPages pages;
  private @Nullable PageIndex index;

  /** The current page's header, once it has been read. */
  private @Nullable PageHeader header;

  private boolean loaded;
  private long pageEnd;
  private int pageEntries;
  private long row;
  private int entry;

  PageCursor(Leaf leaf, PageSource source) {
    this.leaf = leaf;
    this.levels = leaf.field().levels();
    this.source = source;
    this.window = source.newWindow();
    this.values = new ValueDecoder(leaf);
    this.skipped = new Entries(levels);
  }

  void open(Footer.Group group) {
    chunk = group.chunk(leaf.field());
    rowCount = group.rowCount();
    pages = new ChunkPages(source, window, leaf, chunk.meta_data);
    index = null;
    pageEnd = 0;
  }

  ColumnChunk chunk() {
    return chunk;
  }

  /** Reads the offset index, if there is one, so that pages can be passed over unread. */
  void loadIndex() {
    index = PageIndex.read(window, chunk, rowCount);
  }

  @Nullable PageIndex index() {
    return index;
  }

  Column dictionary() {
    return pages().dictionary();
  }

  /** The parts of the file that reading some rows may touch. */
  List<Range> bytesOf(Spans rows) {
    Range bytes = Footer.bytesOf(chunk.meta_data);
    return index == null ? List.of(bytes) : index.bytesOf(bytes, rows);
  }

  /** Counts the pages of some rows that were never decompressed. */
  void countSkippedPages(long start, long end) {
    pages()
        .countSkipped(
            index == null ? pages().visited() : index.pageOf(end - 1) - index.pageOf(start) + 1);
  }

  private ChunkPages pages() {
    return Objects.requireNonNull(pages);
  }

  /** Returns the row at which that page ends. */
  long moveToPageOf(long target) {
    while (target >= pageEnd) {
      if (index == null) {
        nextPage();
      } else {
        int found = index.pageOf(target);
        row = index.firstRows()[found];
        pageEnd = index.firstRows()[found + 1];
        header = null;
        loaded = false;
      }
    }
    return pageEnd;
  }

  private void nextPage() {
    header = pages().next();
    loaded = false;
    row = pageEnd;
    pageEnd += levels.isRepeated() ? load(header) : ChunkPages.entriesOf(header);
  }

  ValueDecoder values() {
    return values;
  }

  /**
   * Appends the levels of the rows from {@code start} up to {@code end}.
   *
   * @param takeValues is told, page by page, how many values to take from {@link #values}
   */
  void read(long start, long end, Entries entries, IntConsumer takeValues) {
    for (long next = start; next < end; next = row) {
      moveToPageOf(next);
      if (!loaded) {
        loadCurrent();
      }
      // Even at its first row, a page may begin with the end of a row that was passed over.
      if (next > row || entry == 0) {
        skipped.clear();
        values.skip(advance(next, skipped));
      }
      takeValues.accept(advance(Math.min(end, pageEnd), entries));
      // Without an index, the last row of a page may go on in the next ones.
      while (levels.isRepeated() && index == null && row == pageEnd && pages().hasNext()) {
        nextPage();
        takeValues.accept(advance(row, entries));
      }
    }
  }

  /** Takes the page's entries that come before a row, and returns the number of their values. */
  private int advance(long target, Entries entries) {
    int first = entry;
    int rows = (int) (target - row);
    entry = levels.isRepeated() ? rowStarts[pageRows - (int) (pageEnd - target)] : first + rows;
    row = target;
    return entries.add(definitions, repetitions, first, entry - first, rows);
  }

  private void loadCurrent() {
    PageHeader current =
        index == null
            ? Objects.requireNonNull(header)
            : pages().at(index.bytesOf(index.pageOf(row)));
    if (load(current) != pageEnd - row) {
      throw SeracException.corrupt("a page of %s disagrees with its index", leaf.field().name());
    }
  }

  /** Returns the number of rows that start in the page. */
  private int load(PageHeader current) {
    pages().load(current, page);
    loaded = true;
    entry = 0;
    pageEntries = ChunkPages.entriesOf(current);
    Page repetitionBytes;
    Page definitionBytes;
    Page valueBytes = page;
    Encoding encoding;
    if (current.type == PageType.DATA_PAGE_V2) {
      DataPageHeaderV2 v2 = current.data_page_header_v2;
      int levelLength = v2.repetition_levels_byte_length + v2.definition_levels_byte_length;
      valueBytes = page.split(page.remaining() - levelLength);
      repetitionBytes = page.split(v2.repetition_levels_byte_length);
      definitionBytes = page.split(v2.definition_levels_byte_length);
      encoding = v2.encoding;
    } else {
      DataPageHeader v1 = current.data_page_header;
      repetitionBytes = splitLevels(v1.repetition_level_encoding, levels.repetition());
      definitionBytes = splitLevels(v1.definition_level_encoding, levels.present());
      encoding = v1.encoding;
    }
    definitions = new RleDecoder(definitionBytes, RleDecoder.widthOf(levels.present()));
    if (ValueDecoder.usesDictionary(encoding)) {
      values.startDictionary(valueBytes, dictionary());
    } else {
      values.startPlain(valueBytes, encoding, pageEntries);
    }
    return levels.isRepeated() ? readRepetitions(repetitionBytes) : pageEntries;
  }

  private Page splitLevels(Encoding encoding, int max) {
    if (max == 0) {
      return page.split(0);
    }
    return encoding == Encoding.BIT_PACKED
        ? RareEncodings.hybridLevels(page, RleDecoder.widthOf(max), pageEntries)
        : page.split(page.readInt());
  }

  private int readRepetitions(Page bytes) {
    int count = pageEntries;
    if (repetitions.length <= count) {
      Limit.VALUES.check(count);
      repetitions = new int[Page.withSlack(count)];
      rowStarts = new int[repetitions.length];
    }
    int[] all = repetitions;
    int[] starts = rowStarts;
    new RleDecoder(bytes, RleDecoder.widthOf(levels.repetition())).read(all, 0, count);
    int rows = 0;
    for (int i = 0; i < count; i++) {
      starts[rows] = i;
      rows += (all[i] - 1) >>> 31;
    }
    starts[rows] = count;
    pageRows = rows;
    return rows;
  }
}
