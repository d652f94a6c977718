package dev.serac.servers.cluster;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.TaskContext;

/**
 * The local disk, as {@code trap:/path}. A test sets a trap by making a file of its name in the
 * folder {@code fs.trap.folder}. The next task to complete a file springs it, before the driver has
 * heard of that file, and leaves the file's path in {@link #VICTIM}.
 */
public final class TrapFileSystem extends RawLocalFileSystem {
  static final String VICTIM = "victim";

  enum Trap {
    /** The executor's JVM ends at once, as under {@code kill -9}. */
    KILL,
    /** The task waits until Spark interrupts it. */
    STALL
  }

  @Override
  public URI getUri() {
    return URI.create("trap:///");
  }

  /** Hadoop would start a process for this. */
  @Override
  public void setPermission(org.apache.hadoop.fs.Path file, FsPermission permission) {}

  @Override
  protected OutputStream createOutputStreamWithMode(
      org.apache.hadoop.fs.Path file, boolean append, FsPermission permission) throws IOException {
    return new FileOutputStream(pathToFile(file), append) {
      @Override
      public void close() throws IOException {
        super.close();
        if (springs(Trap.KILL, file)) {
          Runtime.getRuntime().halt(137);
        }
        if (springs(Trap.STALL, file)) {
          stall();
        }
      }
    };
  }

  private boolean springs(Trap trap, org.apache.hadoop.fs.Path file) throws IOException {
    if (TaskContext.get() == null) {
      return false;
    }
    Path folder = Path.of(getConf().get("fs.trap.folder"));
    try {
      Files.move(
          folder.resolve(trap.name()), folder.resolve(VICTIM), StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchFileException notSet) {
      return false;
    }
    Files.writeString(folder.resolve(VICTIM), pathToFile(file).toString());
    return true;
  }

  /** The task then carries on, as one that was merely slow would. */
  private static void stall() {
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
