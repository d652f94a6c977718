package dev.serac.shell;

import dev.serac.error.SeracException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser.ParseContext;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;

/** Runs statements and prints their results as tables. */
record Shell(SparkSession spark, PrintWriter out, PrintWriter err) {
  private static final Set<String> FAREWELLS = Set.of("exit", "quit");
  private static final int QUOTED_LENGTH = 80;

  /** Runs a script up to its first error, and returns whether there was none. */
  boolean run(String script) {
    for (String statement : Script.of(script).all()) {
      if (isFarewell(statement)) {
        break;
      }
      try {
        print(spark.sql(statement));
      } catch (Exception e) {
        String quoted =
            StringUtils.abbreviate(StringUtils.normalizeSpace(statement), QUOTED_LENGTH);
        err.printf("Error in: %s%n%s%n", quoted, describe(e).strip());
        return false;
      }
    }
    return true;
  }

  /** Prompts until Ctrl-D or {@code exit}. Ctrl-C drops the line, or cancels the statement. */
  void prompt(Terminal terminal) {
    terminal.handle(Terminal.Signal.INT, signal -> spark.sparkContext().cancelAllJobs());
    LineReader reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(Shell::acceptWholeStatements)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "     > ")
            // Otherwise the reader would interpret "!" and drop backslashes.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .build();
    for (String text = read(reader); !isFarewell(text); text = read(reader)) {
      run(text);
    }
  }

  private static String read(LineReader reader) {
    try {
      return reader.readLine("serac> ");
    } catch (UserInterruptException e) {
      return "";
    } catch (EndOfFileException e) {
      return "exit";
    }
  }

  private static ParsedLine acceptWholeStatements(String text, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE
        && !isFarewell(text)
        && !Script.of(text).unfinished().isEmpty()) {
      throw new EOFError(-1, -1, "A statement ends with a semicolon");
    }
    return new DefaultParser().parse(text, cursor, ParseContext.COMPLETE);
  }

  private static boolean isFarewell(String text) {
    return FAREWELLS.stream().anyMatch(StringUtils.strip(text, " \t\r\n;")::equalsIgnoreCase);
  }

  private void print(Dataset<Row> result) {
    if (result.schema().isEmpty()) {
      return;
    }
    // EXPLAIN and SHOW CREATE TABLE give one cell of many lines, which a table would escape.
    List<Row> rows = result.isLocal() ? result.collectAsList() : List.of();
    if (rows.size() == 1
        && rows.get(0).size() == 1
        && rows.get(0).get(0) instanceof String text
        && text.contains("\n")) {
      out.println(text);
    } else {
      out.println(result.showString(Integer.MAX_VALUE, 0, false));
    }
  }

  /** Spark wraps a task's failure in a message that holds a whole stack trace. */
  private static String describe(Exception e) {
    Throwable cause = ExceptionUtils.throwableOfType(e, SeracException.class);
    if (cause == null) {
      cause = e instanceof SparkException ? ExceptionUtils.getRootCause(e) : e;
    }
    return cause.getMessage() == null ? cause.toString() : cause.getMessage();
  }
}
