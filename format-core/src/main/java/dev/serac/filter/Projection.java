package dev.serac.filter;

import dev.serac.filter.ValueSet.Range;
import dev.serac.partition.Bucket;
import dev.serac.partition.Plain;
import dev.serac.partition.Temporal;
import dev.serac.partition.Transform;
import dev.serac.partition.Truncate;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.ColumnValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Carries a set of column values through a partition transform. */
final class Projection {
  private Projection() {}

  /** Holds every partition value that any writer may have given to one of {@code values}. */
  static ValueSet through(ValueSet values, Transform transform) {
    Type source = values.type();
    Type result = transform.resultType(source);
    if (transform == Plain.IDENTITY) {
      return values;
    }
    if (transform instanceof Bucket) {
      return values
          .points()
          .map(
              points ->
                  ValueSet.of(
                      result,
                      points.stream()
                          .map(
                              point ->
                                  Objects.requireNonNull(transform.applyToValue(source, point)))
                          .toList()))
          .orElse(ValueSet.all(result));
    }
    List<Range> images = new ArrayList<>();
    for (Range range : values.ranges()) {
      if (transform instanceof Temporal period) {
        addIntegers(images, result, periods(range, period, source));
      } else if (source instanceof DecimalType) {
        images.add(truncateDecimals(range, (Truncate) transform));
      } else if (source == Primitive.INT || source == Primitive.LONG) {
        addIntegers(images, result, Span.of(range, source).truncate((Truncate) transform));
      } else {
        images.add(
            truncateBytes(range, ((Truncate) transform).width(), source == Primitive.STRING));
      }
    }
    return ValueSet.union(result, images);
  }

  /**
   * Exactly the column values whose period is one of {@code periods}, unless they are out of range.
   */
  static Optional<ValueSet> sourcesOf(ValueSet periods, Temporal transform, Type source) {
    try {
      List<Object> cuts = new ArrayList<>();
      for (Object period : periods.cuts()) {
        long start = transform.start(source, (Integer) period);
        cuts.add(source == Primitive.DATE ? (Object) Math.toIntExact(start) : (Object) start);
      }
      return Optional.of(new ValueSet(source, periods.startsInside(), cuts));
    } catch (ArithmeticException | DateTimeException outOfRange) {
      return Optional.empty();
    }
  }

  /** Integers from first to last, which may lie outside their type. */
  private record Span(BigInteger first, BigInteger last) {
    static Span of(long first, long last) {
      return new Span(BigInteger.valueOf(first), BigInteger.valueOf(last));
    }

    static Span of(Type type) {
      return type == Primitive.INT || type == Primitive.DATE
          ? of(Integer.MIN_VALUE, Integer.MAX_VALUE)
          : of(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    static Span of(Range range, Type type) {
      return of(
          range.from() == null ? of(type).first.longValue() : ColumnValues.bits(range.from()),
          range.until() == null ? of(type).last.longValue() : ColumnValues.bits(range.until()) - 1);
    }

    Span truncate(Truncate transform) {
      return new Span(transform.ofUnscaled(first), transform.ofUnscaled(last));
    }
  }

  private static Span periods(Range range, Temporal transform, Type source) {
    Span span = Span.of(range, source);
    long last = transform.unbounded(source, span.last().longValue());
    // Apache Iceberg before 0.11 rounded some periods before 1970 up instead of down.
    boolean mayBeRoundedUp = last < 0 && !(source == Primitive.DATE && transform == Temporal.DAY);
    return Span.of(
        transform.unbounded(source, span.first().longValue()), mayBeRoundedUp ? last + 1 : last);
  }

  /** Other writers let a result that overflows its type wrap around, so those images count too. */
  private static void addIntegers(List<Range> images, Type type, Span span) {
    Span limits = Span.of(type);
    BigInteger cycle = limits.last().subtract(limits.first()).add(BigInteger.ONE);
    for (BigInteger shift : List.of(cycle.negate(), BigInteger.ZERO, cycle)) {
      BigInteger first = span.first().add(shift).max(limits.first());
      BigInteger last = span.last().add(shift).min(limits.last());
      if (first.compareTo(last) <= 0) {
        images.add(
            new Range(
                Values.of(type, first.longValue()),
                ValueSet.successor(Values.of(type, last.longValue()))));
      }
    }
  }

  private static Range truncateDecimals(Range range, Truncate transform) {
    BigDecimal until = (BigDecimal) range.until();
    BigDecimal last = truncate(until == null ? null : until.subtract(until.ulp()), transform);
    return new Range(
        truncate((BigDecimal) range.from(), transform),
        last == null ? null : ValueSet.successor(last));
  }

  private static @Nullable BigDecimal truncate(@Nullable BigDecimal value, Truncate transform) {
    return value == null
        ? null
        : new BigDecimal(transform.ofUnscaled(value.unscaledValue()), value.scale());
  }

  private static Range truncateBytes(Range range, int width, boolean text) {
    Bytes from = (Bytes) range.from();
    Bytes until = (Bytes) range.until();
    // A cut in malformed text is not at a character's edge; cutting it by bytes is safely lower.
    Bytes first = from == null ? null : from.prefix(width, text && from.isValidUtf8());
    if (until == null || (text && !until.isValidUtf8())) {
      return new Range(first, until);
    }
    Bytes last = until.prefix(width, text);
    return new Range(first, last.equals(until) ? until : last.successor());
  }
}
