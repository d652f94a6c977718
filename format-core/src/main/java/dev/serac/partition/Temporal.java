package dev.serac.partition;

import dev.serac.error.SeracException;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import java.time.LocalDate;
import java.util.Locale;

/** Whole years, months, days or hours since 1970 in UTC, rounded down. */
public enum Temporal implements Transform {
  YEAR,
  MONTH,
  DAY,
  HOUR;

  private static final long EPOCH_YEAR = 1970;

  @Override
  public boolean accepts(Type source) {
    return source.isTimestamp() || (source == Primitive.DATE && this != HOUR);
  }

  @Override
  public Type resultType(Type source) {
    return this == DAY ? Primitive.DATE : Primitive.INT;
  }

  @Override
  public Column apply(Type source, Column input) {
    IntColumn periods = new IntColumn();
    for (int row = 0; row < input.size(); row++) {
      if (input.isNull(row)) {
        periods.appendNull();
      } else {
        periods.append(of(source, input.number(row)));
      }
    }
    return periods;
  }

  /** The period that holds a date or timestamp. */
  public int of(Type source, long value) {
    long period = unbounded(source, value);
    if (period != (int) period) {
      throw SeracException.invalid(
          "The %s of %s does not fit an int. Leave that row out, or use days.",
          this, Values.toText(source, value));
    }
    return (int) period;
  }

  /** As {@link #of}, for periods that may not fit an int. */
  public long unbounded(Type source, long value) {
    long periods = Math.floorDiv(value, unit(source));
    if (this == HOUR || this == DAY) {
      return periods;
    }
    LocalDate date = LocalDate.ofEpochDay(periods);
    long years = date.getYear() - EPOCH_YEAR;
    return this == YEAR ? years : years * 12 + date.getMonthValue() - 1;
  }

  /** The first date or timestamp of a period. It throws if that is out of range. */
  public long start(Type source, int period) {
    long units =
        switch (this) {
          case YEAR -> LocalDate.EPOCH.plusYears(period).toEpochDay();
          case MONTH -> LocalDate.EPOCH.plusMonths(period).toEpochDay();
          case DAY, HOUR -> period;
        };
    return Math.multiplyExact(units, unit(source));
  }

  /** The length of an hour for {@link #HOUR}, and of a day for the rest. */
  private long unit(Type source) {
    if (source == Primitive.DATE) {
      return 1;
    }
    return this == HOUR ? Values.unitsPerDay(source) / 24 : Values.unitsPerDay(source);
  }

  /** Prints a period as in partition paths: 2026, 2026-07, 2026-07-14 or 2026-07-14-10. */
  public String toText(int period) {
    return switch (this) {
      case YEAR -> String.format(Locale.ROOT, "%04d", EPOCH_YEAR + period);
      case MONTH ->
          String.format(
              Locale.ROOT,
              "%s-%02d",
              YEAR.toText(Math.floorDiv(period, 12)),
              Math.floorMod(period, 12) + 1);
      case DAY -> LocalDate.ofEpochDay(period).toString();
      case HOUR ->
          String.format(
              Locale.ROOT,
              "%s-%02d",
              DAY.toText(Math.floorDiv(period, 24)),
              Math.floorMod(period, 24));
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
