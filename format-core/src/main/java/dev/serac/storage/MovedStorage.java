package dev.serac.storage;

import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Reads a table that was copied elsewhere, while its metadata still names the old places. The old
 * places are never touched, and nothing is written.
 */
public final class MovedStorage implements Storage {
  public static final String MOVED_FROM = "moved-from";
  public static final String MOVED_TO = "moved-to";

  private final Storage storage;
  private final List<String> oldFolders;
  private final String newFolder;

  private MovedStorage(Storage storage, List<String> oldFolders, String newFolder) {
    this.storage = storage;
    this.oldFolders = oldFolders;
    this.newFolder = newFolder;
  }

  /**
   * A storage as the options {@code moved-from} and {@code moved-to} redirect it, if they are set.
   */
  public static Storage of(Storage storage, Settings options) {
    String from = options.text(MOVED_FROM, "");
    String to = options.text(MOVED_TO, "").strip();
    if (from.isBlank() && to.isEmpty()) {
      return storage;
    }
    List<String> oldFolders =
        Arrays.stream(from.split(","))
            .filter(prefix -> !prefix.isBlank())
            .map(prefix -> Locations.asFolder(comparable(prefix.strip())))
            .sorted(Comparator.comparing(String::length).reversed())
            .toList();
    if (oldFolders.isEmpty() || to.isEmpty()) {
      throw SeracException.invalid(
          "%s is '%s' and %s is '%s'. Set both: the folders that the table's files name, and the one that holds them now.",
          MOVED_FROM, from, MOVED_TO, to);
    }
    return new MovedStorage(storage, oldFolders, Locations.asFolder(to));
  }

  /** One spelling for those that name the same place. */
  private static String comparable(String path) {
    return path.replaceFirst("(?i)^file:/+", "/")
        .replaceFirst("(?i)^s3[an]?:", "s3:")
        .replaceFirst("^\\./", "");
  }

  @Override
  public String resolve(String path) {
    String recorded = comparable(path);
    for (String folder : oldFolders) {
      if (recorded.startsWith(folder)) {
        return newFolder + recorded.substring(folder.length());
      }
    }
    if (recorded.startsWith(comparable(newFolder))) {
      return path;
    }
    throw SeracException.invalid(
        "The table names the file %s, which is under none of %s. Add its folder to %s.",
        path, oldFolders, MOVED_FROM);
  }

  /** Takes the length from the storage, since tools that move tables also edit their files. */
  @Override
  public InputFile open(String path, long length) {
    return storage.open(resolve(path), UNKNOWN_LENGTH);
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return storage.stat(resolve(path));
  }

  @Override
  public List<FileInfo> list(String folder) {
    String prefix = Locations.asFolder(folder);
    return storage.list(resolve(prefix)).stream()
        .map(
            entry ->
                new FileInfo(
                    prefix + entry.name(), entry.length(), entry.modifiedMillis(), entry.folder()))
        .toList();
  }

  @Override
  public OutputFile create(String path) {
    throw readOnly();
  }

  @Override
  public boolean publish(String path, byte[] content) {
    throw readOnly();
  }

  @Override
  public void overwrite(String path, byte[] content) {
    throw readOnly();
  }

  @Override
  public void delete(Collection<String> paths) {
    throw readOnly();
  }

  @Override
  public void createFolder(String folder) {
    throw readOnly();
  }

  private SeracException readOnly() {
    return SeracException.unsupported(
        "The table moved to %s can only be read. Copy its rows to a new table to change them.",
        newFolder);
  }
}
