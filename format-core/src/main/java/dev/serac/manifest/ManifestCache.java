package dev.serac.manifest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.filter.Bounds;
import dev.serac.schema.StructType;
import dev.serac.storage.InputFile;
import dev.serac.storage.MemoryInput;
import dev.serac.storage.Storage;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What this JVM remembers of manifests and manifest lists, which never change. It gives way when
 * the heap runs short.
 */
final class ManifestCache {
  /** A larger file takes longer to decode than to fetch again. */
  private static final int MAX_STORED_FILE = 1 << 20;

  private static final int BYTES_PER_ITEM = 1024;
  private static final int BYTES_PER_LISTED_MANIFEST = 512;
  private static final long BUDGET =
      Long.getLong("serac.manifest-cache-bytes", Runtime.getRuntime().maxMemory() / 3);

  // Stored bytes have their own share, so that they never push decoded columns out.
  private static final Cache<String, Sized> STORED = create(BUDGET / 16);
  private static final Cache<Key<?>, Sized> DECODED = create(BUDGET - BUDGET / 16);

  /** Names something decoded from the file at a {@link Storage#resolve resolved} path. */
  sealed interface Key<T> {
    long weigh(T value);
  }

  record ListKey(String place) implements Key<List<ManifestFile>> {
    @Override
    public long weigh(List<ManifestFile> manifests) {
      return (long) BYTES_PER_LISTED_MANIFEST * manifests.size();
    }
  }

  record EntriesKey(String place, StructType partitionType, Set<Integer> statistics)
      implements Key<EntryColumns> {
    @Override
    public long weigh(EntryColumns entries) {
      return entries.retainedBytes();
    }
  }

  record BoundsKey(String place, FileBounds.Subject subject) implements Key<Bounds> {
    @Override
    public long weigh(Bounds bounds) {
      return bounds.retainedBytes();
    }
  }

  private record Sized(Object value, long bytes) {}

  private ManifestCache() {}

  private static <K> Cache<K, Sized> create(long budget) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .softValues()
        .maximumWeight(budget)
        .<K, Sized>weigher(
            (key, item) -> (int) Math.min(Integer.MAX_VALUE, item.bytes() + BYTES_PER_ITEM))
        .build();
  }

  @SuppressWarnings("unchecked") // put pairs each key with a value of its type.
  static <T> @Nullable T find(Key<T> key) {
    Sized found = DECODED.getIfPresent(key);
    return found == null ? null : (T) found.value();
  }

  static <T> T put(Key<T> key, T value) {
    DECODED.put(key, new Sized(value, key.weigh(value)));
    return value;
  }

  /** Opens a file, from memory if it is small and was read or written before. */
  static InputFile open(Storage storage, String path, long length) {
    Sized found = STORED.getIfPresent(storage.resolve(path));
    if (found != null) {
      return new MemoryInput(path, (byte[]) found.value());
    }
    InputFile file = storage.open(path, length);
    if (file.length() > MAX_STORED_FILE) {
      return file;
    }
    try (file) {
      byte[] content = file.readAll();
      remember(storage, path, content);
      return new MemoryInput(path, content);
    }
  }

  /** Stores a new file, which will need no reading back. */
  static void write(Storage storage, String path, byte[] content) {
    storage.write(path, content);
    if (content.length <= MAX_STORED_FILE) {
      remember(storage, path, content);
    }
  }

  private static void remember(Storage storage, String path, byte[] content) {
    STORED.put(storage.resolve(path), new Sized(content, content.length));
  }

  /** Drops a damaged file's bytes, so that restoring the file is enough to mend the table. */
  static void forget(Storage storage, String path) {
    STORED.invalidate(storage.resolve(path));
  }

  static void clear() {
    STORED.invalidateAll();
    DECODED.invalidateAll();
  }
}
