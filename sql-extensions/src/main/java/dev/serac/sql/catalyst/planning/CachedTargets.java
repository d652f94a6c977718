package dev.serac.sql.catalyst.planning;

import dev.serac.spark.table.SeracTable;
import dev.serac.sql.catalyst.Plans;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Lets Spark find the cached data of a table whose DELETE or UPDATE names a metadata column. Spark
 * would look for a relation that has those columns too, and leave the cache stale.
 */
public final class CachedTargets extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof WriteDelta write
        && write.originalTable() instanceof DataSourceV2Relation target
        && target.table() instanceof SeracTable table
        && target.output().size() > table.columns().length)) {
      return plan;
    }
    List<AttributeReference> own = Plans.list(target.output()).subList(0, table.columns().length);
    return write.copy(
        write.table(),
        write.condition(),
        write.query(),
        target.copy(table, Plans.seq(own), target.catalog(), target.identifier(), target.options()),
        write.projections(),
        write.write());
  }
}
