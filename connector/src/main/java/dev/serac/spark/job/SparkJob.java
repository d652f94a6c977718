package dev.serac.spark.job;

import dev.serac.storage.Workers.Step;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import scala.Function1;
import scala.collection.JavaConverters;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;

/** Applies a step to the items of an RDD, and takes back its results if the job does not finish. */
public final class SparkJob {
  private SparkJob() {}

  /** The result for each item, in order. */
  public static <T, R> List<R> run(JavaRDD<T> items, Step<T, R> step) {
    Map<Integer, JavaSerialized<List<R>>> finished = new ConcurrentSkipListMap<>();
    try {
      items
          .context()
          .<T, JavaSerialized<List<R>>>runJob(
              items.rdd(),
              new Task<>(step),
              (task, results) -> {
                finished.put((Integer) task, results);
                return BoxedUnit.UNIT;
              },
              ClassTag.apply(JavaSerialized.class));
    } catch (Throwable failure) {
      step.undoAfter(failure, results(finished));
      throw failure;
    }
    return results(finished);
  }

  /** Makes a partition one item, unless it is empty. */
  public static <T> Iterator<Iterator<T>> asOneItem(Iterator<T> partition) {
    return partition.hasNext() ? List.of(partition).iterator() : Collections.emptyIterator();
  }

  /**
   * Fails a task that was cancelled, or whose speculative twin has won. Spark would drop its result
   * unseen, so this is its last chance to delete what it wrote.
   */
  public static void failIfKilled() {
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.killTaskIfInterrupted();
    }
  }

  private static <R> List<R> results(Map<Integer, JavaSerialized<List<R>>> tasks) {
    return tasks.values().stream().flatMap(task -> task.get().stream()).toList();
  }

  private record Task<T, R>(Step<T, R> step)
      implements Function1<scala.collection.Iterator<T>, JavaSerialized<List<R>>>, Serializable {
    @Override
    public JavaSerialized<List<R>> apply(scala.collection.Iterator<T> items) {
      List<R> results = new ArrayList<>();
      try {
        JavaConverters.asJavaIterator(items)
            .forEachRemaining(item -> results.add(step.apply(item)));
        failIfKilled();
      } catch (Throwable failure) {
        step.undoAfter(failure, results);
        throw failure;
      }
      return JavaSerialized.of(results);
    }
  }
}
