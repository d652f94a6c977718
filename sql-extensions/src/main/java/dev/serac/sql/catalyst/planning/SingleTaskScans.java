package dev.serac.sql.catalyst.planning;

import dev.serac.spark.read.inspect.MetadataScan;
import dev.serac.sql.catalyst.Plans;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy;
import scala.collection.Seq;

/**
 * Tells Spark when one task reads a whole metadata table. It then groups and sorts the rows in that
 * task, where it would otherwise run a shuffle and a second job.
 */
public final class SingleTaskScans extends SparkStrategy {
  private final DataSourceV2Strategy usual;

  public SingleTaskScans(SparkSession spark) {
    usual = new DataSourceV2Strategy(spark);
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    List<SparkPlan> scans = isOneTask(plan) ? Plans.list(usual.apply(plan)) : List.of();
    return Plans.seq(scans.stream().map(scan -> new CoalesceExec(1, scan)).toList());
  }

  private static boolean isOneTask(LogicalPlan plan) {
    if (plan instanceof Project || plan instanceof Filter) {
      return isOneTask(plan.children().head());
    }
    return plan instanceof DataSourceV2ScanRelation relation
        && relation.scan() instanceof MetadataScan scan
        && scan.planInputPartitions().length == 1;
  }
}
