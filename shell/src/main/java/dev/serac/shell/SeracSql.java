package dev.serac.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.SparkSession;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The command line of {@code bin/serac-sql}. */
@Command(
    name = "serac-sql",
    sortOptions = false,
    description = {
      "Runs SQL on an embedded Spark, with a file catalog named \"local\".",
      "Without -e or -f it gives a prompt, or runs what is piped in.",
      "A script stops at its first error, with exit code 1."
    })
public final class SeracSql implements Callable<Integer> {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  @Option(names = "-f", paramLabel = "FILE", description = "Run the statements in a UTF-8 file.")
  private @Nullable Path file;

  @Option(names = "-e", paramLabel = "SQL", description = "Run these statements, after any file.")
  private @Nullable String statements;

  @Option(
      names = "--warehouse",
      paramLabel = "FOLDER",
      description = "Where tables are kept (./warehouse).")
  private Path warehouse = Path.of("warehouse");

  @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A Spark setting.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  @SuppressWarnings("UnusedVariable") // picocli reads it.
  private boolean help;

  private final PrintWriter out;
  private final PrintWriter err;

  private SeracSql(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  public static void main(String[] args) {
    System.exit(
        run(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }

  /** Returns the exit code. Spark runs on until the JVM ends. */
  static int run(PrintWriter out, PrintWriter err, String... args) {
    return new CommandLine(new SeracSql(out, err))
        .setOut(out)
        .setErr(err)
        .setExecutionExceptionHandler(
            (e, command, parsed) -> {
              err.println("Error: " + e.getMessage());
              return ExitCode.SOFTWARE;
            })
        .execute(args);
  }

  @Override
  @SuppressWarnings("SystemConsoleNull") // Spark 3.5 runs on Java 17, where the test holds.
  public Integer call() throws IOException {
    if (file == null && statements == null && System.console() != null) {
      try (Terminal terminal = TerminalBuilder.terminal()) {
        startShell().prompt(terminal);
      }
      return ExitCode.OK;
    }
    String script = readScript();
    Shell shell = startShell();
    boolean succeeded = shell.run(script) && (statements == null || shell.run(statements));
    return succeeded ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private String readScript() throws IOException {
    if (file == null && statements != null) {
      return "";
    }
    try {
      byte[] bytes = file == null ? System.in.readAllBytes() : Files.readAllBytes(file);
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return StringUtils.removeStart(text, BYTE_ORDER_MARK);
    } catch (NoSuchFileException e) {
      throw new IOException("There is no file " + file, e);
    } catch (CharacterCodingException e) {
      throw new IOException((file == null ? "The input" : file) + " is not UTF-8 text", e);
    }
  }

  private Shell startShell() {
    String folder = warehouse.toAbsolutePath().normalize().toString();
    SparkSession.Builder builder =
        SparkSession.builder()
            .appName("serac-sql")
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.sql.extensions", "dev.serac.sql.SeracExtensions")
            .config("spark.sql.catalog.local", "dev.serac.spark.SeracCatalog")
            .config("spark.sql.catalog.local.type", "hadoop")
            .config("spark.sql.catalog.local.warehouse", folder)
            .config("spark.sql.defaultCatalog", "local")
            // Otherwise Spark leaves an empty spark-warehouse in the current folder.
            .config("spark.sql.warehouse.dir", folder);
    settings.forEach(builder::config);
    return new Shell(builder.getOrCreate(), out, err);
  }
}
