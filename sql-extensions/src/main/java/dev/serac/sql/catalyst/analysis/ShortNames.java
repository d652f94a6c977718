package dev.serac.sql.catalyst.analysis;

import dev.serac.spark.ResolvedName;
import dev.serac.sql.catalyst.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.collection.Seq;

/**
 * Completes a name such as {@code events.files} with the current namespace. Spark takes its first
 * part for a namespace, and so finds nothing.
 */
public final class ShortNames extends Rule<LogicalPlan> {
  private final SparkSession spark;

  public ShortNames(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolved() ? plan : plan.resolveOperatorsUp(Plans.rewrite(this::complete));
  }

  private LogicalPlan complete(LogicalPlan node) {
    if (node instanceof UnresolvedRelation name) {
      return name.copy(complete(name.multipartIdentifier()), name.options(), name.isStreaming());
    }
    if (node instanceof UnresolvedTableOrView name) {
      return name.copy(
          complete(name.multipartIdentifier()), name.commandName(), name.allowTempView());
    }
    if (node instanceof UnresolvedTable name) {
      return name.copy(
          complete(name.multipartIdentifier()),
          name.commandName(),
          name.relationTypeMismatchHint());
    }
    // The tables of these nodes are not their children.
    if (node instanceof RelationTimeTravel travel) {
      return travel.copy(complete(travel.relation()), travel.timestamp(), travel.version());
    }
    if (node instanceof V2WriteCommand write && write.table() instanceof UnresolvedRelation name) {
      return (LogicalPlan) write.withNewTable((UnresolvedRelation) complete(name));
    }
    if (node instanceof InsertIntoStatement insert) {
      return insert.copy(
          complete(insert.table()),
          insert.partitionSpec(),
          insert.userSpecifiedCols(),
          insert.query(),
          insert.overwrite(),
          insert.ifPartitionNotExists(),
          insert.byName());
    }
    return node;
  }

  private Seq<String> complete(Seq<String> typed) {
    List<String> parts = Plans.list(typed);
    // Inside a view, this holds the catalog and namespace that were current when it was made.
    List<String> table = new ArrayList<>(Plans.list(AnalysisContext.get().catalogAndNamespace()));
    table.add(parts.get(0));
    return ResolvedName.of(spark, table)
        .followedBy(parts.subList(1, parts.size()))
        .map(name -> Plans.<String>seq(name.parts()))
        .orElse(typed);
  }
}
