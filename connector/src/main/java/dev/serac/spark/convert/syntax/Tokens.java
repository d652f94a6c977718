package dev.serac.spark.convert.syntax;

import dev.serac.spark.convert.SparkErrors;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.apache.spark.QueryContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.apache.spark.sql.catalyst.util.SparkParserUtils$;
import org.apache.spark.sql.execution.SparkSqlParser;
import scala.Option;
import scala.collection.immutable.Map$;

/** A cursor over a statement's tokens. Bad syntax throws Spark's {@link ParseException}. */
public final class Tokens {
  private static final SparkSqlParser SPARK = new SparkSqlParser();
  private static final String QUOTING =
      "A name with signs other than A-Z, 0-9 and _ needs back-quotes";

  private final SqlBaseParser parser;
  private final TokenStream stream;

  private Tokens(SqlBaseParser parser) {
    this.parser = parser;
    this.stream = parser.getTokenStream();
  }

  /** Applies a grammar, which Spark may run twice, so it must have no side effects. */
  public static <T> T read(String text, Function<Tokens, T> grammar) {
    return SPARK.parse(text, parser -> grammar.apply(new Tokens(parser)));
  }

  /** As {@link #read}, for a grammar that must consume the whole text. */
  public static <T> T readAll(String text, Function<Tokens, T> grammar) {
    return read(
        text,
        tokens -> {
          T result = grammar.apply(tokens);
          tokens.expectEnd();
          return result;
        });
  }

  /** Whether the given keywords or signs come next, after {@code skipped} other tokens. */
  public boolean at(int skipped, String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!stream.LT(skipped + i + 1).getText().equalsIgnoreCase(words[i])) {
        return false;
      }
    }
    return true;
  }

  public boolean atInteger() {
    return stream.LA(at(0, "-") ? 2 : 1) == SqlBaseLexer.INTEGER_VALUE;
  }

  /** Consumes the words if they all come next. */
  public boolean accept(String... words) {
    if (!at(0, words)) {
      return false;
    }
    for (int i = 0; i < words.length; i++) {
      stream.consume();
    }
    return true;
  }

  public void expect(String... words) {
    for (String word : words) {
      if (!accept(word)) {
        throw expected(word);
      }
    }
  }

  /** Requires that nothing but semicolons and comments is left. */
  public void expectEnd() {
    while (at(0, ";")) {
      stream.consume();
    }
    if (stream.LA(1) != Token.EOF) {
      throw expected("nothing more. " + QUOTING);
    }
    if (((SqlBaseLexer) stream.getTokenSource()).has_unclosed_bracketed_comment) {
      throw expected("*/ to close the comment");
    }
  }

  /** A plain or quoted name. A keyword counts too, since parameters have names like "table". */
  public String identifier() {
    String text = stream.LT(1).getText();
    if (text.matches("[A-Za-z_]\\w*")) {
      stream.consume();
      return text;
    }
    if (stream.LA(1) == SqlBaseLexer.UNRECOGNIZED) {
      throw expected("a name. " + QUOTING);
    }
    return parser.identifier().getText();
  }

  /** A dotted name. */
  public List<String> name() {
    return separatedBy(".", this::identifier);
  }

  public <T> List<T> separatedBy(String separator, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(separator));
    return items;
  }

  /** A whole number from {@code minimum} to {@code maximum}. */
  public long integer(long minimum, long maximum) {
    if (atInteger()) {
      boolean negative = at(0, "-");
      BigInteger value =
          new BigInteger((negative ? "-" : "") + stream.LT(negative ? 2 : 1).getText());
      if (value.bitLength() < Long.SIZE
          && value.longValue() >= minimum
          && value.longValue() <= maximum) {
        accept("-");
        stream.consume();
        return value.longValue();
      }
    }
    throw expected("a whole number from " + minimum + " to " + maximum);
  }

  public String string() {
    return SparkParserUtils$.MODULE$.string(SPARK.astBuilder().visitStringLit(parser.stringLit()));
  }

  public Expression expression() {
    return SPARK.astBuilder().expression(parser.expression());
  }

  public RuntimeException expected(String what) {
    String found = stream.LA(1) == Token.EOF ? "end of input" : "'" + stream.LT(1).getText() + "'";
    return error("Syntax error at or near " + found + ": expected " + what + ".");
  }

  /** Throws an error that points at the next token. The result is only for the compiler. */
  public RuntimeException error(String message) {
    var position = SparkParserUtils$.MODULE$.position(stream.LT(1));
    return SparkErrors.unchecked(
        new ParseException(
            Option.empty(),
            message,
            position,
            position,
            Option.empty(),
            Map$.MODULE$.empty(),
            new QueryContext[0]));
  }
}
