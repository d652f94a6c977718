package dev.serac.it.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.schema.VariantJson;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.write.rows.RowBatcher;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class RowConversionTest {
  @Test
  void typesThatSparkLacksComeFromTheirStandIns() {
    String uuid = "F79C3E09-677C-4BBD-A479-3F349CB785E7";
    assertThat(convert(Primitive.UUID, uuid)).isEqualTo(Values.of(Primitive.UUID, uuid));
    assertThat(convert(Primitive.TIME, "00:01:00.000001")).isEqualTo(60_000_001L);
    assertThat(convert(Primitive.TIMESTAMPTZ_NS, -5L)).isEqualTo(-5000L);
    assertThat(convert(Primitive.VARIANT, "{\"a\": [1]}"))
        .isEqualTo(VariantJson.fromJson("{\"a\":[1]}"));
  }

  @Test
  void aValueThatWouldChangeIsRefused() {
    assertRefused(Primitive.TIME, "10:00:00.0000001");
    assertRefused(Primitive.TIME, "noon");
    assertRefused(Primitive.UUID, "not-a-uuid");
    assertRefused(Primitive.UUID, "123456789-1-1-1-1");
    assertRefused(Primitive.TIMESTAMP_NS, Long.MAX_VALUE / 100);
    assertRefused(Primitive.VARIANT, "{");
  }

  private static void assertRefused(Type type, Object value) {
    assertThatThrownBy(() -> convert(type, value))
        .hasMessageStartingWith("Cannot write to the column c.");
  }

  private static Object convert(Type type, Object value) {
    StructType struct = StructType.of(Field.optional(1, "c", type));
    RowBatcher batcher = new RowBatcher(SparkTypes.toSpark(struct.fields()), struct);
    batcher.add(
        new GenericInternalRow(
            new Object[] {value instanceof String text ? UTF8String.fromString(text) : value}));
    return batcher.drain().toRows(struct).get(0).get(0);
  }
}
