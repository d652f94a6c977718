package dev.serac.spark.convert;

import dev.serac.settings.Settings;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The settings of one read or write: its options, then the session's, then the table's. */
public final class SparkSettings {
  /** A setting under the name by which it was found, which is the name that an error gives. */
  public record Setting(String key, Settings source) {
    public Optional<String> text() {
      return source.find(key);
    }

    public boolean flag(boolean fallback) {
      return source.flag(key, fallback);
    }

    public Optional<Long> findLong() {
      return source.findLong(key);
    }

    public long longAtLeast(long minimum, long fallback) {
      return source.longAtLeast(minimum, key, fallback);
    }

    public int intAtLeast(int minimum, int fallback) {
      return source.intAtLeast(minimum, key, fallback);
    }

    public <E extends Enum<E>> Optional<E> findChoice(Class<E> choices) {
      return source.findChoice(key, choices);
    }
  }

  private final CaseInsensitiveStringMap options;
  private final SQLConf session = SQLConf.get();
  private final Settings properties;

  /** Binds to the session that is active on this thread. */
  public SparkSettings(CaseInsensitiveStringMap options, Settings properties) {
    this.options = options;
    this.properties = properties;
  }

  /** Finds a setting by its three names. Null stands for a level at which it has no name. */
  public Setting find(
      @Nullable String option, @Nullable String sessionConf, @Nullable String property) {
    if (option != null && options.get(option) != null) {
      return found(option, options.get(option));
    }
    if (sessionConf != null && session.contains(sessionConf)) {
      return found(sessionConf, session.getConfString(sessionConf));
    }
    return property == null ? new Setting("", Settings.EMPTY) : new Setting(property, properties);
  }

  /** Finds a setting that is only an option. */
  public Setting option(String option) {
    return find(option, null, null);
  }

  private static Setting found(String key, String value) {
    return new Setting(key, new Settings(Map.of(key, value)));
  }
}
