package dev.serac.spark.table;

import dev.serac.error.SeracException;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.Versions;
import dev.serac.settings.Settings;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** A user's choice of a table's version, in any of its spellings. */
public record Selector(Kind kind, String value) {
  /** What the value is. Timestamps are in milliseconds. */
  public enum Kind {
    SNAPSHOT_ID,
    AT_TIMESTAMP,
    BRANCH,
    TAG,
    VERSION
  }

  private static final Pattern SUFFIX =
      Pattern.compile(
          "(?:(snapshot_id|at_timestamp)_(-?\\d{1,19}))|(?:(branch|tag)_(.+))",
          Pattern.CASE_INSENSITIVE);

  public static Selector atMicros(long micros) {
    return new Selector(Kind.AT_TIMESTAMP, Long.toString(Math.floorDiv(micros, 1000)));
  }

  /** Reads the last part of a name such as {@code db.events.branch_audit}. */
  static Optional<Selector> ofSuffix(String suffix) {
    Matcher match = SUFFIX.matcher(suffix);
    if (!match.matches()) {
      return Optional.empty();
    }
    int group = match.group(1) == null ? 3 : 1;
    Kind kind = Kind.valueOf(match.group(group).toUpperCase(Locale.ROOT));
    return Optional.of(new Selector(kind, match.group(group + 1)));
  }

  /** Reads the time-travel options, of which a read may have one. */
  public static Optional<Selector> ofOptions(CaseInsensitiveStringMap options) {
    List<Selector> given = new ArrayList<>();
    Map.of(
            "snapshot-id", Kind.SNAPSHOT_ID,
            "as-of-timestamp", Kind.AT_TIMESTAMP,
            "branch", Kind.BRANCH,
            "tag", Kind.TAG,
            "versionAsOf", Kind.VERSION)
        .forEach(
            (option, kind) -> {
              if (options.get(option) != null) {
                given.add(new Selector(kind, options.get(option)));
              }
            });
    if (options.get("timestampAsOf") != null) {
      given.add(ofTimestamp(options.get("timestampAsOf").strip()));
    }
    if (given.size() > 1) {
      throw contradiction(given.get(0), given.get(1));
    }
    return given.stream().findFirst();
  }

  /** As in Spark, digits alone are seconds. */
  private static Selector ofTimestamp(String text) {
    if (text.matches("\\d{1,15}")) {
      return new Selector(Kind.AT_TIMESTAMP, text + "000");
    }
    ZoneId zone = DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone());
    Option<Object> micros = DateTimeUtils.stringToTimestamp(UTF8String.fromString(text), zone);
    if (micros.isEmpty()) {
      throw SeracException.invalid(
          "timestampAsOf is '%s'. Set it to a time such as 2026-07-14 10:00:00, or to seconds since 1970.",
          text);
    }
    return atMicros((long) micros.get());
  }

  static SeracException contradiction(Selector one, Selector other) {
    return SeracException.invalid(
        "Cannot read both %s and %s. Choose one version of the table.", one, other);
  }

  Snapshot snapshot(TableMetadata table) {
    return switch (kind) {
      case SNAPSHOT_ID -> Versions.byId(table, number("snapshot-id"));
      case AT_TIMESTAMP -> Versions.asOf(table, time().toEpochMilli());
      case BRANCH, TAG -> Versions.byRef(table, value);
      case VERSION -> Versions.resolve(table, value);
    };
  }

  /** The branch that this names, if any. A branch moves, and has the table's current schema. */
  Optional<String> branch(TableMetadata table) {
    if (kind == Kind.BRANCH && value.equals(Ref.MAIN)) {
      return Optional.of(value);
    }
    boolean byName = kind == Kind.BRANCH || kind == Kind.VERSION;
    return byName && Versions.isBranch(table, value)
        ? Optional.of(table.refs().containsKey(value) ? value : value.strip())
        : Optional.empty();
  }

  /** The value of an {@link Kind#AT_TIMESTAMP}. */
  public Instant time() {
    return Instant.ofEpochMilli(number("as-of-timestamp"));
  }

  private long number(String option) {
    return new Settings(Map.of(option, value)).findLong(option).orElseThrow();
  }

  /** The selector as a suffix spells it. */
  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + "_" + value;
  }
}
