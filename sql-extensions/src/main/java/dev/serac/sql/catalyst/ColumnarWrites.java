package dev.serac.sql.catalyst;

import dev.serac.spark.write.SeracWrite;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.V2ExistingTableWriteExec;

/** Where a write only copies a columnar scan's columns, skips turning them into rows and back. */
public final class ColumnarWrites extends ColumnarRule {
  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return plan instanceof V2ExistingTableWriteExec exec
                && exec.write() instanceof SeracWrite write
                && write.acceptsVectors()
            ? plan.withNewChildren(Plans.seq(List.of(withoutRows(exec.query()))))
            : plan;
      }
    };
  }

  private static SparkPlan withoutRows(SparkPlan query) {
    SparkPlan input = query instanceof ProjectExec project ? project.child() : query;
    if (!(input instanceof ColumnarToRowExec rows)) {
      return query;
    }
    List<? extends NamedExpression> columns =
        query instanceof ProjectExec project
            ? Plans.list(project.projectList())
            : Plans.list(query.output());
    List<ExprId> available = Plans.list(rows.output()).stream().map(Attribute::exprId).toList();
    List<Integer> ordinals = new ArrayList<>();
    for (NamedExpression column : columns) {
      Object source = column instanceof Alias alias ? alias.child() : column;
      if (!(source instanceof Attribute attribute)) {
        return query;
      }
      ordinals.add(available.indexOf(attribute.exprId()));
    }
    return new VectorsToWriterExec(query.output(), ordinals, rows.child());
  }
}
