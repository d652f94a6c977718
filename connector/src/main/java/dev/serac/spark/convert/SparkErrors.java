package dev.serac.spark.convert;

import org.apache.spark.sql.AnalysisException;
import org.apache.spark.unsafe.Platform;

/** Spark's exceptions are checked in Java, also where its interfaces do not declare them. */
public final class SparkErrors {
  private SparkErrors() {}

  /** Throws the exception as it is. The result is only for the compiler. */
  public static RuntimeException unchecked(AnalysisException e) {
    Platform.throwException(e);
    return new IllegalStateException(e);
  }
}
