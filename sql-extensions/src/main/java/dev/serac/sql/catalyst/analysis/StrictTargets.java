package dev.serac.sql.catalyst.analysis;

import dev.serac.settings.Settings;
import dev.serac.spark.convert.SparkSettings;
import dev.serac.spark.table.SeracTable;
import dev.serac.spark.write.WriteOptions;
import dev.serac.sql.catalyst.Plans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.collection.Seq;

/**
 * Has Spark match a statement's columns to its target's after all. Spark does not for a table that
 * accepts any schema, which would break UPDATE, MERGE and INSERT ... VALUES there.
 */
public final class StrictTargets extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.COMMAND())
        ? plan.resolveOperatorsUp(Plans.rewrite(this::withStrictTarget))
        : plan;
  }

  private LogicalPlan withStrictTarget(LogicalPlan command) {
    if (command instanceof UpdateTable || command instanceof MergeIntoTable) {
      List<LogicalPlan> children = new ArrayList<>(Plans.list(command.children()));
      children.set(0, children.get(0).resolveOperatorsUp(Plans.rewrite(StrictTargets::strict)));
      return command.withNewChildren(Plans.seq(children));
    }
    if (command instanceof V2WriteCommand write
        && write.table() instanceof DataSourceV2Relation target
        && isLenient(target)
        && write.query().resolved()
        && !goesByName(write, target)) {
      return (LogicalPlan) write.withNewTable((DataSourceV2Relation) strict(target));
    }
    return command;
  }

  /** On such a table, INSERT ... SELECT goes by name if the query's names are the table's. */
  private boolean goesByName(V2WriteCommand write, DataSourceV2Relation target) {
    List<Attribute> given = Plans.list(write.query().output());
    Predicate<Attribute> isKnown =
        column -> Arrays.stream(target.schema().names()).anyMatch(column.name()::equalsIgnoreCase);
    boolean merges = WriteOptions.mergesSchema(new SparkSettings(target.options(), Settings.EMPTY));
    return write.isByName()
        || (merges ? given.stream().anyMatch(isKnown) : given.stream().allMatch(isKnown));
  }

  private static boolean isLenient(DataSourceV2Relation relation) {
    return relation.table() instanceof SeracTable && relation.skipSchemaResolution();
  }

  private static LogicalPlan strict(LogicalPlan node) {
    if (node instanceof DataSourceV2Relation target && isLenient(target)) {
      // Spark drops a rewrite that equals its input, and the two tables have to be equal for cached
      // data to be found. A qualifier tells the relations apart, and the cache ignores it.
      Seq<String> qualifier = Plans.seq(List.of(target.name()));
      return target.copy(
          ((SeracTable) target.table()).withoutAnySchema(),
          Plans.seq(
              Plans.list(target.output()).stream().map(a -> a.withQualifier(qualifier)).toList()),
          target.catalog(),
          target.identifier(),
          target.options());
    }
    return node;
  }
}
