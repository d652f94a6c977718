package dev.serac.spark.convert.syntax;

import dev.serac.spark.convert.SparkTransforms;
import java.util.List;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.LogicalExpressions;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.Transform;

/** The grammar of transforms and sort orders. */
public final class Orderings {
  private Orderings() {}

  /** Reads {@code column} or {@code function(argument, ...)}. */
  public static Transform transform(Tokens tokens) {
    if (!tokens.at(1, "(")) {
      return LogicalExpressions.identity(SparkTransforms.reference(tokens.name()));
    }
    String function = tokens.identifier();
    tokens.expect("(");
    List<Expression> arguments = tokens.separatedBy(",", () -> argument(tokens));
    tokens.expect(")");
    return Expressions.apply(function, arguments.toArray(Expression[]::new));
  }

  private static Expression argument(Tokens tokens) {
    return tokens.atInteger()
        ? Expressions.literal((int) tokens.integer(1, Integer.MAX_VALUE))
        : SparkTransforms.reference(tokens.name());
  }

  /** Reads {@code transform [ASC | DESC] [NULLS FIRST | LAST], ...}, perhaps in parentheses. */
  public static List<SortOrder> sortKeys(Tokens tokens) {
    boolean enclosed = tokens.accept("(");
    List<SortOrder> keys = tokens.separatedBy(",", () -> sortKey(tokens));
    if (enclosed) {
      tokens.expect(")");
    }
    return keys;
  }

  private static SortOrder sortKey(Tokens tokens) {
    Transform transform = transform(tokens);
    SortDirection direction =
        !tokens.accept("ASC") && tokens.accept("DESC")
            ? SortDirection.DESCENDING
            : SortDirection.ASCENDING;
    if (!tokens.accept("NULLS")) {
      return Expressions.sort(transform, direction);
    }
    if (tokens.accept("FIRST")) {
      return Expressions.sort(transform, direction, NullOrdering.NULLS_FIRST);
    }
    if (tokens.accept("LAST")) {
      return Expressions.sort(transform, direction, NullOrdering.NULLS_LAST);
    }
    throw tokens.expected("FIRST or LAST");
  }
}
