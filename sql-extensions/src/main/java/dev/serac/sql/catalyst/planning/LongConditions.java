package dev.serac.sql.catalyst.planning;

import dev.serac.spark.table.SeracTable;
import dev.serac.sql.catalyst.Plans;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Shortens chains of hundreds of ANDs or ORs over Serac's tables. Spark compiles each term to code,
 * compares each conjunct with every other, and overflows its stack at a few thousand of them.
 */
public final class LongConditions extends Rule<LogicalPlan> {
  private static final int MAX_TERMS = 256;

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.AND()) || plan.containsPattern(TreePattern.OR())
        ? plan.resolveOperatorsUp(Plans.rewrite(LongConditions::inCondition))
        : plan;
  }

  private static LogicalPlan inCondition(LogicalPlan node) {
    if (node instanceof Filter filter && isOurs(node)) {
      return new Filter(shorten(filter.condition()), filter.child());
    }
    if (node instanceof DeleteFromTable delete && isOurs(node)) {
      return new DeleteFromTable(delete.table(), shorten(delete.condition()));
    }
    if (node instanceof UpdateTable update && update.condition().isDefined() && isOurs(node)) {
      return new UpdateTable(
          update.table(), update.assignments(), Option.apply(shorten(update.condition().get())));
    }
    return node;
  }

  private static boolean isOurs(LogicalPlan node) {
    return node.resolved()
        && Plans.list(node.collectLeaves()).stream()
            .anyMatch(
                leaf ->
                    leaf instanceof DataSourceV2Relation relation
                        && relation.table() instanceof SeracTable);
  }

  private static Expression shorten(Expression condition) {
    if (condition instanceof Not not) {
      return not.withNewChildren(Plans.seq(List.of(shorten(not.child()))));
    }
    if (!(condition instanceof And || condition instanceof Or)) {
      return condition;
    }
    List<Expression> given = terms(condition);
    List<Expression> terms = given.stream().map(LongConditions::shorten).toList();
    boolean conjunction = condition instanceof And;
    if (terms.size() > MAX_TERMS && condition.deterministic()) {
      terms = new ArrayList<>(listed(terms, conjunction));
      terms.sort(Comparator.comparing(term -> !mayBeJoinKey(term)));
    }
    if (terms.size() > MAX_TERMS && conjunction) {
      // The tag does nothing, but keeps the optimizer from taking these terms apart.
      Expression rest = join(terms.subList(MAX_TERMS - 1, terms.size()), And::new);
      terms = new ArrayList<>(terms.subList(0, MAX_TERMS - 1));
      terms.add(new KnownFloatingPointNormalized(rest));
    }
    return terms.equals(given) ? condition : join(terms, conjunction ? And::new : Or::new);
  }

  /** These go first, where the optimizer still sees them. */
  private static boolean mayBeJoinKey(Expression term) {
    return term instanceof BinaryComparison test
        && !test.left().foldable()
        && !test.right().foldable();
  }

  private static List<Expression> terms(Expression chain) {
    List<Expression> terms = new ArrayList<>();
    Deque<Expression> pending = new ArrayDeque<>(List.of(chain));
    while (!pending.isEmpty()) {
      Expression next = pending.pop();
      if (next.getClass() == chain.getClass()) {
        pending.push(next.children().last());
        pending.push(next.children().head());
      } else {
        terms.add(next);
      }
    }
    return terms;
  }

  /** Makes {@code x IN (1, 2)} of {@code x = 1 OR x = 2}, and NOT IN of the negations under AND. */
  private static List<Expression> listed(List<Expression> terms, boolean negated) {
    Map<Object, List<Expression>> groups = new LinkedHashMap<>();
    for (Expression term : terms) {
      EqualTo test = equality(term, negated);
      Object key = test == null ? groups.size() : test.left().canonicalized();
      groups.computeIfAbsent(key, absent -> new ArrayList<>()).add(term);
    }
    return groups.values().stream()
        .map(group -> group.size() == 1 ? group.get(0) : list(group, negated))
        .toList();
  }

  private static Expression list(List<Expression> terms, boolean negated) {
    List<EqualTo> tests =
        terms.stream().map(term -> (EqualTo) (negated ? term.children().head() : term)).toList();
    In list = new In(tests.get(0).left(), Plans.seq(tests.stream().map(EqualTo::right).toList()));
    return negated ? new Not(list) : list;
  }

  private static @Nullable EqualTo equality(Expression term, boolean negated) {
    Expression test = !negated ? term : term instanceof Not not ? not.child() : null;
    return test instanceof EqualTo equal
            && equal.right().foldable()
            && isListable(equal.left().dataType())
        ? equal
        : null;
  }

  /** A long IN list tells -0.0 from 0.0, which equality does not. */
  private static boolean isListable(DataType type) {
    return type instanceof AtomicType
        && !type.equals(DataTypes.FloatType)
        && !type.equals(DataTypes.DoubleType);
  }

  private static Expression join(List<Expression> terms, BinaryOperator<Expression> operator) {
    int half = terms.size() / 2;
    return half == 0
        ? terms.get(0)
        : operator.apply(
            join(terms.subList(0, half), operator),
            join(terms.subList(half, terms.size()), operator));
  }
}
