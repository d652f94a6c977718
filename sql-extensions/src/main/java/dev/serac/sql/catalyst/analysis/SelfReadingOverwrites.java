package dev.serac.sql.catalyst.analysis;

import dev.serac.spark.table.SeracTable;
import dev.serac.sql.catalyst.Plans;
import org.apache.spark.sql.catalyst.analysis.NamedRelation;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.OverwritePartitionsDynamic;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Tuple2;
import scala.collection.immutable.Map;

/**
 * Makes an overwrite or REPLACE serializable if its query reads the table itself, so that it cannot
 * erase rows that were added after it looked. A blind overwrite simply comes after them.
 */
public final class SelfReadingOverwrites extends Rule<LogicalPlan> {
  private static final String ISOLATION = "isolation-level";

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof OverwriteByExpression write && readsItsTarget(write)) {
      return write.copy(
          write.table(),
          write.deleteExpr(),
          write.query(),
          serializable(write.writeOptions()),
          write.isByName(),
          write.write(),
          write.analyzedQuery());
    }
    if (plan instanceof OverwritePartitionsDynamic write && readsItsTarget(write)) {
      return write.copy(
          write.table(),
          write.query(),
          serializable(write.writeOptions()),
          write.isByName(),
          write.write());
    }
    if (plan instanceof AppendData write && isReplacement(write.table()) && readsItsTarget(write)) {
      return write.copy(
          write.table(),
          write.query(),
          serializable(write.writeOptions()),
          write.isByName(),
          write.write(),
          write.analyzedQuery());
    }
    return plan;
  }

  private static boolean isReplacement(NamedRelation target) {
    return target instanceof DataSourceV2Relation relation
        && relation.table() instanceof StagedTable;
  }

  private static boolean readsItsTarget(V2WriteCommand write) {
    return write.table() instanceof DataSourceV2Relation relation
        && relation.table() instanceof SeracTable target
        && reads(write.query(), target);
  }

  private static boolean reads(LogicalPlan query, SeracTable target) {
    return query.exists(
        node ->
            (node instanceof DataSourceV2Relation relation
                    && relation.table() instanceof SeracTable table
                    && table.isVersionOf(target))
                || Plans.list(node.subqueries()).stream()
                    .anyMatch(subquery -> reads(subquery, target)));
  }

  private static Map<String, String> serializable(Map<String, String> options) {
    return options.keys().exists(ISOLATION::equalsIgnoreCase)
        ? options
        : options.$plus(new Tuple2<>(ISOLATION, "serializable"));
  }
}
