package dev.serac.parquet.read;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.format.ReadCounters.Counter;
import dev.serac.storage.InputFile.Range;
import dev.serac.vector.Column;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Finds the pages of one column chunk, by its index or else by going from header to header. */
final class ChunkPages {
  private final PageSource source;
  private final FileWindow window;
  private final Leaf leaf;
  private final ColumnMetaData column;
  private final Range bytes;
  private @Nullable Column dictionary;
  private long bodyStart;
  private long nextHeader;
  private long readAheadLimit;
  private long entriesAhead;
  private int visited;
  private int loaded;

  ChunkPages(PageSource source, FileWindow window, Leaf leaf, ColumnMetaData column) {
    this.source = source;
    this.window = window;
    this.leaf = leaf;
    this.column = column;
    this.bytes = Footer.bytesOf(column);
    this.nextHeader = bytes.offset();
    this.entriesAhead = column.num_values;
  }

  static int entriesOf(PageHeader header) {
    return header.type == PageType.DATA_PAGE_V2
        ? header.data_page_header_v2.num_values
        : header.data_page_header.num_values;
  }

  /** A writer falls back to plain pages when its dictionary grows too large. */
  static boolean isAllInDictionary(ColumnMetaData chunk) {
    if (chunk.isSetEncoding_stats()) {
      return !chunk.encoding_stats.isEmpty()
          && chunk.encoding_stats.stream()
              .allMatch(
                  pages ->
                      pages.page_type == PageType.DICTIONARY_PAGE
                          || ValueDecoder.usesDictionary(pages.encoding));
    }
    // RLE_DICTIONARY proves nothing here, since its dictionary page is itself listed as PLAIN.
    return chunk.encodings.contains(Encoding.PLAIN_DICTIONARY)
        && List.of(Encoding.PLAIN_DICTIONARY, Encoding.RLE, Encoding.BIT_PACKED)
            .containsAll(chunk.encodings);
  }

  boolean hasNext() {
    return entriesAhead > 0;
  }

  /** Moves to the next data page that is not empty. */
  PageHeader next() {
    while (true) {
      if (!hasNext()) {
        throw SeracException.corrupt("column %s has too few rows", leaf.field().name());
      }
      PageHeader header = readHeader(nextHeader, bytes.end());
      if (header.type == PageType.DICTIONARY_PAGE) {
        // It is at hand now, and would have to be read again later.
        dictionary = dictionary == null ? decodeDictionary(header) : dictionary;
      } else if (header.type != PageType.INDEX_PAGE && checkedEntries(header) > 0) {
        entriesAhead -= entriesOf(header);
        visited++;
        return header;
      }
    }
  }

  /** Moves to a data page that an index lists, reading nothing around it. */
  PageHeader at(Range page) {
    PageHeader header = fetch(page);
    checkedEntries(header);
    return header;
  }

  /** Takes a page whose length is known in one read. */
  private PageHeader fetch(Range page) {
    window.moveTo(page.offset(), page.end()).require(Math.toIntExact(page.length()));
    return readHeader(page.offset(), page.end());
  }

  private int checkedEntries(PageHeader header) {
    int entries = entriesOf(header);
    if (entries < 0 || entries > entriesAhead) {
      throw SeracException.corrupt("a page of %s claims %d values", leaf.field().name(), entries);
    }
    return entries;
  }

  private PageHeader readHeader(long offset, long limit) {
    // Writers before 1.2.9 left the dictionary's header out of a chunk's size.
    readAheadLimit = Math.max(offset, limit);
    PageHeader header = window.moveTo(offset, readAheadLimit).parse(new PageHeader());
    if (header.compressed_page_size < 0 || header.compressed_page_size > bytes.length()) {
      throw SeracException.corrupt(
          "the page at offset %d claims %d bytes", offset, header.compressed_page_size);
    }
    bodyStart = window.position();
    nextHeader = bodyStart + header.compressed_page_size;
    return header;
  }

  /** Decompresses the page last moved to. */
  void load(PageHeader header, Page page) {
    window.moveTo(bodyStart, Math.max(bodyStart, readAheadLimit));
    source.load(window, header, column, page);
    source.count(Counter.PAGES_READ, 1);
    loaded++;
  }

  /** The chunk's dictionary, in the table's type. Only the first call moves the cursor. */
  Column dictionary() {
    if (dictionary == null) {
      long length = column.data_page_offset - bytes.offset();
      PageHeader header =
          length > 0 && length <= bytes.length()
              ? fetch(new Range(bytes.offset(), length))
              : readHeader(bytes.offset(), bytes.end());
      if (header.type != PageType.DICTIONARY_PAGE) {
        throw SeracException.corrupt("column %s lacks its dictionary", leaf.field().name());
      }
      dictionary = decodeDictionary(header);
    }
    return dictionary;
  }

  private Column decodeDictionary(PageHeader header) {
    Limit.VALUES.check(header.dictionary_page_header.num_values);
    Page page = new Page();
    source.load(window, header, column, page);
    Column values = Column.empty(leaf.type());
    leaf.read(page, header.dictionary_page_header.num_values, values);
    return values;
  }

  /** The pages passed so far: without an index, the only ones known. */
  int visited() {
    return visited;
  }

  void countSkipped(int pages) {
    source.count(Counter.PAGES_SKIPPED, pages - loaded);
  }
}
