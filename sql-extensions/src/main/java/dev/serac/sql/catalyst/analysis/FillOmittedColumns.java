package dev.serac.sql.catalyst.analysis;

import dev.serac.spark.table.SeracTable;
import dev.serac.sql.catalyst.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/**
 * Gives the columns that an INSERT's column list or BY NAME leaves out their default, or NULL.
 * Spark 3.5 does that only for its own tables.
 */
public final class FillOmittedColumns extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(
        Plans.rewrite(
            node ->
                node instanceof InsertIntoStatement insert
                        && insert.table() instanceof DataSourceV2Relation target
                        && target.table() instanceof SeracTable
                        && insert.query().resolved()
                    ? fill(insert, target)
                    : node));
  }

  private LogicalPlan fill(InsertIntoStatement insert, DataSourceV2Relation target) {
    List<Attribute> given = Plans.list(insert.query().output());
    List<String> names =
        new ArrayList<>(
            insert.byName()
                ? given.stream().map(Attribute::name).toList()
                : Plans.list(insert.userSpecifiedCols()));
    if (names.size() != given.size()) {
      return insert;
    }
    List<NamedExpression> values = new ArrayList<>(given);
    for (Attribute column : Plans.list(target.output())) {
      if (!isGiven(column, names, insert)) {
        Option<NamedExpression> value =
            ResolveDefaultColumns.getDefaultValueExprOrNullLit(
                column, conf().useNullsForMissingDefaultColumnValues());
        if (value.isDefined()) {
          names.add(column.name());
          values.add(value.get());
        }
      }
    }
    return values.size() == given.size()
        ? insert
        : insert.copy(
            target,
            insert.partitionSpec(),
            insert.byName() ? insert.userSpecifiedCols() : Plans.seq(names),
            new Project(Plans.seq(values), insert.query()),
            insert.overwrite(),
            insert.ifPartitionNotExists(),
            insert.byName());
  }

  private boolean isGiven(Attribute column, List<String> names, InsertIntoStatement insert) {
    return Stream.concat(names.stream(), Plans.list(insert.partitionSpec().keys().toSeq()).stream())
        .anyMatch(name -> (Boolean) conf().resolver().apply(name, column.name()));
  }
}
