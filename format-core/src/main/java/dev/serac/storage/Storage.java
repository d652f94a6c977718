package dev.serac.storage;

import dev.serac.error.SeracException;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where a table's files live. Implementations are thread-safe and travel to executors.
 *
 * <p>Failures are {@link SeracException}s that name the path, of kind {@code NOT_FOUND} for a
 * missing file.
 */
public interface Storage extends Serializable {
  long UNKNOWN_LENGTH = -1;

  /** Opens a file for reading. A known {@code length} saves a round trip. */
  InputFile open(String path, long length);

  /** Starts a file with a name that no other writer uses, creating its folders. */
  OutputFile create(String path);

  /**
   * Makes a whole file appear at once, unless the path is taken.
   *
   * @return false only if the path was certainly taken by someone else; an exception leaves the
   *     outcome unknown, unless its kind is {@code UNSUPPORTED} or {@code UNWRITABLE}
   */
  boolean publish(String path, byte[] content);

  /** Writes a small file whether or not it exists. A failure leaves the old content or the new. */
  void overwrite(String path, byte[] content);

  Optional<FileInfo> stat(String path);

  /** Cheaper than {@link #stat} on an object store, which must list to rule out a folder. */
  default boolean isFile(String path) {
    return stat(path).filter(found -> !found.folder()).isPresent();
  }

  /** The files and folders directly in a folder; none if it does not exist. */
  List<FileInfo> list(String folder);

  /**
   * Deletes files, and empty folders, whose paths must end in a slash. One that is already gone is
   * no error.
   */
  void delete(Collection<String> paths);

  /**
   * Deletes what failed work has left, even if an interrupt was its failure. Should that fail too,
   * the error joins the first one and does not hide it.
   */
  default void deleteAfter(Throwable failure, Collection<String> paths) {
    boolean interrupted = Thread.interrupted();
    try {
      delete(paths);
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  void createFolder(String folder);

  /** The place that a path leads to, which is the same only for the same file. Caches key on it. */
  default String resolve(String path) {
    return path;
  }

  /** Visits every file under a folder. */
  default void walk(String folder, Consumer<FileInfo> visitor) {
    for (FileInfo entry : list(folder)) {
      if (entry.folder()) {
        walk(entry.path(), visitor);
      } else {
        visitor.accept(entry);
      }
    }
  }

  default byte[] readAll(String path, long length) {
    try (InputFile file = open(path, length)) {
      return file.readAll();
    }
  }

  default void write(String path, byte[] content) {
    try (OutputFile file = create(path)) {
      file.write(content, 0, content.length);
      file.finish();
    }
  }
}
