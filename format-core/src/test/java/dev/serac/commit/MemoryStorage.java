package dev.serac.commit;

import dev.serac.storage.FileInfo;
import dev.serac.storage.InputFile;
import dev.serac.storage.Locations;
import dev.serac.storage.MemoryInput;
import dev.serac.storage.OutputFile;
import dev.serac.storage.Storage;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/** Whole files on the heap, with a hook around every call. */
public final class MemoryStorage implements Storage {
  /** Runs a call, or fails, repeats or postpones it. */
  public interface Hook {
    Object around(String verb, String path, Supplier<Object> call);
  }

  public static final Hook NO_HOOK = (verb, path, call) -> call.get();

  private final ConcurrentSkipListMap<String, byte[]> files = new ConcurrentSkipListMap<>();
  private transient volatile Hook hook = NO_HOOK;

  public void hook(Hook replacement) {
    hook = replacement;
  }

  public Set<String> paths() {
    return Set.copyOf(files.keySet());
  }

  @SuppressWarnings("unchecked") // A hook returns what the call would.
  private <T> T call(String verb, String path, Supplier<T> call) {
    return (T) hook.around(verb, path, call::get);
  }

  @Override
  public InputFile open(String path, long length) {
    byte[] content =
        call("read", path, () -> Optional.ofNullable(files.get(path)))
            .orElseThrow(() -> Locations.missing("read", path));
    return new MemoryInput(path, content);
  }

  @Override
  public OutputFile create(String path) {
    throw new UnsupportedOperationException("Metadata is written whole.");
  }

  @Override
  public void write(String path, byte[] content) {
    call("write", path, () -> files.put(path, content) == null);
  }

  @Override
  public boolean publish(String path, byte[] content) {
    return call("publish", path, () -> files.putIfAbsent(path, content) == null);
  }

  @Override
  public void overwrite(String path, byte[] content) {
    call("overwrite", path, () -> files.put(path, content) == null);
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return call(
        "stat",
        path,
        () ->
            Optional.ofNullable(files.get(path))
                .map(content -> new FileInfo(path, content.length, 0, false)));
  }

  @Override
  public List<FileInfo> list(String folder) {
    return call(
        "list",
        folder,
        () ->
            files.subMap(folder + "/", folder + "0").entrySet().stream()
                .map(file -> new FileInfo(file.getKey(), file.getValue().length, 0, false))
                .toList());
  }

  @Override
  public void delete(Collection<String> paths) {
    paths.forEach(path -> call("delete", path, () -> files.remove(path) != null));
  }

  @Override
  public void createFolder(String folder) {}
}
