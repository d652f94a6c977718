package dev.serac.parquet.write;

import dev.serac.format.ValueStats;
import dev.serac.vector.Column;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** One column of one row group, held as compressed pages until the row group ends. */
final class ChunkWriter {
  private final Leaf leaf;
  private final WriterOptions options;
  private final PageCompressor compressor;
  private final ValueEncoder encoder;
  private final PageBuilder page;
  private final @Nullable BloomBuilder bloom;
  private final ValueStats stats;
  private final List<byte[]> pages = new ArrayList<>();
  private final List<PageLocation> locations = new ArrayList<>();
  private final List<FooterBounds.OfPage> pageBounds = new ArrayList<>();
  private final Map<Encoding, Integer> pageCounts = new EnumMap<>(Encoding.class);
  private long rows;
  private long plainBytes;
  private long compressedBytes;
  private long uncompressedBytes;

  /** A chunk that is in the file, with the indexes that go before the footer. */
  record Written(ColumnChunk chunk, @Nullable ColumnIndex bounds, OffsetIndex offsets) {}

  ChunkWriter(Leaf leaf, WriterOptions options, PageCompressor compressor) {
    this.leaf = leaf;
    this.options = options;
    this.compressor = compressor;
    this.encoder = ValueEncoder.of(leaf, options.dictionaryBytes(leaf.field().id()));
    this.page = new PageBuilder(leaf, options, encoder);
    this.stats = new ValueStats(leaf.field().type());
    WriterOptions.Bloom sizing = options.bloom(leaf.field().id());
    boolean hashable = leaf.element().getType() != Type.BOOLEAN;
    this.bloom = sizing != null && hashable ? new BloomBuilder(sizing, leaf.width()) : null;
  }

  void write(Column column, Entries entries) {
    for (int row = 0; row < entries.tableRows(); ) {
      row += page.append(column, entries, row);
      if (page.isFull()) {
        endPage();
      }
    }
  }

  /** Supposes that the open page will shrink as the finished ones did, and a dictionary by half. */
  long estimatedLength() {
    double ratio = plainBytes == 0 ? 1 : Math.min(1, (double) compressedBytes / plainBytes);
    return compressedBytes + (long) (page.valueBytes() * ratio) + encoder.dictionaryBytes() / 2;
  }

  long retainedBytes() {
    return compressedBytes + page.retainedBytes() + (bloom == null ? 0 : bloom.retainedBytes());
  }

  /** The statistics of the finished pages. */
  ValueStats stats() {
    return stats;
  }

  Written writeTo(FileSink out) {
    if (!page.isEmpty()) {
      endPage();
    }
    ColumnMetaData metadata = describe();
    long start = out.position();
    if (encoder.needsDictionary()) {
      metadata.setDictionary_page_offset(start);
      writeDictionary(out);
    }
    long firstPage = out.position();
    pages.forEach(out::write);
    locations.forEach(location -> location.setOffset(firstPage + location.getOffset()));
    metadata
        .setData_page_offset(firstPage)
        .setTotal_compressed_size(out.position() - start)
        .setTotal_uncompressed_size(uncompressedBytes);
    ColumnIndex bounds = null;
    if (options.hasStatistics(leaf.field().id())) {
      metadata.setStatistics(FooterBounds.statistics(leaf, stats));
      bounds = FooterBounds.index(leaf, pageBounds);
    }
    return new Written(
        new ColumnChunk(start).setMeta_data(metadata), bounds, new OffsetIndex(locations));
  }

  /** Follows the whole row group, so that its chunks lie together. */
  void writeBloomFilter(FileSink out, ColumnChunk chunk) {
    if (bloom != null) {
      chunk.getMeta_data().setBloom_filter_offset(out.position());
      bloom.writeTo(out.buffer());
    }
  }

  private void endPage() {
    plainBytes += page.valueBytes();
    PageBuilder.DataPage finished = page.finish(compressor, bloom);
    byte[] bytes = finished.page().bytes();
    pages.add(bytes);
    locations.add(new PageLocation(compressedBytes, bytes.length, rows));
    pageBounds.add(FooterBounds.OfPage.of(leaf, finished.stats()));
    pageCounts.merge(finished.encoding(), 1, Integer::sum);
    stats.merge(finished.stats());
    rows += finished.rows();
    compressedBytes += bytes.length;
    uncompressedBytes += finished.page().uncompressedLength();
  }

  private ColumnMetaData describe() {
    Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
    encodings.addAll(pageCounts.keySet());
    ColumnMetaData metadata =
        new ColumnMetaData()
            .setType(leaf.element().getType())
            .setPath_in_schema(leaf.path())
            .setCodec(compressor.codec())
            .setNum_values(stats.valueCount());
    if (encoder.needsDictionary()) {
      encodings.add(dictionaryEncoding());
      metadata.addToEncoding_stats(
          new PageEncodingStats(PageType.DICTIONARY_PAGE, dictionaryEncoding(), 1));
    }
    PageType type = options.version2 ? PageType.DATA_PAGE_V2 : PageType.DATA_PAGE;
    pageCounts.forEach(
        (encoding, count) ->
            metadata.addToEncoding_stats(new PageEncodingStats(type, encoding, count)));
    return metadata.setEncodings(List.copyOf(encodings));
  }

  private void writeDictionary(FileSink out) {
    ByteSink body = compressor.newBody();
    encoder.writeDictionary(body);
    if (bloom != null) {
      bloom.addPlain(body, 0);
    }
    PageHeader header =
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(
                new DictionaryPageHeader(encoder.dictionarySize(), dictionaryEncoding()));
    PageCompressor.Page dictionary = compressor.finish(header, 0);
    out.write(dictionary.bytes());
    uncompressedBytes += dictionary.uncompressedLength();
  }

  private Encoding dictionaryEncoding() {
    return options.version2 ? Encoding.PLAIN : Encoding.PLAIN_DICTIONARY;
  }
}
