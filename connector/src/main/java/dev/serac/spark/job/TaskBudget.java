package dev.serac.spark.job;

import dev.serac.data.write.WriteBudget;
import dev.serac.data.write.WriteSpec;
import java.io.File;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;

/** A Spark task's share of its executor, for writing. */
public final class TaskBudget {
  private TaskBudget() {}

  /** To be called within a task. */
  public static WriteBudget of(WriteSpec write) {
    SparkEnv executor = SparkEnv.get();
    TaskContext task = TaskContext.get();
    int cores =
        executor.conf().getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
    File[] folders = executor.blockManager().diskBlockManager().localDirs();
    return WriteBudget.of(
        write,
        Math.max(1, cores / task.cpus()),
        folders[task.partitionId() % folders.length].toPath());
  }
}
