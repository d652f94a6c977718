package dev.serac.sql.parser;

import dev.serac.spark.ResolvedName;
import dev.serac.spark.convert.syntax.Tokens;
import dev.serac.sql.statement.AlterTable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Recognises Serac's statements by their leading tokens, and parses them. */
public final class StatementParser {
  private final SparkSession spark;

  public StatementParser(SparkSession spark) {
    this.spark = spark;
  }

  /** The statement, unless it is Spark's own or names a catalog that is not Serac's. */
  public Optional<ParsedStatement> parse(String text) {
    return Tokens.read(
        text,
        tokens -> {
          boolean isCall = tokens.at(0, "CALL");
          return subject(tokens)
              .filter(ResolvedName::isSerac)
              .map(name -> rest(tokens, name, isCall));
        });
  }

  /** For text that no other parser took: says so if only its catalog is wrong. */
  public void refuseOtherCatalogs(String text) {
    Tokens.read(
        text,
        tokens -> {
          Optional<ResolvedName> name = subject(tokens);
          if (name.isPresent()) {
            throw tokens.error(name.get().whyNotSerac());
          }
          return name;
        });
  }

  /**
   * Consumes the start of one of our statements, and gives the procedure or table that it names.
   */
  private Optional<ResolvedName> subject(Tokens tokens) {
    if (tokens.accept("CALL")
        || (tokens.accept("ALTER", "TABLE") && AlterGrammar.startsAt(tokens, nameLength(tokens)))) {
      return Optional.of(ResolvedName.of(spark, tokens.name()));
    }
    return Optional.empty();
  }

  private static int nameLength(Tokens tokens) {
    int length = 1;
    while (tokens.at(length, ".")) {
      length += 2;
    }
    return length;
  }

  private static ParsedStatement rest(Tokens tokens, ResolvedName name, boolean isCall) {
    ParsedStatement parsed =
        isCall
            ? CallGrammar.read(tokens, name)
            : new ParsedStatement(new AlterTable(name, AlterGrammar.read(tokens)), List.of());
    tokens.expectEnd();
    return parsed;
  }
}
