package dev.serac.orc;

import dev.serac.filter.Bounds;
import dev.serac.filter.Containers;
import dev.serac.filter.Predicate;
import dev.serac.filter.Term;
import dev.serac.partition.Plain;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.util.BloomFilter;

/**
 * A file's stripes, or a stripe's row groups, for pruning.
 *
 * @param columns the file's columns by field id
 * @param statistics for a column's number its statistics in each group, or none
 * @param blooms for a column's number its bloom filter in each group, or none
 */
record RowGroups(
    OrcFooter file,
    Map<Integer, TypeDescription> columns,
    List<Long> rowCounts,
    IntFunction<List<OrcProto.ColumnStatistics>> statistics,
    IntFunction<List<OrcProto.BloomFilter>> blooms)
    implements Containers {
  /** Enough for one false positive in 2^64. A damaged count could take minutes for each test. */
  private static final int MAX_HASH_FUNCTIONS = 64;

  @Override
  public int size() {
    return rowCounts.size();
  }

  @Override
  public List<Bounds> boundsOf(Term term) {
    TypeDescription column = columns.get(term.fieldId());
    List<OrcProto.ColumnStatistics> groups =
        column == null ? List.of() : statistics.apply(column.getId());
    int size = size();
    if (column == null || groups.size() != size) {
      return List.of();
    }
    Type type = term.sourceType();
    Bounds bounds =
        new Bounds(
            Plain.IDENTITY,
            Column.empty(type),
            Column.empty(type),
            new boolean[size],
            new boolean[size],
            new boolean[size]);
    for (int i = 0; i < size; i++) {
      OrcProto.ColumnStatistics stats = groups.get(i);
      ColumnSummary summary = ColumnSummary.of(file, column, type, stats);
      ColumnValues.append(bounds.lower(), type, summary == null ? null : summary.lower());
      ColumnValues.append(bounds.upper(), type, summary == null ? null : summary.upper());
      bounds.noNulls()[i] = stats.getNumberOfValues() == rowCounts.get(i);
      bounds.noValues()[i] = stats.hasNumberOfValues() && stats.getNumberOfValues() == 0;
      bounds.noNaNs()[i] = summary != null || bounds.noValues()[i];
    }
    return List.of(bounds);
  }

  @Override
  public boolean mayContain(Predicate predicate, int group) {
    TypeDescription column = columns.get(predicate.term().fieldId());
    if (column == null
        || predicate.matchesNull()
        || predicate.term().transform() != Plain.IDENTITY
        || !hashesAsStored(column, predicate.term().type())
        || predicate.values().points().isEmpty()) {
      return true;
    }
    List<OrcProto.BloomFilter> filters = blooms.apply(column.getId());
    if (filters.size() != size()) {
      return true;
    }

    OrcProto.BloomFilter stored = filters.get(group);
    if (stored.getNumHashFunctions() > MAX_HASH_FUNCTIONS
        || stored.getUtf8Bitset().size() < Long.BYTES) {
      return true;
    }
    long[] bits = new long[stored.getUtf8Bitset().size() / Long.BYTES];
    stored
        .getUtf8Bitset()
        .asReadOnlyByteBuffer()
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(bits);
    BloomFilter filter = new BloomFilter(bits, stored.getNumHashFunctions());
    return predicate
        .values()
        .points()
        .map(points -> points.stream().anyMatch(point -> mayHold(filter, point)))
        .orElse(true);
  }

  /** Other types are padded, rescaled or rebased between the filter and the value that is read. */
  private boolean hashesAsStored(TypeDescription column, Type type) {
    return switch (column.getCategory()) {
      case BYTE, SHORT, INT, LONG -> true;
      case STRING, VARCHAR, BINARY -> !(type instanceof DecimalType);
      case DATE -> type == Primitive.DATE && !file.rebasesCalendar();
      default -> false;
    };
  }

  private static boolean mayHold(BloomFilter filter, Object value) {
    if (value instanceof Bytes bytes) {
      return filter.testBytes(bytes.toArray(), 0, bytes.length());
    }
    return !(value instanceof Integer || value instanceof Long)
        || filter.testLong(((Number) value).longValue());
  }
}
