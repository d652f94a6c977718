package dev.serac.commit;

import dev.serac.storage.Environment;
import dev.serac.storage.FileInfo;
import dev.serac.storage.InputFile;
import dev.serac.storage.Locations;
import dev.serac.storage.MemoryInput;
import dev.serac.storage.MemoryOutput;
import dev.serac.storage.OutputFile;
import dev.serac.storage.Storage;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/** Whole files on the heap, with a hook around every call. */
public final class MemoryStorage implements Storage {
  /** Runs a call, or fails, repeats or postpones it. */
  public interface Hook {
    Object around(String verb, String path, Supplier<Object> call);
  }

  public static final Hook NO_HOOK = (verb, path, call) -> call.get();

  private record Stored(byte[] content, long modifiedMillis) {}

  private final NavigableMap<String, Stored> files;
  private final String cacheKey = UUID.randomUUID().toString();
  private transient volatile Hook hook = NO_HOOK;

  public MemoryStorage() {
    this(new ConcurrentSkipListMap<>());
  }

  private MemoryStorage(NavigableMap<String, Stored> files) {
    this.files = files;
  }

  /** The same files as another process sees them: through its own hook, and with cold caches. */
  public MemoryStorage view(Hook own) {
    MemoryStorage view = new MemoryStorage(files);
    view.hook(own);
    return view;
  }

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
    Stored stored =
        call("read", path, () -> Optional.ofNullable(files.get(path)))
            .orElseThrow(() -> Locations.missing("read", path));
    return new MemoryInput(path, stored.content());
  }

  @Override
  public OutputFile create(String path) {
    MemoryOutput buffer = new MemoryOutput(path);
    return new OutputFile() {
      @Override
      public String path() {
        return path;
      }

      @Override
      public long position() {
        return buffer.position();
      }

      @Override
      public long finish() {
        MemoryStorage.this.write(path, buffer.toArray());
        return position();
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        buffer.write(bytes, offset, length);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void write(String path, byte[] content) {
    call("write", path, () -> files.put(path, stamped(content)) == null);
  }

  @Override
  public boolean publish(String path, byte[] content) {
    return call("publish", path, () -> files.putIfAbsent(path, stamped(content)) == null);
  }

  @Override
  public void overwrite(String path, byte[] content) {
    call("overwrite", path, () -> files.put(path, stamped(content)) == null);
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return call(
        "stat",
        path,
        () -> Optional.ofNullable(files.get(path)).map(stored -> describe(path, stored)));
  }

  @Override
  public List<FileInfo> list(String folder) {
    String prefix = Locations.asFolder(folder);
    return call(
        "list",
        folder,
        () ->
            files.subMap(prefix, prefix + Character.MAX_VALUE).entrySet().stream()
                .map(
                    file -> {
                      int slash = file.getKey().indexOf('/', prefix.length());
                      return slash < 0
                          ? describe(file.getKey(), file.getValue())
                          : new FileInfo(file.getKey().substring(0, slash), 0, 0, true);
                    })
                .distinct()
                .toList());
  }

  @Override
  public void delete(Collection<String> paths) {
    paths.forEach(path -> call("delete", path, () -> files.remove(path) != null));
  }

  @Override
  public void createFolder(String folder) {}

  /** A catalog resolves its folder too, which has no dot in it and must stay as it is. */
  @Override
  public String resolve(String path) {
    return path.contains(".") ? cacheKey + path : path;
  }

  private static Stored stamped(byte[] content) {
    return new Stored(content, Environment.nowMillis());
  }

  private static FileInfo describe(String path, Stored file) {
    return new FileInfo(path, file.content().length, file.modifiedMillis(), false);
  }
}
