package dev.serac.parquet.write;

import dev.serac.parquet.Codec;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Puts one column's pages together, in buffers that the columns of a row group share. */
final class PageCompressor {
  /** A page that keeps more of its length than this is noise, such as measurements or hashes. */
  private static final double NOISE = 0.85;

  /** What gzip's search for repeats must save to be worth tripling the time. */
  private static final double WORTHWHILE = 0.01;

  private static final int PAGES_PER_TRIAL = 8;
  private static final int LEAST_TRIAL_BYTES = 64 << 10;

  private final Codec codec;
  private final ByteSink body;
  private final ByteSink compressed;
  private int pagesWithoutSearch;

  /** A page as it lies in the file, and its length if it were not compressed. */
  record Page(byte[] bytes, int uncompressedLength) {}

  PageCompressor(Codec codec) {
    this(codec, new ByteSink(), new ByteSink());
  }

  private PageCompressor(Codec codec, ByteSink body, ByteSink compressed) {
    this.codec = codec;
    this.body = body;
    this.compressed = compressed;
  }

  PageCompressor forAnotherColumn() {
    return new PageCompressor(codec, body, compressed);
  }

  CompressionCodec codec() {
    return codec.name();
  }

  /** Starts a page, and returns where its body goes. */
  ByteSink newBody() {
    body.truncate(0);
    return body;
  }

  /** Compresses all but the body's first {@code keptLength} bytes, and completes the header. */
  Page finish(PageHeader pageHeader, int keptLength) {
    compressed.truncate(0);
    compressed.write(body.array(), 0, keptLength);
    if (pageHeader.isSetDictionary_page_header()) {
      pagesWithoutSearch = 0;
    }
    int size = keptLength + compress(keptLength, body.size() - keptLength);
    CRC32 crc = new CRC32();
    crc.update(compressed.array(), 0, size);
    pageHeader
        .setUncompressed_page_size(body.size())
        .setCompressed_page_size(size)
        .setCrc((int) crc.getValue());
    compressed.truncate(size);
    int headerLength = compressed.writeThrift(pageHeader, Util::writePageHeader);
    byte[] page = new byte[headerLength + size];
    System.arraycopy(compressed.array(), size, page, 0, headerLength);
    System.arraycopy(compressed.array(), 0, page, headerLength, size);
    return new Page(page, headerLength + body.size());
  }

  /** Skips gzip's search for a few pages after one in which it found nothing, while noise lasts. */
  private int compress(int offset, int length) {
    int room = codec.maxCompressedLength(length);
    compressed.allocate(room);
    if (pagesWithoutSearch > 0) {
      int size =
          codec.compressWithoutSearch(body.array(), offset, length, compressed.array(), offset);
      if (size > NOISE * length) {
        pagesWithoutSearch--;
        return size;
      }
      pagesWithoutSearch = 0;
    }
    int size = codec.compress(body.array(), offset, length, compressed.array(), offset);
    if (codec.maySkipSearch() && size > NOISE * length && length >= LEAST_TRIAL_BYTES) {
      int spare = compressed.allocate(room);
      int plainer =
          codec.compressWithoutSearch(body.array(), offset, length, compressed.array(), spare);
      pagesWithoutSearch = plainer - size < WORTHWHILE * size ? PAGES_PER_TRIAL - 1 : 0;
    }
    return size;
  }

  long retainedBytes() {
    return (long) body.array().length + compressed.array().length;
  }
}
