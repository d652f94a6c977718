package dev.serac.sql.procedure;

import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.schema.Schema;
import dev.serac.spark.convert.SparkFilters;
import dev.serac.spark.convert.SparkTypes;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy$;
import scala.Option;

/** Conditions that procedures take as SQL text. */
final class SqlConditions {
  private SqlConditions() {}

  /** Has Spark resolve and simplify a condition on a table's columns, as it would for a query. */
  static Filter parse(SparkSession spark, Schema schema, String text) {
    LogicalPlan plan =
        spark
            .createDataFrame(
                JavaSparkContext.fromSparkContext(spark.sparkContext()).<Row>emptyRDD(),
                SparkTypes.toSpark(schema))
            .where(text)
            .queryExecution()
            .optimizedPlan();
    return filterOf(plan, schema)
        .orElseThrow(
            () ->
                SeracException.invalid(
                    "Cannot choose files by the condition %s. Compare columns with constants, joined by AND, OR and NOT.",
                    text));
  }

  private static Optional<Filter> filterOf(LogicalPlan plan, Schema schema) {
    if (plan instanceof org.apache.spark.sql.catalyst.plans.logical.Filter where) {
      Option<Predicate> predicate =
          DataSourceV2Strategy$.MODULE$.translateFilterV2(where.condition());
      return predicate.isDefined() && where.child() instanceof LogicalRDD
          ? SparkFilters.exact(schema, predicate.get())
          : Optional.empty();
    }
    if (plan instanceof LocalRelation) {
      return Optional.of(Truth.FALSE);
    }
    return plan instanceof LogicalRDD ? Optional.of(Truth.TRUE) : Optional.empty();
  }
}
