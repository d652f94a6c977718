package dev.serac.sql.catalyst.analysis;

import dev.serac.sql.catalyst.SeracCommand;
import dev.serac.sql.catalyst.merge.MergeEvolution;
import dev.serac.sql.parser.ParsedStatement;
import dev.serac.sql.parser.StatementParser;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.collection.Seq;

/** Parses Serac's statements on Serac's catalogs, and hands all other text to the next parser. */
public final class SeracParser implements ParserInterface {
  private final StatementParser statements;
  private final ParserInterface next;

  public SeracParser(SparkSession spark, ParserInterface next) {
    this.statements = new StatementParser(spark);
    this.next = next;
  }

  @Override
  public LogicalPlan parsePlan(String text) throws ParseException {
    Optional<ParsedStatement> own = statements.parse(text);
    if (own.isPresent()) {
      return SeracCommand.of(own.get().statement(), own.get().arguments());
    }
    try {
      return MergeEvolution.hold(next.parsePlan(text));
    } catch (ParseException e) {
      statements.refuseOtherCatalogs(text);
      throw e;
    }
  }

  @Override
  public LogicalPlan parseQuery(String text) throws ParseException {
    return next.parseQuery(text);
  }

  @Override
  public Expression parseExpression(String text) throws ParseException {
    return next.parseExpression(text);
  }

  @Override
  public TableIdentifier parseTableIdentifier(String text) throws ParseException {
    return next.parseTableIdentifier(text);
  }

  @Override
  public FunctionIdentifier parseFunctionIdentifier(String text) throws ParseException {
    return next.parseFunctionIdentifier(text);
  }

  @Override
  public Seq<String> parseMultipartIdentifier(String text) throws ParseException {
    return next.parseMultipartIdentifier(text);
  }

  @Override
  public StructType parseTableSchema(String text) throws ParseException {
    return next.parseTableSchema(text);
  }

  @Override
  public DataType parseDataType(String text) throws ParseException {
    return next.parseDataType(text);
  }
}
