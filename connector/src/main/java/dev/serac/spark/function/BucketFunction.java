package dev.serac.spark.function;

import dev.serac.partition.Bucket;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** {@code bucket(count, value)}. */
public record BucketFunction(DataType source) implements TransformFunction {
  public int invoke(int count, int value) {
    return invoke(count, (long) value);
  }

  public int invoke(int count, long value) {
    return new Bucket(count).ofLong(value);
  }

  public @Nullable Integer invoke(int count, @Nullable UTF8String value) {
    if (value != null && value.getBaseObject() instanceof byte[] array) {
      int offset = (int) (value.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
      return new Bucket(count).ofBytes(array, offset, value.numBytes());
    }
    return value == null ? null : invoke(count, value.getBytes());
  }

  public @Nullable Integer invoke(int count, byte @Nullable [] value) {
    return value == null ? null : new Bucket(count).ofBytes(value, 0, value.length);
  }

  public @Nullable Integer invoke(int count, @Nullable Decimal value) {
    return value == null
        ? null
        : new Bucket(count).ofUnscaled(Functions.exact(value, source).unscaledValue());
  }

  @Override
  public @Nullable Object produceResult(InternalRow input) {
    if (input.anyNull()) {
      return null;
    }
    int count = input.getInt(0);
    Object value = input.get(1, source);
    if (value instanceof UTF8String text) {
      return invoke(count, text);
    }
    if (value instanceof Decimal decimal) {
      return invoke(count, decimal);
    }
    return value instanceof Number number
        ? (Object) invoke(count, number.longValue())
        : invoke(count, (byte[]) value);
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {DataTypes.IntegerType, source};
  }

  @Override
  public DataType resultType() {
    return DataTypes.IntegerType;
  }

  @Override
  public String name() {
    return "bucket";
  }

  @Override
  public String toString() {
    return name();
  }
}
