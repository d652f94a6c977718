package dev.serac.spark;

import dev.serac.settings.Secrets;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.internal.config.package$;
import org.apache.spark.sql.SparkSession;

/** Has Spark hide the catalog secrets that its own pattern misses, such as {@code s3.sse.key}. */
public final class Redaction {
  private static final ConfigEntry<?> PATTERN = package$.MODULE$.SECRET_REDACTION_PATTERN();
  private static final String KEY = PATTERN.key();
  private static final String CATALOG_SECRETS =
      "|spark\\.sql\\.catalog\\.\\S*(?:" + Secrets.NAMES + ")";

  private Redaction() {}

  /** Covers the UI, which reads the pattern for each page, and sessions that start from now on. */
  public static void widen() {
    // A builder's withExtensions runs before Spark starts. The first catalog then does this.
    if (SparkEnv.get() != null) {
      SparkConf application = SparkEnv.get().conf();
      application.set(KEY, widened(application.get(KEY, PATTERN.defaultValueString())));
    }
  }

  /** Also covers SET and the query pages of a session that has already started. */
  static void widen(SparkSession spark) {
    widen();
    spark.sessionState().conf().setConfString(KEY, SparkEnv.get().conf().get(KEY));
  }

  private static String widened(String pattern) {
    return pattern.contains(CATALOG_SECRETS) ? pattern : pattern + CATALOG_SECRETS;
  }
}
