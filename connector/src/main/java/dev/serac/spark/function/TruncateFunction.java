package dev.serac.spark.function;

import dev.serac.partition.Truncate;
import dev.serac.schema.DecimalType;
import dev.serac.spark.convert.SparkTypes;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** {@code truncate(width, value)}. */
public record TruncateFunction(DataType source) implements TransformFunction {
  public int invoke(int width, int value) {
    return new Truncate(width).ofInt(value);
  }

  public long invoke(int width, long value) {
    return new Truncate(width).ofLong(value);
  }

  public @Nullable UTF8String invoke(int width, @Nullable UTF8String value) {
    return value == null ? null : value.substring(0, new Truncate(width).width());
  }

  public byte @Nullable [] invoke(int width, byte @Nullable [] value) {
    return value == null
        ? null
        : Arrays.copyOf(value, Math.min(value.length, new Truncate(width).width()));
  }

  public @Nullable Decimal invoke(int width, @Nullable Decimal value) {
    if (value == null) {
      return null;
    }
    DecimalType type = (DecimalType) SparkTypes.fromSpark(source);
    return Decimal.apply(
        new Truncate(width).ofDecimal(type, Functions.exact(value, source)),
        type.precision(),
        type.scale());
  }

  @Override
  public @Nullable Object produceResult(InternalRow input) {
    if (input.anyNull()) {
      return null;
    }
    int width = input.getInt(0);
    Object value = input.get(1, source);
    if (value instanceof Integer number) {
      return invoke(width, (int) number);
    }
    if (value instanceof Long number) {
      return invoke(width, (long) number);
    }
    if (value instanceof Decimal decimal) {
      return invoke(width, decimal);
    }
    return value instanceof UTF8String text ? invoke(width, text) : invoke(width, (byte[]) value);
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {DataTypes.IntegerType, source};
  }

  @Override
  public DataType resultType() {
    return source;
  }

  @Override
  public String name() {
    return "truncate";
  }

  @Override
  public String toString() {
    return name();
  }
}
