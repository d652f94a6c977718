package dev.serac.commit;

import dev.serac.error.SeracException;
import dev.serac.storage.FileInfo;
import dev.serac.storage.InputFile;
import dev.serac.storage.OutputFile;
import dev.serac.storage.Storage;
import dev.serac.storage.Transfers;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.slf4j.LoggerFactory;

/** A storage whose whole-file writes run in the background, so that a commit's files overlap. */
final class Uploads implements Storage {
  private final Storage storage;
  private final transient Map<String, Future<?>> started = new ConcurrentHashMap<>();

  Uploads(Storage storage) {
    this.storage = storage;
  }

  @Override
  public void write(String path, byte[] content) {
    started.put(
        path,
        Transfers.start(
            () -> {
              storage.write(path, content);
              return path;
            }));
  }

  /** Returns once every file is stored. */
  void await() {
    started.forEach(Transfers::await);
  }

  /** Deletes what was written, but for some files. */
  void discardExcept(Set<String> kept) {
    List<String> unused = started.keySet().stream().filter(path -> !kept.contains(path)).toList();
    if (!unused.isEmpty()) {
      unused.forEach(this::settle);
      storage.delete(unused);
    }
  }

  /** An upload that is still under way would put its file back. */
  private void settle(String path) {
    try {
      Transfers.await(path, Objects.requireNonNull(started.get(path)));
    } catch (SeracException e) {
      LoggerFactory.getLogger(Uploads.class).debug("The unused file {} was not stored.", path, e);
    }
  }

  @Override
  public InputFile open(String path, long length) {
    return storage.open(path, length);
  }

  @Override
  public OutputFile create(String path) {
    return storage.create(path);
  }

  @Override
  public boolean publish(String path, byte[] content) {
    return storage.publish(path, content);
  }

  @Override
  public void overwrite(String path, byte[] content) {
    storage.overwrite(path, content);
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return storage.stat(path);
  }

  @Override
  public List<FileInfo> list(String folder) {
    return storage.list(folder);
  }

  @Override
  public void delete(Collection<String> paths) {
    storage.delete(paths);
  }

  @Override
  public void createFolder(String folder) {
    storage.createFolder(folder);
  }

  @Override
  public String resolve(String path) {
    return storage.resolve(path);
  }
}
