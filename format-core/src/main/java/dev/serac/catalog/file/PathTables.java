package dev.serac.catalog.file;

import dev.serac.catalog.MetadataFiles;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.FileInfo;
import dev.serac.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens a table from nothing but a path, whichever catalog wrote it. */
final class PathTables {
  private static final Pattern OF_ANOTHER_CATALOG =
      Pattern.compile("(\\d{1,18})-.*\\.metadata\\.json(\\.gz)?");

  private PathTables() {}

  static Optional<TableMetadata> load(Storage storage, String path) {
    if (path.matches(".*\\.json(\\.gz)?") && storage.isFile(path)) {
      return Optional.of(MetadataFiles.read(storage, path));
    }
    return new TableFolder(storage, path).load().or(() -> highestNumbered(storage, path));
  }

  private static Optional<TableMetadata> highestNumbered(Storage storage, String folder) {
    TreeMap<Long, List<String>> byVersion = new TreeMap<>();
    for (FileInfo file : storage.list(folder + "/metadata")) {
      Matcher name = OF_ANOTHER_CATALOG.matcher(file.name());
      if (name.matches()) {
        byVersion
            .computeIfAbsent(Long.valueOf(name.group(1)), version -> new ArrayList<>())
            .add(file.path());
      }
    }
    if (byVersion.isEmpty()) {
      return Optional.empty();
    }
    List<String> newest = byVersion.lastEntry().getValue();
    if (newest.size() > 1) {
      throw SeracException.invalid(
          "Only the catalog of %s knows which of %s is current. Load one of those files, or the table by name.",
          folder, newest);
    }
    return Optional.of(MetadataFiles.read(storage, newest.get(0)));
  }
}
