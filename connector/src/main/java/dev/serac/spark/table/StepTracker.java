package dev.serac.spark.table;

import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import scala.Option;

/**
 * The tracker of a query that a statement runs as one of its steps, and that sees the same commit
 * of each table. The statement's own cannot serve: Spark Connect listens to it, and fails if it
 * reports a second analysis.
 */
public final class StepTracker extends QueryPlanningTracker {
  private final QueryPlanningTracker statement;

  public StepTracker(QueryPlanningTracker statement) {
    super(Option.empty());
    this.statement = statement;
  }

  QueryPlanningTracker statement() {
    return statement;
  }
}
