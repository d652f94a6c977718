package dev.serac.spark;

import dev.serac.error.SeracException;
import org.apache.spark.package$;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.util.Properties;

/** Names the mistakes in setting Serac up that Spark's own errors would leave a riddle. */
public final class Installation {
  private static final Logger LOG = LoggerFactory.getLogger(Installation.class);

  private Installation() {}

  /** Another version would fail later, on whichever method it first lacks. */
  public static void checkSparkVersion() {
    String spark = package$.MODULE$.SPARK_VERSION();
    String scala = Properties.versionNumberString();
    if (!spark.startsWith("3.5.") || !scala.startsWith("2.12.")) {
      throw SeracException.unsupported(
          "This jar of Serac is for Spark 3.5 with Scala 2.12, but this is Spark %s with Scala %s.",
          spark, scala);
    }
  }

  static void checkExtensions(SparkSession spark) {
    Analyzer analyzer = spark.sessionState().analyzer();
    if (analyzer
        .extendedResolutionRules()
        .exists(rule -> rule.ruleName().endsWith("ForRowLineage"))) {
      LOG.warn(
          "Apache Iceberg's SQL extensions are on. They fail with a MatchError on UPDATE and MERGE of any table but their own, and take CALL if they come last. Name only dev.serac.sql.SeracExtensions in spark.sql.extensions.");
    } else if (!analyzer
        .postHocResolutionRules()
        .exists(rule -> rule.ruleName().startsWith("dev.serac."))) {
      LOG.warn(
          "Serac's SQL extensions are off, so CALL and the statements for partition fields, branches and tags are missing, and MERGE is slower and checks for fewer conflicts. Start Spark with spark.sql.extensions=dev.serac.sql.SeracExtensions.");
    }
  }
}
