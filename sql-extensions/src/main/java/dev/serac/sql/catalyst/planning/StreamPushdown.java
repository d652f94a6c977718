package dev.serac.sql.catalyst.planning;

import dev.serac.spark.read.change.ChangeStream;
import dev.serac.sql.catalyst.Plans;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.streaming.SparkDataStream;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy$;
import org.apache.spark.sql.execution.datasources.v2.StreamingDataSourceV2Relation;
import scala.Option;

/**
 * Passes a micro-batch's columns and filters to its streams, as Spark 3.5 does only for batches.
 */
public final class StreamPushdown extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    List<SparkDataStream> streams =
        Plans.list(plan.collectLeaves()).stream()
            .filter(StreamingDataSourceV2Relation.class::isInstance)
            .map(leaf -> ((StreamingDataSourceV2Relation) leaf).stream())
            .toList();
    return streams.isEmpty() ? plan : push(plan, streams);
  }

  private static LogicalPlan push(LogicalPlan node, List<SparkDataStream> streams) {
    LogicalPlan input = node instanceof Project project ? project.child() : node;
    LogicalPlan leaf = input instanceof Filter filter ? filter.child() : input;
    if (!(leaf instanceof StreamingDataSourceV2Relation relation
        && relation.stream() instanceof ChangeStream stream)) {
      return node.mapChildren(child -> push(child, streams));
    }
    List<Attribute> columns = Plans.list(relation.output());
    Predicate[] predicates = {};
    // Spark takes two scans of one stream for the same, so they must not differ.
    if (streams.indexOf(stream) == streams.lastIndexOf(stream)) {
      if (node instanceof Project) {
        AttributeSet used = node.references().$plus$plus(input.references());
        columns = columns.stream().filter(used::contains).toList();
      }
      if (input instanceof Filter filter) {
        predicates = translate(filter.condition()).toArray(Predicate[]::new);
      }
    }
    ChangeStream narrowed =
        stream.narrow(DataTypeUtils.fromAttributes(Plans.seq(columns)), predicates);
    LogicalPlan scan =
        relation.copy(
            Plans.seq(columns),
            narrowed,
            narrowed,
            relation.catalog(),
            relation.identifier(),
            relation.startOffset(),
            relation.endOffset());
    return node.transformUp(Plans.rewrite(part -> part.equals(relation) ? scan : part));
  }

  private static Stream<Predicate> translate(Expression condition) {
    if (condition instanceof And both) {
      return Stream.concat(translate(both.left()), translate(both.right()));
    }
    Option<Predicate> predicate = DataSourceV2Strategy$.MODULE$.translateFilterV2(condition);
    return predicate.isEmpty() ? Stream.empty() : Stream.of(predicate.get());
  }
}
