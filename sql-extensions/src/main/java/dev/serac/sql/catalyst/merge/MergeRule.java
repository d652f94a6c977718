package dev.serac.sql.catalyst.merge;

import dev.serac.spark.rowlevel.MergeTarget;
import dev.serac.spark.table.SeracTable;
import dev.serac.sql.catalyst.SeracCommand;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.EliminateSubqueryAliases;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/** Takes a resolved MERGE into a Serac table out of Spark's hands, to run it as a {@link Merge}. */
public final class MergeRule extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof MergeIntoTable merge) || !merge.resolved() || !merge.aligned()) {
      return plan;
    }
    QueryPlanningTracker tracker =
        QueryPlanningTracker.get().getOrElse(() -> new QueryPlanningTracker(Option.empty()));
    return targetOf(merge)
        .<LogicalPlan>map(target -> SeracCommand.of(new Merge(merge, target, tracker), List.of()))
        .orElse(plan);
  }

  /** The target, if it is ours and its source has not been read yet. */
  static Optional<MergeTarget> targetOf(MergeIntoTable merge) {
    if (EliminateSubqueryAliases.apply(merge.targetTable())
        instanceof DataSourceV2Relation relation) {
      if (relation.table() instanceof SeracTable table) {
        return Optional.of(table.asMergeTarget());
      }
      if (relation.table() instanceof MergeTarget target && !target.isRestricted()) {
        return Optional.of(target);
      }
    }
    return Optional.empty();
  }
}
