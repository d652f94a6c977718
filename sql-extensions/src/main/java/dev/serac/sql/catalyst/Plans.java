package dev.serac.sql.catalyst;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;
import scala.PartialFunction;
import scala.collection.JavaConverters;
import scala.collection.Seq;
import scala.runtime.AbstractPartialFunction;

/** Java forms of the Scala constructs that rules are made of. */
public final class Plans {
  private Plans() {}

  /** A rewrite for Spark's tree transforms. To leave a node alone, return it. */
  public static <T> PartialFunction<T, T> rewrite(UnaryOperator<T> function) {
    return new AbstractPartialFunction<>() {
      @Override
      public boolean isDefinedAt(T node) {
        return true;
      }

      @Override
      public T apply(T node) {
        return function.apply(node);
      }
    };
  }

  public static <T> Seq<T> seq(List<? extends T> values) {
    return JavaConverters.asScalaBuffer(List.<T>copyOf(values)).toList();
  }

  public static <T> List<T> list(Seq<T> values) {
    return JavaConverters.seqAsJavaList(values);
  }

  public static Alias alias(Expression value, String name) {
    return new Alias(
        value, name, NamedExpression.newExprId(), seq(List.of()), Option.empty(), seq(List.of()));
  }

  /**
   * A relation, perhaps under aliases, on another table. Its columns are new only if that table's
   * differ.
   */
  public static LogicalPlan withTable(LogicalPlan target, Table table) {
    if (!(target instanceof DataSourceV2Relation relation)) {
      return target.withNewChildren(seq(List.of(withTable(target.children().head(), table))));
    }
    Seq<AttributeReference> output = relation.output();
    if (!Arrays.equals(table.columns(), relation.table().columns())) {
      output =
          DataSourceV2Relation.create(table, relation.catalog(), relation.identifier()).output();
    }
    return relation.copy(
        table, output, relation.catalog(), relation.identifier(), relation.options());
  }
}
