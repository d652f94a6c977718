package dev.serac.filter;

import dev.serac.schema.Bytes;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A set of non-null values of one type, in SQL's order.
 *
 * <p>Ascending {@code cuts} split the type's values into runs that are alternately in and out of
 * the set. Each cut is the first value of a run, so membership is the parity of a value's
 * <i>rank</i>: the number of cuts at or below it.
 *
 * @param startsInside whether the run below the first cut is in the set
 */
public record ValueSet(Type type, boolean startsInside, List<Object> cuts) implements Serializable {

  /** The values from {@code from} up to but not including {@code until}; null is unbounded. */
  public record Range(@Nullable Object from, @Nullable Object until) {
    boolean isPoint() {
      return from != null && until != null && until.equals(successor(from));
    }
  }

  public ValueSet {
    // No value lies below a cut at the minimum, and such an empty run would look inhabited.
    if (!cuts.isEmpty() && isMinimum(cuts.get(0))) {
      startsInside = !startsInside;
      cuts = cuts.subList(1, cuts.size());
    }
    cuts = List.copyOf(cuts);
  }

  public static ValueSet none(Type type) {
    return new ValueSet(type, false, List.of());
  }

  public static ValueSet all(Type type) {
    return new ValueSet(type, true, List.of());
  }

  public static ValueSet of(Type type, Collection<?> values) {
    return union(type, values.stream().map(value -> new Range(value, successor(value))).toList());
  }

  public static ValueSet range(Type type, @Nullable Object from, @Nullable Object until) {
    return union(type, List.of(new Range(from, until)));
  }

  /** The values in any of the ranges, which may be empty, unordered or overlapping. */
  public static ValueSet union(Type type, List<Range> ranges) {
    List<Range> sorted = new ArrayList<>(ranges);
    sorted.sort(Comparator.comparing(Range::from, Comparator.nullsFirst(Values::compare)));
    boolean startsInside = !sorted.isEmpty() && sorted.get(0).from() == null;
    List<Object> cuts = new ArrayList<>();
    for (Range range : sorted) {
      Object from = range.from();
      Object until = range.until();
      Object covered = cuts.isEmpty() ? null : cuts.get(cuts.size() - 1);
      if (!isBelow(from, until) || !isBelow(covered, until)) {
        continue;
      }
      if (covered != null && !(from != null && isBelow(covered, from))) {
        cuts.remove(cuts.size() - 1);
      } else if (from != null) {
        cuts.add(from);
      }
      if (until == null) {
        break;
      }
      cuts.add(until);
    }
    return new ValueSet(type, startsInside, cuts);
  }

  static ValueSet intersection(List<ValueSet> sets) {
    if (sets.size() == 1) {
      return sets.get(0);
    }
    List<Range> excluded =
        sets.stream().flatMap(set -> set.complement().ranges().stream()).toList();
    return union(sets.get(0).type, excluded).complement();
  }

  public ValueSet complement() {
    return new ValueSet(type, !startsInside, cuts);
  }

  /** A superset of at most {@code maxRanges} ranges, made by joining neighbours. */
  public ValueSet widenedTo(int maxRanges) {
    List<Range> ranges = ranges();
    if (ranges.size() <= maxRanges) {
      return this;
    }
    int step = (ranges.size() + maxRanges - 1) / maxRanges;
    List<Range> joined = new ArrayList<>();
    for (int first = 0; first < ranges.size(); first += step) {
      Range last = ranges.get(Math.min(first + step, ranges.size()) - 1);
      joined.add(new Range(ranges.get(first).from(), last.until()));
    }
    return union(type, joined);
  }

  public boolean isEmpty() {
    return cuts.isEmpty() && !startsInside;
  }

  public boolean isAll() {
    return cuts.isEmpty() && startsInside;
  }

  /** Whether values of a given rank are in the set. */
  boolean isInside(int rank) {
    return startsInside == (rank % 2 == 0);
  }

  public List<Range> ranges() {
    List<Range> ranges = new ArrayList<>();
    for (int rank = startsInside ? 0 : 1; rank <= cuts.size(); rank += 2) {
      ranges.add(
          new Range(
              rank == 0 ? null : cuts.get(rank - 1), rank == cuts.size() ? null : cuts.get(rank)));
    }
    return ranges;
  }

  /**
   * Lists the values, if they are few beside the number of cuts, for look-ups by hash. A
   * floating-point zero stands for both zeros, and NaN for every NaN.
   */
  public Optional<List<Object>> points() {
    long limit = 1024 + 8L * cuts.size();
    List<Object> points = new ArrayList<>();
    for (Range range : ranges()) {
      Object value = range.from();
      if (value == null || range.until() == null || (value instanceof Bytes && !range.isPoint())) {
        return Optional.empty();
      }
      for (; value != null && isBelow(value, range.until()); value = successor(value)) {
        points.add(value);
        if (points.size() > limit) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(points);
  }

  /** The next value in SQL's order, or null after the last. */
  public static @Nullable Object successor(Object value) {
    if (value instanceof Integer number) {
      return number == Integer.MAX_VALUE ? null : number + 1;
    }
    if (value instanceof Long number) {
      return number == Long.MAX_VALUE ? null : number + 1;
    }
    if (value instanceof Float number) {
      return number.isNaN()
          ? null
          : number == Float.POSITIVE_INFINITY ? Float.NaN : Math.nextUp(number);
    }
    if (value instanceof Double number) {
      return number.isNaN()
          ? null
          : number == Double.POSITIVE_INFINITY ? Double.NaN : Math.nextUp(number);
    }
    if (value instanceof Boolean flag) {
      return flag ? null : true;
    }
    return value instanceof BigDecimal number
        ? number.add(number.ulp())
        : ((Bytes) value).successor();
  }

  /** Every task of a MERGE reads its keys, and Java's serialization is slow for many objects. */
  private Object writeReplace() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(packed);
    for (Object cut : cuts) {
      byte[] bytes = Values.toBinary(cut).toArray();
      out.writeInt(bytes.length);
      out.write(bytes);
    }
    return new Packed(type, startsInside, packed.toByteArray());
  }

  private record Packed(Type type, boolean startsInside, byte[] cuts) implements Serializable {
    private Object readResolve() {
      List<Object> values = new ArrayList<>();
      for (ByteBuffer in = ByteBuffer.wrap(cuts); in.hasRemaining(); ) {
        int length = in.getInt();
        values.add(Values.fromBinary(type, Bytes.copyOf(cuts, in.position(), length)));
        in.position(in.position() + length);
      }
      return new ValueSet(type, startsInside, values);
    }
  }

  private static boolean isMinimum(Object value) {
    return List.of(
            false,
            Integer.MIN_VALUE,
            Long.MIN_VALUE,
            Float.NEGATIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Bytes.EMPTY)
        .contains(value);
  }

  /** Compares a lower end with an upper end, either of which may be unbounded. */
  private static boolean isBelow(@Nullable Object lower, @Nullable Object upper) {
    return lower == null || upper == null || Values.compare(lower, upper) < 0;
  }
}
