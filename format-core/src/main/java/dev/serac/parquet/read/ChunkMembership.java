package dev.serac.parquet.read;

import dev.serac.filter.Predicate;
import dev.serac.filter.RowFilter;
import dev.serac.partition.Plain;
import dev.serac.schema.Bytes;
import dev.serac.storage.InputFile;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.Rows;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/**
 * Asks a column chunk's dictionary or bloom filter whether it holds any of a predicate's values.
 */
final class ChunkMembership {
  private final InputFile file;
  private final IdentityHashMap<Predicate, RowFilter> rowFilters = new IdentityHashMap<>();

  ChunkMembership(InputFile file) {
    this.file = file;
  }

  boolean mayContain(LeafReader reader, Predicate predicate) {
    ColumnMetaData chunk = reader.cursor().chunk().meta_data;
    Leaf leaf = reader.leaf();
    // Neither a dictionary nor a bloom filter knows of nulls.
    if (predicate.values().isAll()
        || (predicate.matchesNull() && LeafStatistics.nullCount(leaf, chunk) != 0)) {
      return true;
    }
    if (reader.isAllInDictionary()) {
      Column values = reader.cursor().dictionary();
      RowFilter filter = rowFilters.computeIfAbsent(predicate, RowFilter::of);
      return filter.select(id -> values, Rows.range(0, values.size()), values.size()) > 0;
    }
    if (!chunk.isSetBloom_filter_offset()
        || !leaf.isVerbatim()
        || predicate.term().transform() != Plain.IDENTITY) {
      return true;
    }
    Optional<List<Object>> points = predicate.values().points();
    return points.isEmpty() || passesBloomFilter(leaf, chunk.bloom_filter_offset, points.get());
  }

  private boolean passesBloomFilter(Leaf leaf, long offset, List<Object> values) {
    FileWindow window = new FileWindow(file).moveTo(offset, file.length());
    BloomFilterHeader header = window.parse(new BloomFilterHeader());
    if (!header.algorithm.isSetBLOCK()
        || !header.hash.isSetXXHASH()
        || !header.compression.isSetUNCOMPRESSED()) {
      return true;
    }
    BloomFilter filter = new BlockSplitBloomFilter(file.read(window.position(), header.numBytes));
    return values.stream().anyMatch(value -> mayHold(filter, leaf, value));
  }

  private static boolean mayHold(BloomFilter filter, Leaf leaf, Object value) {
    Type physical = leaf.field().element().type;
    if (value instanceof Bytes bytes) {
      return filter.findHash(filter.hash(Binary.fromConstantByteArray(bytes.toArray())));
    }
    if (value instanceof BigDecimal decimal) {
      return mayHold(filter, leaf, decimal);
    }
    if (leaf.type().isFloatingPoint()) {
      // Zero and NaN each have more than one bit pattern.
      double number = ((Number) value).doubleValue();
      if (number == 0 || Double.isNaN(number)) {
        return true;
      }
    }
    return physical == Type.BOOLEAN || mayHold(filter, leaf, ColumnValues.bits(value));
  }

  private static boolean mayHold(BloomFilter filter, Leaf leaf, BigDecimal value) {
    if (!leaf.isBinary()) {
      return mayHold(filter, leaf, value.unscaledValue().longValue());
    }
    byte[] minimal = value.unscaledValue().toByteArray();
    if (leaf.width() < minimal.length) {
      // The bytes of a decimal of variable length may be padded in any way.
      return leaf.width() < 0;
    }
    byte[] padded = new byte[leaf.width()];
    Arrays.fill(padded, (byte) (minimal[0] >> 7));
    System.arraycopy(minimal, 0, padded, padded.length - minimal.length, minimal.length);
    return filter.findHash(filter.hash(Binary.fromConstantByteArray(padded)));
  }

  private static boolean mayHold(BloomFilter filter, Leaf leaf, long bits) {
    return filter.findHash(
        leaf.width() == Integer.BYTES ? filter.hash((int) bits) : filter.hash(bits));
  }
}
