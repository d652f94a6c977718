package dev.serac.it.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the project. */
record Page(Path path) {
  static final Path ROOT = Path.of(System.getProperty("serac.root")).toAbsolutePath().normalize();

  private static final Pattern FENCE = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```$");
  private static final Pattern CODE = Pattern.compile("``.+?``|`([^`]+)`");

  /** A fenced block, and the {@code text} block straight after it, which shows what it prints. */
  record Block(String language, String code, Optional<String> output) {}

  static Page named(String name) {
    return new Page(ROOT.resolve(name));
  }

  static List<Page> all() {
    return Stream.of(ROOT, ROOT.resolve("docs"))
        .flatMap(
            folder -> Stream.of(folder.toFile().listFiles((dir, name) -> name.endsWith(".md"))))
        .sorted()
        .map(file -> new Page(file.toPath()))
        .toList();
  }

  String text() {
    try {
      return Files.readString(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The text outside fenced blocks. */
  String prose() {
    return FENCE.matcher(text()).replaceAll("");
  }

  List<Block> blocks(String language) {
    String text = text();
    List<Block> blocks = new ArrayList<>();
    for (MatchResult fence : FENCE.matcher(text).results().toList()) {
      Matcher next = FENCE.matcher(text.substring(fence.end()).stripLeading());
      boolean showsOutput = next.lookingAt() && next.group(1).equals("text");
      if (fence.group(1).equals(language)) {
        blocks.add(
            new Block(
                language,
                fence.group(2),
                showsOutput ? Optional.of(next.group(2)) : Optional.empty()));
      }
    }
    return blocks;
  }

  /** What some text has in back-quotes. */
  static List<String> codeIn(String text) {
    return CODE.matcher(text)
        .results()
        .map(span -> span.group(1))
        .filter(Objects::nonNull)
        .toList();
  }

  /** The cells of every table that has a column with the given heading, from that column. */
  List<String> column(String heading) {
    List<String> cells = new ArrayList<>();
    for (String paragraph : prose().split("\n\n")) {
      List<List<String>> rows =
          paragraph
              .strip()
              .lines()
              .filter(line -> line.startsWith("|"))
              .map(line -> Stream.of(line.split("(?<!\\\\)\\|", -1)).map(String::strip).toList())
              .toList();
      int index = rows.isEmpty() ? -1 : rows.get(0).indexOf(heading);
      if (index >= 0) {
        rows.stream().skip(2).forEach(row -> cells.add(row.get(index)));
      }
    }
    return cells;
  }

  @Override
  public String toString() {
    return ROOT.relativize(path).toString();
  }
}
