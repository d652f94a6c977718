package dev.serac.sql.catalyst.planning;

import dev.serac.spark.read.ReadOptions;
import dev.serac.spark.table.SeracTable;
import dev.serac.sql.catalyst.Plans;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Keeps row groups whole in a statement that writes files, since each task would add a file. */
public final class WholeRowGroupsForFiles extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return writesFiles(plan) ? keepWhole(plan) : plan;
  }

  private static boolean writesFiles(LogicalPlan plan) {
    return plan instanceof DataWritingCommand
        || (plan instanceof V2WriteCommand write
            && write.table() instanceof DataSourceV2Relation target
            && target.table().properties().containsKey(TableCatalog.PROP_PROVIDER));
  }

  private static LogicalPlan keepWhole(LogicalPlan query) {
    return query.transformUp(
        Plans.rewrite(
            node ->
                node instanceof DataSourceV2Relation relation
                        && relation.table() instanceof SeracTable
                        && !relation.options().containsKey(ReadOptions.SPLIT_ROW_GROUPS)
                    ? keepWhole(relation)
                    : node));
  }

  private static LogicalPlan keepWhole(DataSourceV2Relation relation) {
    Map<String, String> options = new HashMap<>(relation.options().asCaseSensitiveMap());
    options.put(ReadOptions.SPLIT_ROW_GROUPS, "false");
    return relation.copy(
        relation.table(),
        relation.output(),
        relation.catalog(),
        relation.identifier(),
        new CaseInsensitiveStringMap(options));
  }
}
