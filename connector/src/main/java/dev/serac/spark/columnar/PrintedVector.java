package dev.serac.spark.columnar;

import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.schema.VariantJson;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.StructColumn;
import java.nio.ByteBuffer;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** UUIDs, times and variants, which Spark lacks and so reads as text. */
final class PrintedVector extends SparkVector {
  private final Type stored;
  private Column column;

  PrintedVector(Type type) {
    super(type);
    stored = type;
    column = Column.empty(type);
  }

  @Override
  void bindValues(Column values) {
    column = values;
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    if (column instanceof StructColumn variants && !isNullAt(row)) {
      return UTF8String.fromBytes(
          VariantJson.toJson(slice(variants.child(0), row), slice(variants.child(1), row)));
    }
    Object value = ColumnValues.get(column, stored, row);
    return value == null ? null : UTF8String.fromString(Values.toText(stored, value));
  }

  private static ByteBuffer slice(Column part, int row) {
    BytesColumn bytes = (BytesColumn) part;
    return ByteBuffer.wrap(bytes.data(), bytes.start(row), bytes.length(row));
  }
}
