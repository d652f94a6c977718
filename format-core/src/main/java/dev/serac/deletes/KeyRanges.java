package dev.serac.deletes;

import dev.serac.format.ColumnMetrics;
import dev.serac.manifest.ContentFile;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The bounds of a file's key columns, by which equality deletes that cannot match are left out. */
record KeyRanges(List<Range> ranges) implements Serializable {
  record Range(int fieldId, Object lower, Object upper, boolean mayHaveNull)
      implements Serializable {
    /** In equality deletes, null equals null. */
    boolean isApartFrom(Range other) {
      return !(mayHaveNull && other.mayHaveNull)
          && (Values.compare(upper, other.lower) < 0 || Values.compare(other.upper, lower) < 0);
    }
  }

  static KeyRanges of(ContentFile file, Collection<Integer> fieldIds, Schema fields) {
    List<Range> ranges = new ArrayList<>();
    for (int fieldId : fieldIds) {
      ColumnMetrics metrics = file.metrics().columns().get(fieldId);
      if (metrics != null) {
        fields.find(fieldId).flatMap(path -> range(path, metrics)).ifPresent(ranges::add);
      }
    }
    return new KeyRanges(ranges);
  }

  private static Optional<Range> range(FieldPath path, ColumnMetrics metrics) {
    Type type = path.field().type();
    Object lower = Values.fromBound(type, metrics.lowerBound());
    Object upper = Values.fromBound(type, metrics.upperBound());
    // Bounds leave NaN out, and writers disagree on the order of UUIDs.
    boolean usable = type.isOrdered() && !type.isFloatingPoint() && type != Primitive.UUID;
    if (!usable || lower == null || upper == null) {
      return Optional.empty();
    }
    // Some writers do not count the rows in which a parent struct is null.
    boolean noNulls =
        path.isNeverNull() || (path.steps().size() == 1 && Objects.equals(metrics.nullCount(), 0L));
    return Optional.of(new Range(path.field().id(), lower, upper, !noNulls));
  }

  boolean mayShareKeyWith(KeyRanges other) {
    for (Range mine : ranges) {
      for (Range theirs : other.ranges) {
        if (mine.fieldId() == theirs.fieldId() && mine.isApartFrom(theirs)) {
          return false;
        }
      }
    }
    return true;
  }
}
