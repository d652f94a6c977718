package dev.serac.parquet.write;

import java.nio.ByteBuffer;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.XxHash;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;

/** One column chunk's bloom filter. Unless told its size, it starts large and is folded to fit. */
final class BloomBuilder {
  private static final int BLOCK = BlockSplitBloomFilter.LOWER_BOUND_BYTES;

  private final WriterOptions.Bloom options;
  private final int width;
  private final BlockSplitBloomFilter filter;
  private final XxHash hash = new XxHash();
  private long distinctValues;

  BloomBuilder(WriterOptions.Bloom options, int width) {
    this.options = options;
    this.width = width;
    int maxBytes =
        Integer.highestOneBit(
            Math.min(options.maxBytes(), BlockSplitBloomFilter.UPPER_BOUND_BYTES));
    this.filter =
        new BlockSplitBloomFilter(
            options.distinctValues() > 0 ? bytesFor(options.distinctValues()) : maxBytes, maxBytes);
  }

  /** Adds the plainly encoded values that follow an offset. */
  void addPlain(ByteSink values, int offset) {
    ByteBuffer value = ByteBuffer.wrap(values.array());
    for (int start = offset; start < values.size(); start = value.limit()) {
      int length = width;
      if (width == Leaf.VARIABLE_WIDTH) {
        length = ByteSink.getInt(values.array(), start);
        start += Integer.BYTES;
      }
      long code = hash.hashByteBuffer(value.limit(start + length).position(start));
      if (!filter.findHash(code)) {
        filter.insertHash(code);
        distinctValues++;
      }
    }
  }

  long retainedBytes() {
    return filter.getBitsetSize();
  }

  void writeTo(ByteSink out) {
    ByteSink bits = new ByteSink();
    int size = bits.writeThrift(filter, BlockSplitBloomFilter::writeTo);
    int needed = bytesFor(Math.max(distinctValues, options.distinctValues()));
    // A value's block is the top bits of its hash, so a filter of half the size merges neighbours.
    byte[] bytes = bits.array();
    for (; size / 2 >= needed; size /= 2) {
      for (int i = 0; i < size / 2; i++) {
        int left = i / BLOCK * 2 * BLOCK + i % BLOCK;
        bytes[i] = (byte) (bytes[left] | bytes[left + BLOCK]);
      }
    }
    out.writeThrift(
        ParquetMetadataConverter.toBloomFilterHeader(filter).setNumBytes(size),
        Util::writeBloomFilterHeader);
    out.write(bytes, 0, size);
  }

  private int bytesFor(long values) {
    int bits = BlockSplitBloomFilter.optimalNumOfBits(values, options.falsePositiveRate());
    return Math.max(BLOCK, bits / Byte.SIZE);
  }
}
