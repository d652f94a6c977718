package dev.serac.maintain.orphans;

import dev.serac.storage.FileInfo;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.List;

/** Lists a tree of folders in parallel. */
final class Listing {
  /** Down to a table's first partition level, which is where its folders multiply. */
  private static final int SHALLOW_LEVELS = 2;

  private Listing() {}

  static List<FileInfo> filesUnder(Storage storage, String root, Workers workers) {
    List<FileInfo> files = new ArrayList<>();
    List<String> folders = List.of(root);
    for (int level = 0; level < SHALLOW_LEVELS; level++) {
      List<String> deeper = new ArrayList<>();
      for (List<FileInfo> entries : Workers.LOCAL.map(folders, storage::list)) {
        entries.stream().filter(FileInfo::folder).forEach(entry -> deeper.add(entry.path()));
        entries.stream().filter(entry -> !entry.folder()).forEach(files::add);
      }
      folders = deeper;
    }
    workers.map(folders, folder -> walk(storage, folder)).forEach(files::addAll);
    return files;
  }

  static List<FileInfo> walk(Storage storage, String folder) {
    List<FileInfo> files = new ArrayList<>();
    storage.walk(folder, files::add);
    return files;
  }
}
