package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import dev.serac.storage.InputFile.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;

/**
 * Where each data page of a column chunk lies, from its offset index.
 *
 * @param firstRows of each page, and then the number of rows in the row group
 */
record PageIndex(List<PageLocation> pages, long[] firstRows) {
  static Range bytesOf(ColumnChunk chunk) {
    return new Range(chunk.offset_index_offset, chunk.offset_index_length);
  }

  static @Nullable PageIndex read(FileWindow window, ColumnChunk chunk, long rowCount) {
    Range bytes = bytesOf(chunk);
    if (bytes.length() == 0) {
      return null;
    }
    List<PageLocation> pages =
        window.moveTo(bytes.offset(), bytes.end()).parse(new OffsetIndex()).page_locations;
    long[] firstRows = new long[pages.size() + 1];
    firstRows[pages.size()] = rowCount;
    for (int i = pages.size() - 1; i >= 0; i--) {
      firstRows[i] = pages.get(i).first_row_index;
      if (firstRows[i] >= firstRows[i + 1]) {
        // Empty pages are legal, and reading the headers in turn copes with them.
        return null;
      }
    }
    if (firstRows[0] != 0) {
      throw SeracException.corrupt("an offset index starts at row %d", firstRows[0]);
    }
    return new PageIndex(pages, firstRows);
  }

  int size() {
    return pages.size();
  }

  int pageOf(long row) {
    int found = Arrays.binarySearch(firstRows, row);
    return found >= 0 ? found : -found - 2;
  }

  Range bytesOf(int page) {
    return new Range(pages.get(page).offset, pages.get(page).compressed_page_size);
  }

  /** The dictionary of a chunk, and the pages that hold any of some rows. */
  List<Range> bytesOf(Range chunk, Spans rows) {
    List<Range> ranges = new ArrayList<>();
    ranges.add(new Range(chunk.offset(), pages.get(0).offset - chunk.offset()));
    int page = 0;
    for (int span = 0; span < rows.size(); span++) {
      int last = pageOf(rows.end(span) - 1);
      for (page = Math.max(page, pageOf(rows.start(span))); page <= last; page++) {
        ranges.add(bytesOf(page));
      }
    }
    return ranges;
  }
}
