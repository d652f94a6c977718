package dev.serac.sql.catalyst.planning;

import dev.serac.spark.function.TransformFunction;
import dev.serac.sql.catalyst.Plans;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.V2ExpressionUtils;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RowLevelWrite;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Lets conditions such as {@code system.bucket(4, id) = 1} reach the scan. Spark runs a catalog
 * function fastest in one form and pushes it down only in another, so one rule switches to the
 * second form before pushdown, and one switches back after it.
 */
public final class TransformCalls {
  private TransformCalls() {}

  /** Switches to the form that Spark pushes down. */
  public static final class BeforePushdown extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      return plan.containsPattern(TreePattern.INVOKE())
          ? plan.transformDown(Plans.rewrite(BeforePushdown::inCondition))
          : plan;
    }

    private static LogicalPlan inCondition(LogicalPlan node) {
      return node instanceof Filter || node instanceof RowLevelWrite
          ? node.transformExpressionsUp(Plans.rewrite(BeforePushdown::pushable))
          : node;
    }

    private static Expression pushable(Expression expression) {
      return expression instanceof Invoke call
              && call.targetObject() instanceof Literal target
              && target.value() instanceof TransformFunction function
          ? new ApplyFunctionExpression(function, call.arguments())
          : expression;
    }
  }

  /**
   * Switches back to the form that generated code calls directly. This is the only hook that Spark
   * runs on every plan between pushdown and code generation.
   */
  public static final class AfterPushdown extends ColumnarRule {
    @Override
    public Rule<SparkPlan> preColumnarTransitions() {
      return new Rule<>() {
        @Override
        public SparkPlan apply(SparkPlan plan) {
          return plan.transformDown(Plans.rewrite(AfterPushdown::inCondition));
        }
      };
    }

    private static SparkPlan inCondition(SparkPlan node) {
      return node instanceof FilterExec
          ? node.transformExpressionsUp(Plans.rewrite(AfterPushdown::direct))
          : node;
    }

    private static Expression direct(Expression expression) {
      return expression instanceof ApplyFunctionExpression call
              && call.function() instanceof TransformFunction function
          ? V2ExpressionUtils.resolveScalarFunction(function, call.children())
          : expression;
    }
  }
}
