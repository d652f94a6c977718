package dev.serac.manifest;

import dev.serac.manifest.ManifestEntry.Status;
import dev.serac.manifest.ManifestFile.Count;
import dev.serac.manifest.ManifestFile.FieldSummary;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums up entries as a manifest list describes them. */
final class Tally {
  private final int[] files = new int[Status.values().length];
  private final long[] rows = new long[files.length];
  private final List<Range> ranges;
  private long minSequenceNumber = Long.MAX_VALUE;

  Tally(StructType partitionType) {
    ranges = partitionType.fields().stream().map(field -> new Range(field.type())).toList();
  }

  void add(ManifestEntry entry) {
    files[entry.status().code()]++;
    rows[entry.status().code()] += entry.file().recordCount();
    if (entry.isLive() && entry.dataSequenceNumber() != ManifestEntry.UNASSIGNED) {
      minSequenceNumber = Math.min(minSequenceNumber, entry.dataSequenceNumber());
    }
    for (int i = 0; i < ranges.size(); i++) {
      ranges.get(i).add(entry.file().partition().values().get(i));
    }
  }

  Count count(Status status) {
    return new Count(files[status.code()], rows[status.code()]);
  }

  long minSequenceNumber() {
    return minSequenceNumber == Long.MAX_VALUE ? ManifestEntry.UNASSIGNED : minSequenceNumber;
  }

  List<FieldSummary> summaries() {
    return ranges.stream().map(Range::summary).toList();
  }

  private static final class Range {
    private final Type type;
    private boolean containsNull;
    private boolean containsNaN;
    private @Nullable Object lower;
    private @Nullable Object upper;

    Range(Type type) {
      this.type = type;
    }

    void add(@Nullable Object given) {
      if (given == null) {
        containsNull = true;
        return;
      }
      Object value = type == Primitive.UNKNOWN ? given : Values.of(type, given);
      if (type.isFloatingPoint() && Double.isNaN(((Number) value).doubleValue())) {
        containsNaN = true;
        return;
      }
      lower = lower == null || compare(value, lower) < 0 ? value : lower;
      upper = upper == null || compare(value, upper) > 0 ? value : upper;
    }

    /** Unlike SQL, bounds put -0.0 before 0.0. */
    private int compare(Object left, Object right) {
      return type.isFloatingPoint()
          ? Double.compare(((Number) left).doubleValue(), ((Number) right).doubleValue())
          : Values.compare(left, right);
    }

    FieldSummary summary() {
      return new FieldSummary(
          containsNull,
          containsNaN,
          lower == null ? null : Values.toBinary(lower),
          upper == null ? null : Values.toBinary(upper));
    }
  }
}
