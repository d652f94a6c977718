package dev.serac.parquet.write;

import dev.serac.parquet.Codec;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** The buffers in which every page of a file is put together, one page at a time. */
final class PageCompressor {
  private final Codec codec;
  private final ByteSink body = new ByteSink();
  private final ByteSink compressed = new ByteSink();
  private final ByteSink header = new ByteSink();

  /** A page as it lies in the file, and its length if it were not compressed. */
  record Page(byte[] bytes, int uncompressedLength) {}

  PageCompressor(Codec codec) {
    this.codec = codec;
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
    int length = body.size() - keptLength;
    compressed.truncate(0);
    compressed.write(body.array(), 0, keptLength);
    compressed.allocate(codec.maxCompressedLength(length));
    int size =
        keptLength
            + codec.compress(body.array(), keptLength, length, compressed.array(), keptLength);
    CRC32 crc = new CRC32();
    crc.update(compressed.array(), 0, size);
    pageHeader
        .setUncompressed_page_size(body.size())
        .setCompressed_page_size(size)
        .setCrc((int) crc.getValue());
    header.truncate(0);
    int headerLength = header.writeThrift(pageHeader, Util::writePageHeader);
    byte[] page = Arrays.copyOf(header.array(), headerLength + size);
    System.arraycopy(compressed.array(), 0, page, headerLength, size);
    return new Page(page, headerLength + body.size());
  }

  long retainedBytes() {
    return (long) body.array().length + compressed.array().length;
  }
}
