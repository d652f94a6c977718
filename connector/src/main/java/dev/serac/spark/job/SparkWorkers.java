package dev.serac.spark.job;

import dev.serac.error.SeracException;
import dev.serac.storage.Workers;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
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
  private static final long SMALL_BYTES = 8L << 20;

  /** Work on more items than this is batched, since each task costs the scheduler time. */
  private static final int MAX_TASKS = 20_000;

  /** The driver's threads for work that reads few bytes, and executors for the rest. */
  public static Workers forBytes(SparkSession spark, String description, long bytes) {
    return bytes <= SMALL_BYTES ? Workers.LOCAL : new SparkWorkers(spark, description);
  }

  @Override
  public <T, R> List<R> map(List<T> items, Step<T, R> step) {
    return run(items, tasks -> tasks.map(item -> JavaSerialized.of(step.apply(item.get()))));
  }

  /** A piece's key is its task above its rank, so Spark's sort puts each task's in order. */
  @Override
  public <T, R> List<R> shuffle(
      List<T> items, Step<T, Iterator<Piece>> scatter, int tasks, Step<Iterator<Piece>, R> gather) {
    return run(
        items,
        sources ->
            sources
                .flatMapToPair(
                    item ->
                        IteratorUtils.transformedIterator(
                            scatter.apply(item.get()), SparkWorkers::toPair))
                .repartitionAndSortWithinPartitions(new ByTask(tasks))
                .map(pair -> new Piece(ByTask.taskOf(pair._1()), pair._1().intValue(), pair._2()))
                .mapPartitions(
                    pieces ->
                        pieces.hasNext()
                            ? List.of(JavaSerialized.of(gather.apply(pieces))).iterator()
                            : Collections.emptyIterator()));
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

  private <T, R> List<R> run(
      List<T> items, Function<JavaRDD<JavaSerialized<T>>, JavaRDD<JavaSerialized<R>>> job) {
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
      return job.apply(tasks).collect().stream().map(JavaSerialized::get).toList();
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
