package dev.serac.sql.catalyst;

import dev.serac.sql.procedure.Parameter;
import dev.serac.sql.statement.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.command.RunnableCommand;
import scala.Enumeration;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/**
 * A statement as a plan. Its arguments are expressions of this node, so Spark binds their parameter
 * markers, resolves their functions and fixes the current time in them.
 */
public final class SeracCommand extends LogicalPlan implements RunnableCommand {
  private final Statement statement;
  private final Seq<Expression> arguments;
  private final Seq<Attribute> output;

  /** Spark copies a node through the constructor that takes its product's elements. */
  public SeracCommand(Statement statement, Seq<Expression> arguments, Seq<Attribute> output) {
    this.statement = statement;
    this.arguments = arguments;
    this.output = output;
  }

  public static SeracCommand of(Statement statement, List<Expression> arguments) {
    return new SeracCommand(
        statement,
        Plans.seq(arguments),
        Plans.seq(Plans.list(DataTypeUtils.toAttributes(statement.output()))));
  }

  @Override
  public Seq<Row> run(SparkSession spark) {
    Map<String, Object> values = new HashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      Parameter<?> parameter = statement.parameters().get(i);
      Constants.evaluate(arguments.apply(i), parameter)
          .ifPresent(value -> values.put(parameter.name(), value));
    }
    return Plans.seq(statement.run(spark, values));
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public Seq<LogicalPlan> children() {
    return RunnableCommand.super.children();
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return this;
  }

  // In Java a superclass's method wins over an interface's, so Command's are restated.

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Statistics stats() {
    return Statistics.DUMMY();
  }

  @Override
  public Seq<Enumeration.Value> nodePatterns() {
    return Plans.seq(List.of(TreePattern.COMMAND()));
  }

  /** Only Scala's initializer for the trait calls this; {@link #nodePatterns} has its value. */
  @Override
  @SuppressWarnings("IdentifierName")
  public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      Seq<Enumeration.Value> patterns) {}

  @Override
  public int productArity() {
    return 3;
  }

  @Override
  public Object productElement(int index) {
    return List.of(statement, arguments, output).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof SeracCommand;
  }
}
