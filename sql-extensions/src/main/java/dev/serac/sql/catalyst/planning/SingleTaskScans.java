package dev.serac.sql.catalyst.planning;

import dev.serac.spark.read.SeracScan;
import dev.serac.spark.read.inspect.MetadataScan;
import dev.serac.sql.catalyst.Plans;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.Seq;

/**
 * Tells Spark when one task reads all the rows that it groups or sorts. It then does so in that
 * task, where it would otherwise run a shuffle and a second job.
 */
public final class SingleTaskScans extends SparkStrategy {
  private static final TreeNodeTag<Boolean> ONE_TASK = new TreeNodeTag<>("one task");

  private final DataSourceV2Strategy usual;

  public SingleTaskScans(SparkSession spark) {
    usual = new DataSourceV2Strategy(spark);
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    // Spark plans from the top down, so a node is seen before its input.
    if (shuffles(plan) && mayChooseTasks(plan.conf()) && isOneTask(plan.children().head())) {
      plan.children().head().setTagValue(ONE_TASK, true);
    }
    List<SparkPlan> scans =
        plan.getTagValue(ONE_TASK).isDefined() && isOneTask(plan)
            ? Plans.list(usual.apply(plan))
            : List.of();
    return Plans.seq(scans.stream().map(scan -> new CoalesceExec(1, scan)).toList());
  }

  private static boolean shuffles(LogicalPlan plan) {
    return plan instanceof Aggregate || plan instanceof Sort || plan instanceof Window;
  }

  /** Otherwise the user has chosen how many tasks follow a shuffle. */
  private static boolean mayChooseTasks(SQLConf conf) {
    return conf.adaptiveExecutionEnabled() && conf.coalesceShufflePartitionsEnabled();
  }

  private static boolean isOneTask(LogicalPlan plan) {
    if (plan instanceof Project || plan instanceof Filter) {
      return isOneTask(plan.children().head());
    }
    return plan instanceof DataSourceV2ScanRelation relation
        && ((relation.scan() instanceof MetadataScan metadata
                && metadata.planInputPartitions().length == 1)
            || (relation.scan() instanceof SeracScan rows && rows.isOneSmallTask()));
  }
}
