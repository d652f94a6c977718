package dev.serac.spark.read.change;

import dev.serac.error.SeracException;
import dev.serac.scan.change.ChangePolicy;
import dev.serac.scan.change.CommitRange;
import dev.serac.settings.Settings;
import dev.serac.spark.convert.SparkSettings;
import dev.serac.spark.read.ReadOptions;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The options of a read of changes, and whether it reads the change feed or only new rows. */
public record ChangeOptions(CaseInsensitiveStringMap options, boolean feed) {
  public static final String NET_CHANGES = "net-changes";

  private static final String START_ID = "start-snapshot-id";
  private static final String START_TIME = "start-timestamp";
  private static final String END_ID = "end-snapshot-id";
  private static final String END_TIME = "end-timestamp";
  private static final String STREAM_FROM = "stream-from-timestamp";

  /** Whether some options ask for a range of commits. */
  public static boolean haveRange(CaseInsensitiveStringMap options) {
    return Stream.of(START_ID, START_TIME, END_ID, END_TIME).anyMatch(options::containsKey);
  }

  CommitRange range() {
    return new CommitRange(
        number(START_ID).orElse(null),
        number(START_TIME).orElse(null),
        number(END_ID).orElse(null),
        number(END_TIME).orElse(null));
  }

  CommitRange streamStart() {
    CommitRange range = range();
    Optional<Long> from = number(STREAM_FROM);
    if (range.hasEnd()) {
      throw SeracException.invalid(
          "A stream has no end. Leave out %s and %s, and use Trigger.AvailableNow to stop at the present.",
          END_ID, END_TIME);
    }
    if (from.isPresent() && !range.equals(CommitRange.ALL)) {
      throw SeracException.invalid(
          "%s is given together with %s or %s. Keep one.", STREAM_FROM, START_ID, START_TIME);
    }
    // Unlike a range's start, this time is inclusive.
    return from.map(millis -> new CommitRange(null, Math.max(0, millis) - 1, null, null))
        .orElse(range);
  }

  ChangePolicy policy() {
    return new ChangePolicy(
        feed,
        option(ChangePolicy.SKIP_DELETES).flag(false),
        option(ChangePolicy.SKIP_OVERWRITES).flag(false));
  }

  boolean net() {
    return option(NET_CHANGES).flag(false);
  }

  long maxFiles() {
    return option("streaming-max-files-per-micro-batch").longAtLeast(1, Long.MAX_VALUE);
  }

  long maxRows() {
    return option("streaming-max-rows-per-micro-batch").longAtLeast(1, Long.MAX_VALUE);
  }

  ReadOptions reading(Settings properties) {
    return ReadOptions.of(options, properties);
  }

  private Optional<Long> number(String name) {
    return option(name).findLong();
  }

  private SparkSettings.Setting option(String name) {
    return new SparkSettings(options, Settings.EMPTY).option(name);
  }
}
