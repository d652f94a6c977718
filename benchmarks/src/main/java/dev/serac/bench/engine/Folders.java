package dev.serac.bench.engine;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Whole-folder operations. */
public final class Folders {
  /** Only pointers such as version-hint.text are ever written in place, and they are tiny. */
  private static final int LARGEST_MUTABLE_FILE = 1024;

  private Folders() {}

  public static void delete(Path folder) throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
  }

  /** Makes {@code to} a copy of {@code from}, by hard links, so that no disk write is left due. */
  public static void mirror(Path from, Path to) throws IOException {
    delete(to);
    for (Path path : walk(from)) {
      Path copy = to.resolve(from.relativize(path));
      if (Files.isDirectory(path)) {
        Files.createDirectories(copy);
      } else if (Files.size(path) <= LARGEST_MUTABLE_FILE) {
        Files.copy(path, copy, COPY_ATTRIBUTES);
      } else {
        Files.createLink(copy, path);
      }
    }
  }

  static List<Path> walk(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.toList();
    }
  }

  static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.toList();
    }
  }
}
