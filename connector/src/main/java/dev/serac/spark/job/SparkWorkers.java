package dev.serac.spark.job;

import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.Workers;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** Runs steps as the tasks of one Spark job. A step may run more than once. */
public record SparkWorkers(SparkSession spark, String description) implements Workers {
  /** The driver gets through this much in about the time that a job takes to start. */
  private static final long DRIVER_BYTES = 8L << 20;

  /** Work on more items than this is batched, since each task costs the scheduler time. */
  private static final int MAX_TASKS = 20_000;

  /** The driver's threads for work that reads few bytes, and executors for the rest. */
  public static Workers forBytes(SparkSession spark, String description, long bytes) {
    return bytes < driverBytes(spark) ? Workers.LOCAL : new SparkWorkers(spark, description);
  }

  /** The size from which work, and what tasks hand to one another, stays off the driver. */
  public static long driverBytes(SparkSession spark) {
    String key = "spark.sql.iceberg.driver-work-bytes";
    return new Settings(Map.of(key, spark.conf().get(key, Long.toString(DRIVER_BYTES))))
        .longAtLeast(0, key, DRIVER_BYTES);
  }

  @Override
  public <T, R> List<R> map(List<T> items, Step<T, R> step) {
    return run(items, step, tasks -> tasks.map(JavaSerialized::get));
  }

  /** A piece's key is its task above its rank, so Spark's sort puts each task's in order. */
  @Override
  public <T, R> List<R> shuffle(
      List<T> items, Step<T, Iterator<Piece>> scatter, int tasks, Step<Iterator<Piece>, R> gather) {
    return run(
        items,
        gather,
        sources ->
            sources
                .flatMapToPair(
                    item ->
                        IteratorUtils.transformedIterator(
                            scatter.apply(item.get()), SparkWorkers::toPair))
                .repartitionAndSortWithinPartitions(new ByTask(tasks))
                .map(pair -> new Piece(ByTask.taskOf(pair._1()), pair._1().intValue(), pair._2()))
                .mapPartitions(SparkJob::asOneItem));
  }

  private static Tuple2<Long, byte[]> toPair(Piece piece) {
    return new Tuple2<>((long) piece.task() << Integer.SIZE | piece.rank(), piece.content());
  }

  private static final class ByTask extends Partitioner {
    private final int tasks;

    ByTask(int tasks) {
      this.tasks = tasks;
    }

    static int taskOf(long key) {
      return (int) (key >> Integer.SIZE);
    }

    @Override
    public int numPartitions() {
      return tasks;
    }

    @Override
    public int getPartition(Object key) {
      return taskOf((Long) key);
    }
  }

  private <T, I, R> List<R> run(
      List<T> items, Step<I, R> step, Function<JavaRDD<JavaSerialized<T>>, JavaRDD<I>> inputs) {
    if (items.isEmpty()) {
      return List.of();
    }
    SparkContext context = spark.sparkContext();
    String previous = context.getLocalProperty("spark.job.description");
    context.setJobDescription(description);
    try {
      JavaRDD<JavaSerialized<T>> tasks =
          JavaSparkContext.fromSparkContext(context)
              .parallelize(
                  items.stream().map(JavaSerialized::of).toList(),
                  Math.min(items.size(), MAX_TASKS));
      return SparkJob.run(inputs.apply(tasks), step);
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
