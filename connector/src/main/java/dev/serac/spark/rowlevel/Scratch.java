package dev.serac.spark.rowlevel;

import dev.serac.catalog.Table;
import dev.serac.spark.job.SparkWorkers;
import dev.serac.storage.Handoff;
import dev.serac.storage.Storage;
import java.io.Serializable;
import org.apache.spark.sql.SparkSession;

/**
 * Where a statement's tasks leave what is too large for the driver. It lies within the table, whose
 * credentials reach it and whose orphan removal clears up after a crash.
 */
record Scratch(Storage storage, String folder, long taskBytes) implements Serializable {
  private static final long DRIVER_BYTES = 64 << 20;

  /** Spark warns of tasks above a megabyte. */
  private static final long TASK_BYTES = 900 << 10;

  static Scratch of(Table table) {
    return new Scratch(
        table.storage(),
        table.metadata().metadataPath("scratch"),
        Math.min(TASK_BYTES, SparkWorkers.driverBytes(SparkSession.active())));
  }

  /** The packer of one of {@code tasks} tasks. */
  Handoff.Packer packer(int tasks) {
    return new Handoff.Packer(
        storage, folder, Math.min(taskBytes, DRIVER_BYTES / Math.max(1, tasks)));
  }
}
