package dev.serac.spark.function;

import dev.serac.partition.Temporal;
import dev.serac.schema.Primitive;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** {@code years}, {@code months}, {@code days} and {@code hours} of a date or timestamp. */
public record TemporalFunction(Temporal period, DataType source) implements TransformFunction {
  public int invoke(int days) {
    return period.of(Primitive.DATE, days);
  }

  public int invoke(long micros) {
    return period.of(Primitive.TIMESTAMP, micros);
  }

  @Override
  public @Nullable Object produceResult(InternalRow input) {
    if (input.isNullAt(0)) {
      return null;
    }
    return source.equals(DataTypes.DateType) ? invoke(input.getInt(0)) : invoke(input.getLong(0));
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {source};
  }

  @Override
  public DataType resultType() {
    return period == Temporal.DAY ? DataTypes.DateType : DataTypes.IntegerType;
  }

  @Override
  public String name() {
    return period + "s";
  }

  @Override
  public String toString() {
    return name();
  }
}
