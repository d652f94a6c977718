package dev.serac.sql.catalyst.merge;

import dev.serac.spark.rowlevel.MergeSource;
import dev.serac.spark.rowlevel.MergeTarget;
import dev.serac.spark.table.StepTracker;
import dev.serac.sql.catalyst.Plans;
import dev.serac.sql.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.EliminateSubqueryAliases;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;
import scala.math.BigInt;

/**
 * Runs a MERGE in two steps: the source, once; then Spark's own MERGE, on those stored rows and on
 * only the part of the target that their keys can match.
 *
 * @param tracker that of the user's statement, by which both steps see the same commit of each
 *     table
 */
record Merge(MergeIntoTable merge, MergeTarget target, QueryPlanningTracker tracker)
    implements Statement {

  @Override
  public List<Row> run(SparkSession spark, Map<String, Object> arguments) {
    CacheManager cache = spark.sharedState().cacheManager();
    // Both steps have one current time, while a cached source keeps the time that it was cached at.
    LogicalPlan source = cache.useCachedData(merge.sourceTable());
    LogicalPlan timed =
        ComputeCurrentTime.apply(
            merge.withNewChildren(Plans.seq(List.of(merge.targetTable(), source))));
    runSteps(spark, (MergeIntoTable) timed);
    refreshCachedData(spark, cache);
    return List.of();
  }

  private void runSteps(SparkSession spark, MergeIntoTable merge) {
    List<Attribute> used =
        Plans.list(merge.sourceTable().output()).stream()
            .filter(merge.references()::contains)
            .toList();
    MergeKeys keys = new MergeKeys(merge, used.size());
    List<NamedExpression> columns = new ArrayList<>(used);
    keys.values().forEach(value -> columns.add(Plans.alias(value, "key" + columns.size())));
    QueryExecution query = execution(spark, new Project(Plans.seq(columns), merge.sourceTable()));

    try (MergeSource source =
        SQLExecution.withNewExecutionId(
            query,
            Option.apply("merge source"),
            () ->
                new MergeSource(
                    target, query.toRdd().toJavaRDD(), query.analyzed().schema(), keys.keys()))) {
      LogicalPlan pruned =
          Plans.withTable(merge.targetTable(), target.restrictedTo(source.keyFilter()));
      LogicalPlan stored = new Project(Plans.seq(used), stored(spark, source, columns));
      execution(spark, merge.withNewChildren(Plans.seq(List.of(pruned, stored)))).commandExecuted();
    }
  }

  /** Spark looked for cached plans on the pruned target, which none of them reads. */
  private void refreshCachedData(SparkSession spark, CacheManager cache) {
    var named = (DataSourceV2Relation) EliminateSubqueryAliases.apply(merge.targetTable());
    LogicalPlan queried =
        DataSourceV2Relation.create(target.origin(), named.catalog(), named.identifier());
    if (queried.schema().equals(target.schema())) {
      cache.recacheByPlan(spark, queried);
    } else {
      cache.uncacheQuery(spark, queried, true, false);
    }
  }

  private QueryExecution execution(SparkSession spark, LogicalPlan plan) {
    return new QueryExecution(spark, plan, new StepTracker(tracker), CommandExecutionMode.ALL());
  }

  private static LogicalPlan stored(
      SparkSession spark, MergeSource source, List<NamedExpression> columns) {
    Statistics size =
        new Statistics(
            BigInt.apply(Math.max(1, source.sizeInBytes())),
            Option.apply(BigInt.apply(source.rowCount())),
            AttributeMap$.MODULE$.empty(),
            false);
    return new LogicalRDD(
        Plans.seq(columns.stream().map(NamedExpression::toAttribute).toList()),
        source.rows().rdd(),
        new UnknownPartitioning(0),
        Plans.seq(List.of()),
        false,
        spark,
        Option.apply(size),
        Option.empty());
  }

  @Override
  public String toString() {
    return "Serac MERGE, with the source read once and the target pruned by "
        + new MergeKeys(merge, 0)
            .keys().stream().map(key -> String.join(".", key.column())).toList()
        + "\n"
        + merge.treeString();
  }
}
