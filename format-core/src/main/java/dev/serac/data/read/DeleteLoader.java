package dev.serac.data.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.deletes.KeySet;
import dev.serac.deletes.Positions;
import dev.serac.error.SeracException;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.schema.Bytes;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.storage.InputFile;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.LongColumn;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads delete files into memory, each once for all the tasks of a JVM. */
public final class DeleteLoader {
  private static final long MAX_KEY_BYTES = Runtime.getRuntime().maxMemory() / 5 * 3;
  private static final long MAX_POSITION_BYTES = Runtime.getRuntime().maxMemory() / 10;
  private static final int BYTES_PER_PATH = 512;

  /** The columns of a position delete file. */
  public static final StructType POSITION_DELETE =
      StructType.of(ReservedFields.DELETE_FILE_PATH, ReservedFields.DELETE_POSITION);

  private static final Cache<Identity, KeySet> KEYS = cache(MAX_KEY_BYTES, KeySet::retainedBytes);
  private static final Cache<Identity, Map<String, Positions>> POSITIONS =
      cache(
          MAX_POSITION_BYTES,
          byFile ->
              byFile.values().stream()
                  .mapToLong(set -> BYTES_PER_PATH + set.retainedBytes())
                  .sum());

  /** The snapshot tells apart files that took the same path at different times. */
  private record Identity(
      String location, ContentFile.@Nullable Blob blob, long snapshotId, StructType columns) {
    static Identity of(Storage storage, ManifestEntry entry, StructType columns) {
      ContentFile file = entry.file();
      return new Identity(storage.resolve(file.path()), file.blob(), entry.snapshotId(), columns);
    }
  }

  private DeleteLoader() {}

  /** The values are soft, so that deletes no task is using never crowd out other work. */
  private static <V> Cache<Identity, V> cache(long maxBytes, ToLongFunction<V> bytes) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .softValues()
        .expireAfterAccess(Duration.ofMinutes(10))
        .maximumWeight(maxBytes >> 10)
        .<Identity, V>weigher((identity, value) -> 1 + (int) (bytes.applyAsLong(value) >> 10))
        .build();
  }

  /** The rows of a data file that some of the delete files name by position, as a new set. */
  public static Positions positions(Storage storage, String dataFile, List<ManifestEntry> deletes) {
    Positions union = new Positions();
    for (ManifestEntry delete : deletes) {
      if (delete.file().content() == ContentFile.Content.POSITION_DELETES) {
        union.addAll(positionsByFile(storage, delete).getOrDefault(dataFile, Positions.of()));
      }
    }
    return union;
  }

  /**
   * All that a position delete file or deletion vector holds. The sets are shared: only read them.
   */
  public static Map<String, Positions> positionsByFile(Storage storage, ManifestEntry delete) {
    ContentFile file = delete.file();
    return POSITIONS.get(
        Identity.of(storage, delete, POSITION_DELETE),
        identity -> {
          try {
            return file.isDeletionVector() ? readVector(storage, file) : readFile(storage, file);
          } catch (RuntimeException e) {
            throw SeracException.inFile(file.path(), e);
          }
        });
  }

  private static Map<String, Positions> readVector(Storage storage, ContentFile vector) {
    ContentFile.Blob blob = Objects.requireNonNull(vector.blob(), "its entry has no offset");
    String dataFile =
        Objects.requireNonNull(vector.referencedDataFile(), "its entry names no data file");
    try (InputFile file = FileReaders.input(storage, vector)) {
      Positions positions = Positions.fromBlob(file.read(blob.offset(), blob.length()));
      if (positions.count() != vector.recordCount()) {
        throw SeracException.corrupt(
            "a deletion vector holds %d positions, not %d",
            positions.count(), vector.recordCount());
      }
      return Map.of(dataFile, positions);
    }
  }

  private static Map<String, Positions> readFile(Storage storage, ContentFile file) {
    Map<String, Positions> byFile = new HashMap<>();
    try (BatchReader reader = FileReaders.open(storage, file, ReadRequest.of(POSITION_DELETE))) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        BytesColumn paths = (BytesColumn) batch.column(0);
        LongColumn positions = (LongColumn) batch.column(1);
        Positions current = new Positions();
        for (int row = 0; row < batch.size(); row++) {
          if (paths.isNull(row) || positions.isNull(row)) {
            throw SeracException.corrupt("a position delete lacks its file_path or pos");
          }
          if (row == 0 || !isSameAsPrevious(paths, row)) {
            String path = Bytes.copyOf(paths.data(), paths.start(row), paths.length(row)).toUtf8();
            current = byFile.computeIfAbsent(path, absent -> new Positions());
          }
          current.add(positions.values()[row]);
        }
      }
    }
    return byFile;
  }

  private static boolean isSameAsPrevious(BytesColumn paths, int row) {
    byte[] data = paths.data();
    int start = paths.start(row);
    int previous = paths.start(row - 1);
    int length = paths.length(row);
    return length == paths.length(row - 1)
        && (start == previous
            || Arrays.equals(data, start, start + length, data, previous, previous + length));
  }

  /**
   * The keys of an equality delete file. The set is shared: only read it.
   *
   * @param heldBytes what the caller's other sets take
   */
  static KeySet keys(Storage storage, ManifestEntry delete, KeyFields fields, long heldBytes) {
    return KEYS.get(
        Identity.of(storage, delete, fields.projection()),
        identity -> readKeys(storage, delete.file(), fields, heldBytes));
  }

  private static KeySet readKeys(
      Storage storage, ContentFile file, KeyFields fields, long heldBytes) {
    Schema schema = Schema.of(fields.projection());
    KeySet keys = fields.newSet(file.recordCount());
    try (BatchReader reader =
        FileReaders.open(storage, file, ReadRequest.of(fields.projection()))) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        checkKeyBytes(heldBytes + keys.retainedBytes() + keys.bytesToGrow(batch.size()), file);
        keys.add(fields.columnsOf(batch, schema), batch.size());
      }
    }
    return keys;
  }

  static void checkKeyBytes(long bytes, ContentFile file) {
    if (bytes > MAX_KEY_BYTES) {
      throw SeracException.unsupported(
          "The equality deletes needed for %s take more than %d MB, three fifths of the heap. Give executors more memory, or compact the table with the engine that writes them.",
          file.path(), MAX_KEY_BYTES >> 20);
    }
  }
}
