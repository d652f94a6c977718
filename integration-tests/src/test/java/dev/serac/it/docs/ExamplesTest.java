package dev.serac.it.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.SparkTest;
import dev.serac.it.docs.Page.Block;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the manual's examples, and compares what they print with what it shows. */
class ExamplesTest extends SparkTest {
  /** A page with this link starts from the first block there. Any other starts from nothing. */
  private static final String STARTING_TABLE = "(getting-started.md#create-a-table)";

  static Stream<Page> pagesWithSql() {
    return Page.all().stream().filter(page -> !page.blocks("sql").isEmpty());
  }

  @ParameterizedTest
  @MethodSource("pagesWithSql")
  void everySqlBlockRuns(Page page) {
    SparkSession session = spark.newSession();
    session.conf().set("spark.sql.catalog.local", "dev.serac.spark.SeracCatalog");
    session.conf().set("spark.sql.catalog.local.type", "hadoop");
    session.conf().set("spark.sql.catalog.local.warehouse", newFolder().toString());
    if (page.text().contains(STARTING_TABLE)) {
      run(session, Page.named("docs/getting-started.md").blocks("sql").get(0));
    }
    page.blocks("sql").forEach(block -> run(session, block));
  }

  private static void run(SparkSession session, Block block) {
    String printed = "";
    for (String statement : block.code().split(";( *--.*)?\n")) {
      printed = session.sql(statement).showString(100, 0, false);
    }
    if (block.output().isPresent()) {
      assertThat(printed).as(block.code()).isEqualTo(block.output().get());
    }
  }

  @Test
  void theJavaBlocksRunAsOneProgram() throws Exception {
    List<Block> blocks = Page.named("docs/java-api.md").blocks("java");
    Path folder = Files.createDirectories(newFolder());
    Path source = Files.writeString(folder.resolve("Example.java"), program(blocks, folder));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();

    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    try (var loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      loader
          .loadClass("Example")
          .getMethod("run", PrintStream.class)
          .invoke(null, new PrintStream(printed, true, UTF_8));
    }

    assertThat(printed.toString(UTF_8))
        .isNotEmpty()
        .isEqualTo(
            blocks.stream()
                .flatMap(block -> block.output().stream())
                .collect(Collectors.joining()));
  }

  private static String program(List<Block> blocks, Path folder) {
    Map<Boolean, String> byIsImport =
        blocks.stream()
            .flatMap(block -> block.code().lines())
            .collect(
                Collectors.partitioningBy(
                    line -> line.startsWith("import "), Collectors.joining("\n")));
    String body =
        byIsImport
            .get(false)
            .replace("/tmp/warehouse", folder.resolve("warehouse").toString())
            .replace("System.out", "out");
    return "%s public class Example { public static void run(java.io.PrintStream out) {%n%s%n}}"
        .formatted(byIsImport.get(true), body);
  }
}
