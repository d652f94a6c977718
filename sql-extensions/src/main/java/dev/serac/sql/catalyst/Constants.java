package dev.serac.sql.catalyst;

import dev.serac.error.SeracException;
import dev.serac.sql.procedure.Parameter;
import java.time.DateTimeException;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import scala.Option;

/** Evaluates the arguments of a CALL. */
final class Constants {
  private Constants() {}

  /** The value in Spark's internal form for the parameter's type, or empty for NULL. */
  static Optional<Object> evaluate(Expression argument, Parameter<?> parameter) {
    if (!argument.foldable() || !isConvertible(argument.dataType(), parameter.type())) {
      throw mismatch(argument, parameter);
    }
    Option<String> zone = Option.apply(SQLConf.get().sessionLocalTimeZone());
    Object value;
    try {
      value = new Cast(argument, parameter.type(), zone, EvalMode.ANSI()).eval(null);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw mismatch(argument, parameter).causedBy(e);
    }
    if (value == null && parameter.isRequired()) {
      throw mismatch(argument, parameter);
    }
    return Optional.ofNullable(value);
  }

  private static boolean isConvertible(DataType from, DataType to) {
    if (from instanceof ArrayType source && to instanceof ArrayType target) {
      return isConvertible(source.elementType(), target.elementType());
    }
    if (from instanceof NumericType && to.equals(DataTypes.TimestampType)) {
      // Spark would take it for seconds. If it meant milliseconds, everything would count as old.
      return false;
    }
    return Cast.canUpCast(from, to)
        || (from instanceof IntegralType && to instanceof IntegralType)
        || (from.equals(DataTypes.StringType) && Cast.canAnsiCast(from, to));
  }

  private static SeracException mismatch(Expression argument, Parameter<?> parameter) {
    return SeracException.invalid(
        "The argument %s is %s. Give a constant of type %s.",
        parameter.name(), argument.sql(), parameter.type().sql());
  }
}
