package dev.serac.spark.convert;

import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** A count that the Spark UI shows under a scan or a write. */
public final class SumMetric extends CustomSumMetric {
  private final String name;

  /** Spark adds up the tasks' values with a new instance, which needs no name. */
  public SumMetric() {
    this("");
  }

  public SumMetric(String name) {
    this.name = name;
  }

  /** One task's share, or the driver's. */
  public record Value(String name, long value) implements CustomTaskMetric {}

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return name;
  }
}
