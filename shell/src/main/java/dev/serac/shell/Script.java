package dev.serac.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/**
 * SQL text, cut at its semicolons by Spark's own lexer, so quotes and comments mean what they mean
 * to Spark.
 *
 * @param statements those that a semicolon ends, without it and without leading comments
 * @param unfinished what follows the last of them, or "" if that is only comments and space
 */
record Script(List<String> statements, String unfinished) {
  /** The lexer yields a quote as a token of its own only when nothing closes it. */
  private static final Set<String> QUOTES = Set.of("'", "\"", "`");

  static Script of(String text) {
    SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(text)));
    List<String> statements = new ArrayList<>();
    StringBuilder current = new StringBuilder();
    boolean inOpenQuote = false;
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      inOpenQuote |= QUOTES.contains(token.getText());
      if (token.getType() == SqlBaseLexer.SEMICOLON && !inOpenQuote) {
        if (!current.isEmpty()) {
          statements.add(current.toString());
        }
        current.setLength(0);
      } else if (!current.isEmpty()
          || token.getChannel() == Token.DEFAULT_CHANNEL
          || lexer.has_unclosed_bracketed_comment) {
        current.append(token.getText());
      }
    }
    return new Script(statements, current.toString());
  }

  /** Every statement of a whole script, whose last one needs no semicolon. */
  List<String> all() {
    List<String> all = new ArrayList<>(statements);
    if (!unfinished.isEmpty()) {
      all.add(unfinished);
    }
    return all;
  }
}
