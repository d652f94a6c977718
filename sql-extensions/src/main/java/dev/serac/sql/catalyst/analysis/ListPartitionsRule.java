package dev.serac.sql.catalyst.analysis;

import dev.serac.spark.table.SeracTable;
import dev.serac.sql.catalyst.SeracCommand;
import dev.serac.sql.statement.ListPartitions;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedPartitionSpec;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowPartitions;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.collection.JavaConverters;

/** Answers SHOW PARTITIONS, which Spark offers only for tables whose partitions users manage. */
public final class ListPartitionsRule extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof ShowPartitions show
        && show.table() instanceof ResolvedTable resolved
        && resolved.table() instanceof SeracTable table) {
      Map<String, String> wanted =
          show.pattern().isEmpty()
              ? Map.of()
              : JavaConverters.mapAsJavaMap(
                  ((UnresolvedPartitionSpec) show.pattern().get()).spec());
      return SeracCommand.of(new ListPartitions(table, wanted), List.of());
    }
    return plan;
  }
}
