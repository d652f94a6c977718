package dev.serac.maintain.compact;

import dev.serac.data.write.WriteSpec;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Tells from files' bounds which of them overlap in one sort key. */
record Overlaps(SortOrder.Key key, Type source, MetricsMode mode) {
  /** {@code reach} is the highest upper bound that a file ending at {@code lower} could show. */
  private record Range(ScanFile file, Object lower, Object reach, Object upper) {
    /** Sorted files may share the value at which one ends, so that one does not count. */
    boolean holds(Object value) {
      return Values.compare(reach, value) <= 0 && Values.compare(value, upper) < 0;
    }
  }

  static Overlaps of(SortOrder.Key key, WriteSpec write) {
    return new Overlaps(
        key,
        write.schema().require(key.sourceId()).field().type(),
        write.metricsModes().forField(key.sourceId()));
  }

  /** Whether a file's bounds say where its keys lie. */
  boolean isKnown(ScanFile file) {
    return rangeOf(file) != null;
  }

  /** The files with known ranges in ascending order, those that overlap in one list. */
  List<List<ScanFile>> clusters(List<ScanFile> files) {
    List<Range> ranges =
        ranges(files).stream()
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

  /** The files whose ranges hold the value that the most ranges hold. */
  List<ScanFile> deepest(List<ScanFile> files) {
    List<Range> ranges =
        ranges(files).stream()
            .filter(range -> range.holds(range.reach()))
            .sorted(Comparator.comparing(Range::reach, Values::compare))
            .toList();
    Queue<Range> open = new PriorityQueue<>(Comparator.comparing(Range::upper, Values::compare));
    List<Range> most = List.of();
    for (Range range : ranges) {
      open.add(range);
      while (!open.element().holds(range.reach())) {
        open.remove();
      }
      most = open.size() > most.size() ? List.copyOf(open) : most;
    }
    return most.stream().map(Range::file).toList();
  }

  private List<Range> ranges(List<ScanFile> files) {
    return files.stream().map(this::rangeOf).filter(Objects::nonNull).toList();
  }

  private @Nullable Range rangeOf(ScanFile file) {
    ColumnMetrics metrics = file.file().metrics().columns().get(key.sourceId());
    Bytes lower = metrics == null ? null : metrics.lowerBound();
    Bytes upper = metrics == null ? null : metrics.upperBound();
    if (lower == null
        || upper == null
        || Values.fromBound(source, lower) == null
        || Values.fromBound(source, upper) == null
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
    return Objects.requireNonNull(
        key.transform().applyToValue(source, Values.fromBinary(source, bound)));
  }
}
