package dev.serac.spark.function;

import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;

/**
 * A transform, bound to a column type. Generated code calls its {@code invoke} methods directly,
 * and never passes null for a primitive.
 */
public sealed interface TransformFunction extends ScalarFunction<Object>
    permits BucketFunction, TruncateFunction, TemporalFunction {
  DataType source();

  /** Apache Iceberg's name too, so a join of its tables with ours needs no shuffle either. */
  @Override
  default String canonicalName() {
    return "iceberg." + name() + "(" + source().catalogString() + ")";
  }
}
