package dev.serac.spark.function;

import dev.serac.error.SeracException;
import dev.serac.partition.Bucket;
import dev.serac.partition.Temporal;
import dev.serac.partition.Transform;
import dev.serac.partition.Truncate;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.spark.convert.SparkTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.connector.catalog.functions.BoundFunction;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The functions that every Serac catalog has. */
public final class Functions {
  private static final List<UnboundFunction> ALL =
      List.of(
          sized(
              "bucket",
              "bucket(count, value): the hash bucket of an integer, decimal, date, timestamp, string or binary value",
              new Bucket(1),
              BucketFunction::new),
          sized(
              "truncate",
              "truncate(width, value): an integer or decimal rounded down to a multiple of the width, or the prefix of a string or binary value",
              new Truncate(1),
              TruncateFunction::new),
          temporal(Temporal.YEAR, "the whole years from 1970 to a date or timestamp"),
          temporal(Temporal.MONTH, "the whole months from 1970 to a date or timestamp"),
          temporal(Temporal.DAY, "the date of a date or timestamp"),
          temporal(Temporal.HOUR, "the whole hours from 1970 to a timestamp"),
          new Unbound(
              "iceberg_version",
              "iceberg_version(): the name and version of the library",
              types ->
                  Optional.<BoundFunction>of(new VersionFunction()).filter(f -> types.isEmpty())));

  private record Unbound(
      String name, String description, Function<List<Type>, Optional<BoundFunction>> binder)
      implements UnboundFunction {
    /** Spark turns the exception into its own, with the call and the types found. */
    @Override
    public BoundFunction bind(StructType arguments) {
      List<Type> types;
      try {
        types =
            List.of(arguments.fields()).stream()
                .map(StructField::dataType)
                .map(SparkTypes::fromSpark)
                .toList();
      } catch (SeracException e) {
        throw new UnsupportedOperationException("Expected " + description, e);
      }
      return binder
          .apply(types)
          .orElseThrow(() -> new UnsupportedOperationException("Expected " + description));
    }
  }

  private Functions() {}

  public static List<String> names() {
    return ALL.stream().map(UnboundFunction::name).toList();
  }

  public static Optional<UnboundFunction> find(String name) {
    return ALL.stream().filter(function -> function.name().equalsIgnoreCase(name)).findFirst();
  }

  private static UnboundFunction sized(
      String name, String usage, Transform kind, Function<DataType, BoundFunction> bound) {
    return new Unbound(
        name,
        usage,
        types ->
            types.size() == 2 && types.get(0) == Primitive.INT && kind.accepts(types.get(1))
                ? Optional.of(bound.apply(SparkTypes.toSpark(types.get(1))))
                : Optional.empty());
  }

  private static UnboundFunction temporal(Temporal period, String meaning) {
    return new Unbound(
        period + "s",
        period + "s(value): " + meaning + ", in UTC",
        types ->
            types.size() == 1 && period.accepts(types.get(0))
                ? Optional.of(new TemporalFunction(period, SparkTypes.toSpark(types.get(0))))
                : Optional.empty());
  }

  /** A decimal at its type's scale, which the value itself need not have. */
  static BigDecimal exact(Decimal value, DataType type) {
    return value.toJavaBigDecimal().setScale(((DecimalType) type).scale());
  }
}
