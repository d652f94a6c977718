package dev.serac.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeracSqlTest {
  @TempDir static Path warehouse;

  private record Outcome(int exitCode, String out, String err) {}

  private static Outcome run(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] all =
        Stream.concat(Stream.of("--warehouse", warehouse.toString()), Stream.of(args))
            .toArray(String[]::new);
    int exitCode = SeracSql.run(new PrintWriter(out), new PrintWriter(err), all);
    return new Outcome(exitCode, out.toString(), err.toString());
  }

  @Test
  void quickstartRunsAndRunsAgain() {
    String example =
        Path.of(System.getProperty("serac.root"), "examples/quickstart.sql").toString();
    Outcome expected =
        new Outcome(
            0,
            """
            +---+-------------------+-----+-------------------+
            |id |ts                 |level|message            |
            +---+-------------------+-----+-------------------+
            |2  |2026-07-15 11:30:00|warn |NULL               |
            |3  |2026-07-15 12:00:00|error|disk full; retrying|
            +---+-------------------+-----+-------------------+

            +---+-------------------+-----+
            |id |ts                 |level|
            +---+-------------------+-----+
            |1  |2026-07-14 10:00:00|info |
            |2  |2026-07-15 11:30:00|warn |
            +---+-------------------+-----+

            +---------+-----+-----+
            |operation|added|total|
            +---------+-----+-----+
            |append   |2    |2    |
            |append   |1    |3    |
            +---------+-----+-----+

            """,
            "");
    assertThat(run("-f", example)).isEqualTo(expected);
    assertThat(run("-f", example)).isEqualTo(expected);
  }

  @Test
  void aScriptStopsAtItsFirstError() {
    Outcome outcome =
        run("-e", "SELECT 'before'; SELECT raise_error('no ' || id) FROM range(1); SELECT 'after'");
    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.out()).contains("before").doesNotContain("after");
    assertThat(outcome.err().lines())
        .containsExactly("Error in: SELECT raise_error('no ' || id) FROM range(1)", "no 0");
  }

  @Test
  void everyRowIsPrinted() {
    assertThat(run("-e", "SELECT id FROM range(500) ORDER BY id").out()).contains("|0  |", "|499|");
  }

  @Test
  void aPlanKeepsItsLines() {
    assertThat(run("-e", "EXPLAIN SELECT 1").out()).startsWith("== Physical Plan ==\n");
  }

  @Test
  void aFileMayStartWithAByteOrderMark(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("a b.sql"), "\uFEFFSELECT 'żółw' AS word;\r\n");
    assertThat(run("-f", file.toString()).out()).contains("|żółw|");
  }

  @Test
  void aFileThatCannotBeReadIsNamed(@TempDir Path folder) throws IOException {
    Path missing = folder.resolve("missing.sql");
    assertThat(run("-f", missing.toString()))
        .isEqualTo(new Outcome(1, "", "Error: There is no file " + missing + "\n"));
    Path latin = Files.write(folder.resolve("latin.sql"), new byte[] {'\'', (byte) 0xE9, '\''});
    assertThat(run("-f", latin.toString()))
        .isEqualTo(new Outcome(1, "", "Error: " + latin + " is not UTF-8 text\n"));
  }
}
