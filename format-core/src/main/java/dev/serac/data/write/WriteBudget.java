package dev.serac.data.write;

import java.nio.file.Path;

/**
 * What one task may use to write.
 *
 * @param memoryBytes the heap for all its open files and waiting rows together
 * @param spillFolder a local folder for the waiting rows that do not fit
 */
public record WriteBudget(long memoryBytes, Path spillFolder) {
  private static final String MEMORY = "serac.write.task-memory-bytes";
  private static final long BYTES_PER_OPEN_FILE = 8 << 20;
  private static final int MAX_OPEN_FILES = 64;

  /** A quarter of the heap, shared among as many tasks as the machine has cores. */
  public static WriteBudget of(WriteSpec write) {
    return of(
        write,
        Runtime.getRuntime().availableProcessors(),
        Path.of(System.getProperty("java.io.tmpdir")));
  }

  public static WriteBudget of(WriteSpec write, int concurrentTasks, Path spillFolder) {
    long share = Math.max(32 << 20, Runtime.getRuntime().maxMemory() / 4 / concurrentTasks);
    return new WriteBudget(write.settings().longAtLeast(1, MEMORY, share), spillFolder);
  }

  /** An open file also costs a handle, a codec and an upload buffer, which it does not report. */
  int maxOpenFiles() {
    return (int) Math.max(1, Math.min(MAX_OPEN_FILES, memoryBytes / BYTES_PER_OPEN_FILE));
  }

  /** Columns double as they grow, so waiting rows can come to take twice this. */
  long backlogBytes() {
    return Math.min(memoryBytes / 4, 256 << 20);
  }
}
