package dev.serac.spark.ddl;

import dev.serac.error.SeracException;
import dev.serac.schema.Field;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.convert.SparkValues;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** DEFAULT clauses. Spark keeps an expression, but an Iceberg schema keeps a value. */
final class ColumnDefaults {
  private ColumnDefaults() {}

  /** The value of an expression that Spark has found fit for the field. */
  static @Nullable Object evaluate(Field field, String sql) {
    QueryExecution query =
        SparkSession.active()
            .range(1)
            .select(functions.expr(sql).cast(SparkTypes.toSpark(field.type())))
            .queryExecution();
    if (query.analyzed().containsPattern(TreePattern.CURRENT_LIKE())) {
      throw SeracException.invalid(
          "Column %s cannot have DEFAULT %s: an Iceberg table stores one fixed value, which every later row would get. Use a constant, or compute the value when inserting.",
          field.name(), sql);
    }
    Expression folded = query.optimizedPlan().expressions().head();
    return SparkValues.fromSpark(field.type(), folded.eval(null));
  }
}
