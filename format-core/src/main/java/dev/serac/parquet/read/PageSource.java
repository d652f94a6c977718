package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadCounters.Counter;
import dev.serac.parquet.Codec;
import dev.serac.storage.InputFile;
import java.util.EnumMap;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;

/** What the columns of one open file share to turn stored pages into bytes. */
final class PageSource implements AutoCloseable {
  /** Some writers misstate a chunk's uncompressed size, so only larger pages are held to it. */
  private static final int PLAUSIBLE_PAGE_SIZE = 16 << 20;

  private final InputFile file;
  private final ReadCounters counters;
  private final Map<CompressionCodec, Codec> codecs = new EnumMap<>(CompressionCodec.class);
  private final CRC32 checksum = new CRC32();

  PageSource(InputFile file, ReadCounters counters) {
    this.file = file;
    this.counters = counters;
  }

  FileWindow newWindow() {
    return new FileWindow(file);
  }

  void count(Counter counter, long amount) {
    counters.add(counter, amount);
  }

  /**
   * Checks and decompresses the page at a window's cursor. The levels of a version 2 page, which
   * are never compressed, are put after its values.
   */
  void load(FileWindow window, PageHeader header, ColumnMetaData column, Page page) {
    int size = header.uncompressed_page_size;
    int stored = header.compressed_page_size;
    DataPageHeaderV2 v2 = header.data_page_header_v2;
    int levels =
        v2 == null ? 0 : v2.repetition_levels_byte_length + v2.definition_levels_byte_length;
    if (levels < 0
        || levels > Math.min(size, stored)
        || size > Math.max(PLAUSIBLE_PAGE_SIZE, column.total_uncompressed_size)) {
      throw SeracException.corrupt("a page of %d bytes claims to hold %d", stored, size);
    }
    int offset = window.require(stored);
    byte[] source = window.buffer();
    if (header.isSetCrc()) {
      checksum.reset();
      checksum.update(source, offset, stored);
      if ((int) checksum.getValue() != header.crc) {
        throw SeracException.corrupt("the page at offset %d fails its checksum", window.position());
      }
    }
    byte[] target = page.reset(size);
    if (size > levels) {
      boolean compressed = v2 == null || v2.is_compressed;
      codecs
          .computeIfAbsent(compressed ? column.codec : CompressionCodec.UNCOMPRESSED, Codec::of)
          .decompress(source, offset + levels, stored - levels, target, size - levels);
    }
    System.arraycopy(source, offset, target, size - levels, levels);
  }

  @Override
  public void close() {
    codecs.values().forEach(Codec::close);
    file.close();
  }
}
