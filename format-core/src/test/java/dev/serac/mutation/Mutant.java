package dev.serac.mutation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.commit.Committer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * A source file of the product with one check switched off.
 *
 * @param file its path below {@code dev/serac}, without the extension
 */
record Mutant(String name, String file, String source) {
  private static final Path SOURCES =
      Path.of(System.getProperty("serac.root"), "format-core/src/main/java/dev/serac");

  /** One for each {@code throw} in a file, so that a new check is covered unasked. */
  static Stream<Mutant> withoutEachThrow(String file) {
    String source = read(file);
    return Pattern.compile("(?m)^ +(throw )")
        .matcher(source)
        .results()
        .map(
            found ->
                new Mutant(
                    file + ":" + source.substring(0, found.start(1) + 1).lines().count(),
                    file,
                    source.substring(0, found.start(1))
                        + "if (false) "
                        + source.substring(found.start(1))));
  }

  /** Replaces some code, which must occur once. Its line breaks do not matter. */
  static Mutant replacing(String name, String file, String code, String replacement) {
    String source = read(file);
    Pattern pattern =
        Pattern.compile(
            Stream.of(code.split(" ")).map(Pattern::quote).collect(Collectors.joining("\\s*")));
    assertThat(pattern.matcher(source).results().count())
        .as("places in %s with %s", file, code)
        .isOne();
    return new Mutant(
        name, file, pattern.matcher(source).replaceFirst(Matcher.quoteReplacement(replacement)));
  }

  private static String read(String file) {
    try {
      return Files.readString(SOURCES.resolve(file + ".java"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Compiles it, and loads the product and its tests anew with it in place of the original. */
  URLClassLoader load(Path folder) throws IOException {
    Path copy = Files.writeString(folder.resolve(Path.of(file).getFileName() + ".java"), source);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-encoding",
                    "UTF-8",
                    "-d",
                    folder.toString(),
                    copy.toString()))
        .as("the compiler's exit code")
        .isZero();
    URL[] places = {folder.toUri().toURL(), placeOf(Committer.class), placeOf(Mutant.class)};
    ClassLoader libraries =
        new ClassLoader(Mutant.class.getClassLoader()) {
          @Override
          protected Class<?> loadClass(String type, boolean resolve) throws ClassNotFoundException {
            if (type.startsWith("dev.serac.")) {
              throw new ClassNotFoundException(type);
            }
            return super.loadClass(type, resolve);
          }
        };
    return new URLClassLoader(places, libraries);
  }

  private static URL placeOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  @Override
  public String toString() {
    return name;
  }
}
