package dev.serac.maintain.compact;

import dev.serac.format.ColumnMetrics;
import dev.serac.format.MetricsMode;
import dev.serac.partition.Bucket;
import dev.serac.partition.Plain;
import dev.serac.partition.SortOrder;
import dev.serac.scan.ScanFile;
import dev.serac.schema.Bytes;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells from files' bounds which of them overlap in the first key of a sort order. */
record KeyRanges(SortOrder.Key key, Type source, MetricsMode mode) {
  /** {@code reach} is the highest upper bound that a file ending at {@code lower} could show. */
  private record Range(ScanFile file, Object lower, Object reach, Object upper) {}

  /** Whether a file's bounds say where its keys lie. */
  boolean isKnown(ScanFile file) {
    return rangeOf(file) != null;
  }

  /** The files with known ranges in ascending order, those that overlap in one list. */
  List<List<ScanFile>> clusters(List<ScanFile> files) {
    List<Range> ranges =
        files.stream()
            .map(this::rangeOf)
            .filter(Objects::nonNull)
            .sorted(
                Comparator.comparing(Range::lower, Values::compare)
                    .thenComparing(Range::upper, Values::compare))
            .toList();
    List<List<ScanFile>> clusters = new ArrayList<>();
    Object highest = null;
    for (Range range : ranges) {
      // Sorted files may share the value at which one ends and the next begins.
      if (highest == null || Values.compare(highest, range.reach()) <= 0) {
        clusters.add(new ArrayList<>());
      }
      clusters.get(clusters.size() - 1).add(range.file());
      if (highest == null || Values.compare(range.upper(), highest) > 0) {
        highest = range.upper();
      }
    }
    return clusters;
  }

  private @Nullable Range rangeOf(ScanFile file) {
    ColumnMetrics metrics = file.file().metrics().columns().get(key.sourceId());
    Bytes lower = metrics == null ? null : metrics.lowerBound();
    Bytes upper = metrics == null ? null : metrics.upperBound();
    if (lower == null
        || upper == null
        || key.transform() instanceof Bucket
        || key.transform() == Plain.VOID) {
      return null;
    }
    boolean truncatable = source == Primitive.STRING || source == Primitive.BINARY;
    Bytes reach = truncatable ? mode.upperBound(source, lower.successor()) : lower;
    return new Range(
        file, valueOf(lower), valueOf(Objects.requireNonNullElse(reach, lower)), valueOf(upper));
  }

  private Object valueOf(Bytes bound) {
    Column column = Column.empty(source);
    ColumnValues.append(column, source, Values.fromBinary(source, bound));
    Column transformed = key.transform().apply(source, column);
    return Objects.requireNonNull(
        ColumnValues.get(transformed, key.transform().resultType(source), 0));
  }
}
