package dev.serac.parquet.read;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.Map;
import java.util.TimeZone;
import org.apache.parquet.format.FileMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Whether Spark wrote a file in the Julian-Gregorian calendar, as it did before 3.0 and still does
 * in its LEGACY mode, and the conversion to Iceberg's proleptic Gregorian one. A value keeps the
 * date and time that its writer would have shown.
 *
 * @param dates whether dates and 64-bit timestamps need converting
 * @param int96 whether INT96 timestamps do
 * @param zoneId the writer's time zone, or UTC if it recorded none
 */
record LegacyCalendar(boolean dates, boolean int96, String zoneId) {
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  /** Before 1900, the old and new Java libraries also disagree on the offsets of time zones. */
  private static final long FIRST_AGREED_MICROS = -2_208_988_800_000_000L;

  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final String SPARK = "org.apache.spark.";

  static LegacyCalendar of(FileMetaData metadata) {
    Map<String, @Nullable String> keys = new HashMap<>();
    if (metadata.isSetKey_value_metadata()) {
      metadata.key_value_metadata.forEach(pair -> keys.put(pair.key, pair.value));
    }
    String version = keys.get(SPARK + "version");
    String zoneId = keys.get(SPARK + "timeZone");
    return new LegacyCalendar(
        isBefore(version, "3.0.0") || keys.containsKey(SPARK + "legacyDateTime"),
        isBefore(version, "3.1.0") || keys.containsKey(SPARK + "legacyINT96"),
        zoneId == null ? "UTC" : zoneId);
  }

  private static boolean isBefore(@Nullable String version, String release) {
    return version != null && version.indexOf('.') == 1 && version.compareTo(release) < 0;
  }

  static long rebaseDays(long days) {
    return days >= FIRST_GREGORIAN_DAY
        ? days
        : shown(days * MILLIS_PER_DAY, TimeZone.getTimeZone(ZoneOffset.UTC))
            .toLocalDate()
            .toEpochDay();
  }

  long rebaseMicros(long micros) {
    if (micros >= FIRST_AGREED_MICROS) {
      return micros;
    }
    TimeZone zone = TimeZone.getTimeZone(zoneId);
    Instant second = shown(Math.floorDiv(micros, 1000), zone).atZone(zone.toZoneId()).toInstant();
    return second.getEpochSecond() * 1_000_000 + Math.floorMod(micros, 1_000_000);
  }

  /** The local time, to the second, that the old calendar gives an instant. */
  private static LocalDateTime shown(long millis, TimeZone zone) {
    Calendar old = new GregorianCalendar(zone);
    old.setTimeInMillis(millis);
    // Adding the days lets a leap day that only the old calendar has spill into March.
    return LocalDate.of(old.get(Calendar.YEAR), old.get(Calendar.MONTH) + 1, 1)
        .with(ChronoField.ERA, old.get(Calendar.ERA))
        .plusDays(old.get(Calendar.DAY_OF_MONTH) - 1)
        .atTime(old.get(Calendar.HOUR_OF_DAY), old.get(Calendar.MINUTE), old.get(Calendar.SECOND));
  }
}
