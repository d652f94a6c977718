package dev.serac.sql.catalyst.analysis;

import dev.serac.spark.SeracCatalog;
import dev.serac.spark.table.SeracTable;
import dev.serac.sql.catalyst.Plans;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/**
 * Gives a table that was named in another letter case its stored name. Spark finds cached data by
 * the name as typed, so a write under one spelling would leave the cache of another stale.
 */
public final class StoredNames extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(Plans.rewrite(StoredNames::respell));
  }

  private static LogicalPlan respell(LogicalPlan node) {
    if (node instanceof DataSourceV2Relation relation && relation.identifier().isDefined()) {
      return relation.copy(
          relation.table(),
          relation.output(),
          relation.catalog(),
          Option.apply(stored(relation.table(), relation.identifier().get())),
          relation.options());
    }
    if (node instanceof V2WriteCommand write
        && write.table() instanceof DataSourceV2Relation target) {
      return (LogicalPlan) write.withNewTable((DataSourceV2Relation) respell(target));
    }
    if (node instanceof ResolvedTable resolved) {
      return resolved.copy(
          resolved.catalog(),
          stored(resolved.table(), resolved.identifier()),
          resolved.table(),
          resolved.outputAttributes());
    }
    return node;
  }

  private static Identifier stored(Table table, Identifier typed) {
    return table instanceof SeracTable serac
        ? serac.whole().map(whole -> SeracCatalog.identifierOf(whole.name())).orElse(typed)
        : typed;
  }
}
