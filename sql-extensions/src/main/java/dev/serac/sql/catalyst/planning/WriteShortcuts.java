package dev.serac.sql.catalyst.planning;

import dev.serac.spark.write.SeracWrite;
import dev.serac.sql.catalyst.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.v2.AppendDataExec;
import org.apache.spark.sql.execution.datasources.v2.V2ExistingTableWriteExec;
import org.apache.spark.sql.execution.exchange.REBALANCE_PARTITIONS_BY_COL$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.internal.SQLConf;

/** Spares a write the steps that its input makes needless. */
public final class WriteShortcuts extends ColumnarRule {
  private static final int MAX_DRIVER_ROWS = 10_000;

  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        if (!(plan instanceof V2ExistingTableWriteExec exec
            && exec.write() instanceof SeracWrite write)) {
          return plan;
        }
        if (plan instanceof AppendDataExec append
            && withoutShuffle(exec.query()) instanceof LocalTableScanExec local
            && local.rows().size() <= MAX_DRIVER_ROWS) {
          return new LocalAppendExec(append, local);
        }
        return write.acceptsVectors()
            ? plan.withNewChildren(Plans.seq(List.of(withoutRows(exec.query()))))
            : plan;
      }
    };
  }

  /**
   * One writer needs no shuffle to bring a partition's rows together. One the user asked for stays.
   */
  private static SparkPlan withoutShuffle(SparkPlan query) {
    SparkPlan input =
        query instanceof AdaptiveSparkPlanExec adaptive ? adaptive.inputPlan() : query;
    return input instanceof ShuffleExchangeExec shuffle
            && shuffle.shuffleOrigin() == REBALANCE_PARTITIONS_BY_COL$.MODULE$
        ? shuffle.child()
        : input;
  }

  /** A plain copy of a columnar scan's columns need not become rows and then columns again. */
  private static SparkPlan withoutRows(SparkPlan query) {
    SparkPlan input = query instanceof ProjectExec project ? project.child() : query;
    SparkPlan scan = input instanceof ColumnarToRowExec rows ? rows.child() : ofAnyWidth(input);
    if (!scan.supportsColumnar()) {
      return query;
    }
    List<? extends NamedExpression> columns =
        query instanceof ProjectExec project
            ? Plans.list(project.projectList())
            : Plans.list(query.output());
    List<ExprId> available = Plans.list(scan.output()).stream().map(Attribute::exprId).toList();
    List<Integer> ordinals = new ArrayList<>();
    for (NamedExpression column : columns) {
      Object source = column instanceof Alias alias ? alias.child() : column;
      if (!(source instanceof Attribute attribute)) {
        return query;
      }
      ordinals.add(available.indexOf(attribute.exprId()));
    }
    return new VectorsToWriterExec(query.output(), ordinals, scan);
  }

  /**
   * A scan of files yields rows if it has more fields than generated code may read. The writer has
   * no such limit, so it gets the same scan from a session that has none.
   */
  private static SparkPlan ofAnyWidth(SparkPlan plan) {
    if (!(plan instanceof FileSourceScanExec scan)) {
      return plan;
    }
    HadoopFsRelation files = scan.relation();
    SparkSession session = files.sparkSession().cloneSession();
    session.conf().set(SQLConf.WHOLESTAGE_MAX_NUM_FIELDS().key(), Integer.MAX_VALUE);
    return new FileSourceScanExec(
        new HadoopFsRelation(
            files.location(),
            files.partitionSchema(),
            files.dataSchema(),
            files.bucketSpec(),
            files.fileFormat(),
            files.options(),
            session),
        scan.output(),
        scan.requiredSchema(),
        scan.partitionFilters(),
        scan.optionalBucketSet(),
        scan.optionalNumCoalescedBuckets(),
        scan.dataFilters(),
        scan.tableIdentifier(),
        scan.disableBucketedScan());
  }
}
