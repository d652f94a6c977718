package dev.serac.sql.parser;

import dev.serac.sql.statement.Statement;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** A statement, and one expression for each of its parameters, which Spark has yet to resolve. */
public record ParsedStatement(Statement statement, List<Expression> arguments) {}
