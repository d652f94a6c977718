package dev.serac.sql.catalyst.merge;

import dev.serac.settings.Settings;
import dev.serac.spark.convert.SparkSettings;
import dev.serac.spark.rowlevel.MergeTarget;
import dev.serac.spark.write.WriteOptions;
import dev.serac.sql.catalyst.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.InsertAction;
import org.apache.spark.sql.catalyst.plans.logical.InsertStarAction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateAction;
import org.apache.spark.sql.catalyst.plans.logical.UpdateStarAction;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.collection.Seq;

/**
 * Under {@code merge-schema}, gives a MERGE's target the source columns that it assigns. A star
 * then stands for the source's columns: the target's others keep their values, or take their
 * defaults.
 */
public final class MergeEvolution extends Rule<LogicalPlan> {
  private static final Expression HOLD = UnresolvedAttribute.quoted("awaiting schema evolution");

  /**
   * Spark expands a star as soon as it knows both tables, before any rule of ours runs. So a parsed
   * MERGE gets a filter on its source that Spark cannot resolve, and this rule takes it off again.
   */
  public static LogicalPlan hold(LogicalPlan parsed) {
    if (!parsed.exists(MergeIntoTable.class::isInstance)
        || !WriteOptions.mergesSchema(
            new SparkSettings(CaseInsensitiveStringMap.empty(), Settings.EMPTY))) {
      return parsed;
    }
    return parsed.transformUp(
        Plans.rewrite(
            node ->
                node instanceof MergeIntoTable merge
                    ? merge.withNewChildren(
                        Plans.seq(
                            List.of(merge.targetTable(), new Filter(HOLD, merge.sourceTable()))))
                    : node));
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof MergeIntoTable merge
            && merge.sourceTable() instanceof Filter held
            && held.condition().equals(HOLD))
        || !merge.targetTable().resolved()
        || !held.child().resolved()) {
      return plan;
    }
    return MergeRule.targetOf(merge)
        .map(target -> evolve(merge, target, held.child()))
        .orElseGet(
            () -> merge.withNewChildren(Plans.seq(List.of(merge.targetTable(), held.child()))));
  }

  private LogicalPlan evolve(MergeIntoTable merge, MergeTarget target, LogicalPlan source) {
    List<MergeAction> actions =
        Stream.of(merge.matchedActions(), merge.notMatchedActions())
            .flatMap(some -> Plans.list(some).stream())
            .toList();
    StructField[] assigned =
        Stream.of(source.schema().fields())
            .filter(
                column ->
                    actions.stream()
                        .anyMatch(action -> assigns(action, column.name(), merge.targetTable())))
            .toArray(StructField[]::new);
    LogicalPlan evolved =
        Plans.withTable(merge.targetTable(), target.withColumns(new StructType(assigned)));
    return new MergeIntoTable(
        evolved,
        source,
        merge.mergeCondition(),
        expandStars(merge.matchedActions(), evolved, source),
        expandStars(merge.notMatchedActions(), evolved, source),
        merge.notMatchedBySourceActions());
  }

  /** Whether an action gives a source column to the target column of the same name. */
  private boolean assigns(MergeAction action, String column, LogicalPlan target) {
    return action instanceof UpdateStarAction
        || action instanceof InsertStarAction
        || Plans.list(action.children()).stream()
            .anyMatch(
                child ->
                    child instanceof Assignment set
                        && names(set.key(), column)
                        && !isNested((UnresolvedAttribute) set.key(), target)
                        && names(set.value(), column));
  }

  private boolean names(Expression expression, String column) {
    return expression instanceof UnresolvedAttribute name
        && isSame(name.nameParts().last(), column);
  }

  /** Whether the parts before the last name a column, as in {@code point.x}, and not the table. */
  private boolean isNested(UnresolvedAttribute key, LogicalPlan target) {
    List<String> parts = Plans.list(key.nameParts());
    return parts.size() > 1
        && target
            .resolve(Plans.seq(parts.subList(0, parts.size() - 1)), conf().resolver())
            .isDefined();
  }

  private Seq<MergeAction> expandStars(
      Seq<MergeAction> actions, LogicalPlan target, LogicalPlan source) {
    return Plans.seq(
        Plans.list(actions).stream()
            .map(
                action -> {
                  if (action instanceof UpdateStarAction star) {
                    return new UpdateAction(star.condition(), assignments(target, source, true));
                  }
                  return action instanceof InsertStarAction star
                      ? new InsertAction(star.condition(), assignments(target, source, false))
                      : action;
                })
            .toList());
  }

  private Seq<Assignment> assignments(LogicalPlan target, LogicalPlan source, boolean updates) {
    List<Assignment> assignments = new ArrayList<>();
    for (Attribute column : Plans.list(target.output())) {
      for (Attribute value : Plans.list(source.output())) {
        if (isSame(column.name(), value.name())) {
          assignments.add(
              new Assignment(
                  column,
                  complete(value, updates ? column : Literal.create(null, column.dataType()))));
        }
      }
    }
    return Plans.seq(assignments);
  }

  /**
   * A struct, with the fields that it lacks taken from {@code fallback}, which has the target's
   * type.
   */
  private Expression complete(Expression value, Expression fallback) {
    if (!(value.dataType() instanceof StructType given
        && fallback.dataType() instanceof StructType wanted)) {
      return value;
    }
    List<Expression> namesAndValues = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      Expression field = new GetStructField(fallback, i, Option.empty());
      for (int j = 0; j < given.size(); j++) {
        if (isSame(given.names()[j], wanted.names()[i])) {
          field = complete(new GetStructField(value, j, Option.empty()), field);
        }
      }
      namesAndValues.addAll(
          List.of(Literal.create(wanted.names()[i], DataTypes.StringType), field));
    }
    Expression struct = new CreateNamedStruct(Plans.seq(namesAndValues));
    return new If(new IsNull(value), Literal.create(null, struct.dataType()), struct);
  }

  private boolean isSame(String name, String other) {
    return (boolean) conf().resolver().apply(name, other);
  }
}
