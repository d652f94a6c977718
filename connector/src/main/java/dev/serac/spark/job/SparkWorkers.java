package dev.serac.spark.job;

import dev.serac.error.SeracException;
import dev.serac.storage.Workers;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Runs steps as the tasks of one Spark job. A step may run more than once. */
public record SparkWorkers(SparkSession spark, String description) implements Workers {
  /** The driver gets through this much in about the time that a job takes to start. */
  private static final long SMALL_BYTES = 8L << 20;

  /** Work on more items than this is batched, since each task costs the scheduler time. */
  private static final int MAX_TASKS = 20_000;

  /** The driver's threads for work that reads few bytes, and executors for the rest. */
  public static Workers forBytes(SparkSession spark, String description, long bytes) {
    return bytes <= SMALL_BYTES ? Workers.LOCAL : new SparkWorkers(spark, description);
  }

  @Override
  public <T, R> List<R> map(List<T> items, Step<T, R> step) {
    if (items.isEmpty()) {
      return List.of();
    }
    SparkContext context = spark.sparkContext();
    String previous = context.getLocalProperty("spark.job.description");
    context.setJobDescription(description);
    try {
      return JavaSparkContext.fromSparkContext(context)
          .parallelize(
              items.stream().map(JavaSerialized::of).toList(), Math.min(items.size(), MAX_TASKS))
          .map(item -> JavaSerialized.of(step.apply(item.get())))
          .collect()
          .stream()
          .map(JavaSerialized::get)
          .toList();
    } catch (Exception e) {
      // Spark wraps a task's failure in a checked exception that it does not declare.
      if (e.getCause() instanceof SeracException own) {
        throw own;
      }
      throw e;
    } finally {
      context.setJobDescription(previous);
    }
  }
}
