package dev.serac.parquet.write;

import dev.serac.format.ValueStats;
import dev.serac.vector.Column;
import java.util.Arrays;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Gathers one column's levels and values into data pages, each of which ends where a row does. */
final class PageBuilder {
  private final Leaf leaf;
  private final WriterOptions options;
  private final ValueEncoder encoder;
  private final Levels repetitions;
  private final Levels definitions;
  private ValueStats stats;
  private int rows;
  private long valueBytes;
  private boolean full;

  record DataPage(PageCompressor.Page page, Encoding encoding, int rows, ValueStats stats) {}

  /** The values among some entries: {@code rows[from..to)} of their column. */
  private record Present(int[] rows, int from, int to) {
    static Present among(Entries entries, int from, int to) {
      if (entries.allPresent()) {
        return new Present(entries.rows(), from, to);
      }
      int[] rows = Arrays.copyOfRange(entries.rows(), from, to);
      int count = 0;
      for (int row : rows) {
        rows[count] = row;
        count += ~row >>> 31;
      }
      return new Present(rows, 0, count);
    }
  }

  PageBuilder(Leaf leaf, WriterOptions options, ValueEncoder encoder) {
    this.leaf = leaf;
    this.options = options;
    this.encoder = encoder;
    this.repetitions = new Levels(leaf.maxRepetition());
    this.definitions = new Levels(leaf.maxDefinition());
    this.stats = new ValueStats(leaf.field().type());
  }

  /** Takes as many table rows from {@code firstRow} on as the page has room for, at least one. */
  int append(Column column, Entries entries, int firstRow) {
    int count = Math.min(entries.tableRows() - firstRow, options.pageRows - rows);
    int from = entries.firstOf(firstRow);
    while (true) {
      int to = entries.firstOf(firstRow + count);
      Present present = Present.among(entries, from, to);
      long bytes = encoder.plainBytes(column, present.rows(), present.from(), present.to());
      // Each entry counts as a byte at least, so that long lists of nulls fill a page too.
      full |= Math.max(valueBytes + bytes, stats.valueCount() + to - from) > options.pageBytes;
      if (count > 1
          && Math.max(bytes, to - from)
              > Math.max(options.pageBytes - valueBytes, options.pageBytes / 8)) {
        count /= 2;
        continue;
      }
      appendLevels(entries, from, to);
      encoder.append(
          column, present.rows(), present.from(), present.to(), Math.toIntExact(bytes), stats);
      stats.count(to - from, to - from - (present.to() - present.from()));
      valueBytes += bytes;
      rows += count;
      return count;
    }
  }

  boolean isFull() {
    return full || rows == options.pageRows;
  }

  boolean isEmpty() {
    return rows == 0;
  }

  /** The length of the page's values in the plain encoding. */
  long valueBytes() {
    return valueBytes;
  }

  long retainedBytes() {
    return repetitions.retainedBytes() + definitions.retainedBytes() + encoder.retainedBytes();
  }

  /** Ends the page and starts another. */
  DataPage finish(PageCompressor compressor, @Nullable BloomBuilder bloom) {
    ByteSink body = compressor.newBody();
    repetitions.drainTo(body, !options.version2);
    int repetitionsEnd = body.size();
    definitions.drainTo(body, !options.version2);
    int levelsEnd = body.size();
    Encoding encoding = Encoding.PLAIN;
    if (encoder.drainTo(body, valueBytes, stats)) {
      encoding = options.version2 ? Encoding.RLE_DICTIONARY : Encoding.PLAIN_DICTIONARY;
    } else if (bloom != null) {
      bloom.addPlain(body, levelsEnd);
    }
    if (stats.lower() != null && stats.upper() != null) {
      leaf.checkFits(stats.lower());
      leaf.checkFits(stats.upper());
    }
    PageHeader header = header(encoding, repetitionsEnd, levelsEnd - repetitionsEnd);
    DataPage page =
        new DataPage(
            compressor.finish(header, options.version2 ? levelsEnd : 0), encoding, rows, stats);
    stats = new ValueStats(leaf.field().type());
    rows = 0;
    valueBytes = 0;
    full = false;
    return page;
  }

  private void appendLevels(Entries entries, int from, int to) {
    if (entries.repeats() != null) {
      repetitions.append(entries.repeats().levels(), from, to);
    }
    if (entries.allPresent()) {
      definitions.appendHighest(to - from);
    } else {
      definitions.appendDefinitions(entries.rows(), from, to);
    }
  }

  private PageHeader header(Encoding encoding, int repetitionBytes, int definitionBytes) {
    int count = (int) stats.valueCount();
    if (!options.version2) {
      return new PageHeader()
          .setType(PageType.DATA_PAGE)
          .setData_page_header(new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE));
    }
    return new PageHeader()
        .setType(PageType.DATA_PAGE_V2)
        .setData_page_header_v2(
            new DataPageHeaderV2(
                count, (int) stats.nullCount(), rows, encoding, definitionBytes, repetitionBytes));
  }
}
