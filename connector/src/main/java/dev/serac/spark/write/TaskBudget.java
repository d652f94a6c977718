package dev.serac.spark.write;

import dev.serac.data.write.WriteBudget;
import dev.serac.data.write.WriteSpec;
import java.io.File;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.spark.SparkEnv;

/** A Spark task's share of its executor, for writing. */
final class TaskBudget {
  private TaskBudget() {}

  static WriteBudget of(WriteSpec write) {
    SparkEnv executor = SparkEnv.get();
    int cores =
        executor.conf().getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
    File[] folders = executor.blockManager().diskBlockManager().localDirs();
    return WriteBudget.of(
        write,
        Math.max(1, cores / executor.conf().getInt("spark.task.cpus", 1)),
        folders[ThreadLocalRandom.current().nextInt(folders.length)].toPath());
  }
}
