package dev.serac.it.docs;

import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.xbean.asm9.ClassReader;

/** The string constants of one of the product's classes, after the compiler has joined them. */
record Literals(String className, Set<String> strings) {
  private static final int STRING_TAG = 8;

  /** Those of every class in the modules that hold the given ones. */
  static List<Literals> ofModules(Class<?>... members) throws Exception {
    List<Literals> all = new ArrayList<>();
    for (Class<?> member : members) {
      Path module = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
      try (FileSystem jar = Files.isDirectory(module) ? null : FileSystems.newFileSystem(module);
          Stream<Path> files = Files.walk(jar == null ? module : jar.getPath("/"))) {
        for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
          all.add(of(new ClassReader(Files.readAllBytes(file))));
        }
      }
    }
    return all;
  }

  private static Literals of(ClassReader reader) {
    Set<String> strings = new HashSet<>();
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      if (reader.getItem(item) > 0 && reader.readByte(reader.getItem(item) - 1) == STRING_TAG) {
        strings.add((String) reader.readConst(item, buffer));
      }
    }
    return new Literals(reader.getClassName(), strings);
  }
}
