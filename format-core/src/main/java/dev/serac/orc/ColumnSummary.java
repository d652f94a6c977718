package dev.serac.orc;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.time.LocalDate;
import org.apache.orc.OrcFile.WriterVersion;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/**
 * The bounds that can be trusted in one column's statistics, in a field's present type.
 *
 * @param exact false if the bounds had to be widened
 */
record ColumnSummary(Object lower, Object upper, boolean exact) {
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
  private static final long MILLIS_PER_DAY = 86_400_000;

  /** Statistics drop fractions of a millisecond, and are a second out before 1970. */
  private static final long TIMESTAMP_SLACK_MILLIS = 1001;

  /** The bounds, or null for none. A float column that has them holds no NaN. */
  static @Nullable ColumnSummary of(
      OrcFooter file, TypeDescription column, Type type, OrcProto.ColumnStatistics stats) {
    long firstDay = file.rebasesCalendar() ? FIRST_GREGORIAN_DAY : Long.MIN_VALUE;
    if (stats.getNumberOfValues() == 0 || !file.hasFix(WriterVersion.HIVE_8732)) {
      return null;
    }
    return switch (column.getCategory()) {
      case BOOLEAN -> type == Primitive.BOOLEAN ? ofBooleans(stats) : null;
      case BYTE, SHORT, INT, LONG -> ofIntegers(type, stats.getIntStatistics());
      case FLOAT, DOUBLE -> ofFloats(type, stats.getDoubleStatistics());
      case STRING, VARCHAR ->
          type == Primitive.STRING ? ofStrings(stats.getStringStatistics()) : null;
      case DECIMAL ->
          type instanceof DecimalType && file.hasFix(WriterVersion.ORC_517)
              ? ofDecimals(type, stats.getDecimalStatistics())
              : null;
      case DATE -> type == Primitive.DATE ? ofDates(stats.getDateStatistics(), firstDay) : null;
      // These bounds are wall-clock times, which say little of instants.
      case TIMESTAMP ->
          type.isTimestamp() && !type.hasZone()
              ? ofTimestamps(type, stats.getTimestampStatistics(), firstDay)
              : null;
      case TIMESTAMP_INSTANT ->
          type.isTimestamp() ? ofTimestamps(type, stats.getTimestampStatistics(), firstDay) : null;
      default -> null;
    };
  }

  private static @Nullable ColumnSummary ofBooleans(OrcProto.ColumnStatistics stats) {
    if (stats.getBucketStatistics().getCountCount() == 0) {
      return null;
    }
    long trues = stats.getBucketStatistics().getCount(0);
    return new ColumnSummary(trues == stats.getNumberOfValues(), trues > 0, true);
  }

  private static @Nullable ColumnSummary ofIntegers(Type type, OrcProto.IntegerStatistics stats) {
    boolean isInteger = type == Primitive.INT || type == Primitive.LONG || type == Primitive.TIME;
    return isInteger && stats.hasMinimum() && stats.hasMaximum()
        ? exactly(type, stats.getMinimum(), stats.getMaximum())
        : null;
  }

  /** A NaN spoils the bounds of all that it is merged with, and shows only in the sum. */
  private static @Nullable ColumnSummary ofFloats(Type type, OrcProto.DoubleStatistics stats) {
    if (!type.isFloatingPoint()
        || !(stats.hasMinimum() && stats.hasMaximum() && stats.hasSum())
        || Double.isNaN(stats.getSum())) {
      return null;
    }
    return type == Primitive.FLOAT
        ? exactly(type, (float) stats.getMinimum(), (float) stats.getMaximum())
        : exactly(type, stats.getMinimum(), stats.getMaximum());
  }

  /** Bytes that are not UTF-8 reach the statistics as U+FFFD, which sorts elsewhere. */
  private static @Nullable ColumnSummary ofStrings(OrcProto.StringStatistics stats) {
    return stats.hasMinimum()
            && stats.hasMaximum()
            && (stats.getMinimum() + stats.getMaximum()).indexOf(0xFFFD) < 0
        ? exactly(Primitive.STRING, stats.getMinimum(), stats.getMaximum())
        : null;
  }

  private static @Nullable ColumnSummary ofDecimals(Type type, OrcProto.DecimalStatistics stats) {
    return stats.hasMinimum() && stats.hasMaximum()
        ? exactly(type, stats.getMinimum(), stats.getMaximum())
        : null;
  }

  private static @Nullable ColumnSummary ofDates(OrcProto.DateStatistics stats, long firstDay) {
    return stats.hasMinimum() && stats.hasMaximum() && stats.getMinimum() >= firstDay
        ? exactly(Primitive.DATE, stats.getMinimum(), stats.getMaximum())
        : null;
  }

  private static @Nullable ColumnSummary ofTimestamps(
      Type type, OrcProto.TimestampStatistics stats, long firstDay) {
    long unitsPerMilli = Values.unitsPerSecond(type) / 1000;
    long limit = Long.MAX_VALUE / unitsPerMilli - 2 * TIMESTAMP_SLACK_MILLIS;
    long lower = stats.getMinimumUtc();
    long upper = stats.getMaximumUtc();
    if (!stats.hasMinimumUtc()
        || !stats.hasMaximumUtc()
        || lower < -limit
        || upper > limit
        || Math.floorDiv(lower, MILLIS_PER_DAY) < firstDay) {
      return null;
    }
    return new ColumnSummary(
        (lower - TIMESTAMP_SLACK_MILLIS) * unitsPerMilli,
        (upper + 2 * TIMESTAMP_SLACK_MILLIS) * unitsPerMilli,
        false);
  }

  private static ColumnSummary exactly(Type type, Object lower, Object upper) {
    return new ColumnSummary(Values.of(type, lower), Values.of(type, upper), true);
  }
}
