package dev.serac.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.metadata.MetadataReader;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.TableMetadata.MetadataLogEntry;
import dev.serac.metadata.TableProperties;
import dev.serac.storage.InputFile;
import dev.serac.storage.Storage;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Reads metadata files, parsing none twice in a row, and deletes those that a table has let go. */
public final class MetadataFiles {
  private static final long CACHE_BYTES = 32 << 20;

  private record Parsed(byte[] bytes, TableMetadata metadata) {}

  /** The latest file seen in each folder. */
  private static final Cache<String, Parsed> LATEST =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHE_BYTES)
          .weigher((String folder, Parsed file) -> file.bytes.length)
          .build();

  private MetadataFiles() {}

  /** Reads a file whose name may have been used before, as by a table that was dropped. */
  public static TableMetadata read(Storage storage, String file) {
    byte[] bytes;
    try (InputFile input = storage.open(file, Storage.UNKNOWN_LENGTH)) {
      Limit.JSON_BYTES.check(file, input.length());
      bytes = input.readAll();
    }
    return parse(file, bytes);
  }

  /**
   * The version in a file's bytes, of which only what is new since the folder's last one is parsed.
   */
  public static TableMetadata parse(String file, byte[] bytes) {
    Parsed known = LATEST.getIfPresent(folderOf(file));
    if (known != null
        && file.equals(known.metadata.metadataFile())
        && Arrays.equals(known.bytes, bytes)) {
      return known.metadata;
    }
    return remember(
        file,
        bytes,
        MetadataReader.read(file, bytes, known == null ? List.of() : known.metadata.snapshots()));
  }

  /**
   * Reads a file whose name is never used again, which takes no request if it is the last one seen.
   */
  static TableMetadata readUnique(Storage storage, String file) {
    Parsed known = LATEST.getIfPresent(folderOf(file));
    return known != null && file.equals(known.metadata.metadataFile())
        ? known.metadata
        : read(storage, file);
  }

  /** The versions between an earlier one and a table's, unless some are forgotten or deleted. */
  public static Optional<List<TableMetadata>> between(TableMetadata earlier, Table table) {
    Function<String, TableMetadata> read =
        file -> MetadataReader.read(file, table.storage().readAll(file, Storage.UNKNOWN_LENGTH));
    return table
        .metadata()
        .filesAfter(earlier)
        .flatMap(files -> SeracException.unlessMissing(() -> files.stream().map(read).toList()));
  }

  /** Notes what a file holds, and returns that version. */
  public static TableMetadata remember(String file, byte[] bytes, TableMetadata metadata) {
    TableMetadata stored = metadata.storedAt(file);
    LATEST.put(folderOf(file), new Parsed(bytes, stored));
    return stored;
  }

  /**
   * After a commit, deletes the files that fell out of the log, oldest first, if the table asks for
   * it.
   */
  public static void prune(Proposal landed) {
    TableMetadata base = landed.base();
    if (base == null || !TableProperties.deletesOldMetadata(landed.next().settings())) {
      return;
    }
    Set<String> kept = new HashSet<>(files(landed.next()).toList());
    afterCommit(
        "delete old metadata files",
        landed,
        () ->
            files(base)
                .filter(file -> !kept.contains(file))
                .forEach(file -> landed.table().storage().delete(List.of(file))));
  }

  /** Runs a step whose failure must not make a landed commit look failed. */
  public static void afterCommit(String what, Proposal landed, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | Error e) {
      LoggerFactory.getLogger(MetadataFiles.class)
          .warn("Committed to {}, but could not {}.", landed.table(), what, e);
    }
  }

  /** Whether a version is the one in a file, or follows from it. */
  static boolean descendsFrom(TableMetadata version, String file) {
    return file.equals(version.metadataFile()) || files(version).anyMatch(file::equals);
  }

  private static Stream<String> files(TableMetadata version) {
    return version.metadataLog().stream().map(MetadataLogEntry::file);
  }

  private static String folderOf(String file) {
    return file.substring(0, file.lastIndexOf('/') + 1);
  }
}
