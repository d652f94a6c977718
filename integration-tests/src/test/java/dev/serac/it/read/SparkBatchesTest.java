package dev.serac.it.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.VariantJson;
import dev.serac.spark.columnar.SparkBatches;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.junit.jupiter.api.Test;

class SparkBatchesTest {
  @Test
  void typesThatSparkLacksReadAsTheNearestThatItHas() {
    String uuid = "f79c3e09-677c-4bbd-a479-3f349cb785e7";
    assertThat(afterNull(Primitive.UUID, uuid).getUTF8String(1)).hasToString(uuid);
    assertThat(afterNull(Primitive.TIME, LocalTime.of(1, 2, 3, 4000)).getUTF8String(1))
        .hasToString("01:02:03.000004");
    assertThat(afterNull(Primitive.TIMESTAMPTZ_NS, -1L).getLong(1)).isEqualTo(-1);
    assertThat(afterNull(Primitive.VARIANT, VariantJson.fromJson("{\"a\":[1]}")).getUTF8String(1))
        .hasToString("{\"a\":[1]}");
    assertThat(afterNull(Primitive.UNKNOWN, null).numNulls()).isEqualTo(2);
  }

  @Test
  void nestedValuesKeepTheirNulls() {
    Type map = MapType.of(2, Primitive.STRING, 3, ListType.of(4, Primitive.BINARY, false), false);
    ColumnVector vector = afterNull(map, Map.of("k", Arrays.asList(null, Bytes.utf8("v"))));
    assertThat(vector.getMap(0)).isNull();
    assertThat(vector.getMap(1).keyArray().getUTF8String(0)).hasToString("k");
    assertThat(vector.getMap(1).valueArray().getArray(0).copy().array())
        .containsExactly(null, new byte[] {'v'});
  }

  @Test
  void wideDecimalsAreExactAroundTheLimitsOfALongAtAnyPadding() {
    StructType type = StructType.of(Field.optional(1, "c", new DecimalType(38, 2)));
    Stream.of(0, 7, 59, 60, 63, 64, 120)
        .map(BigInteger.TWO::pow)
        .flatMap(edge -> Stream.of(edge, edge.subtract(BigInteger.ONE)))
        .flatMap(value -> Stream.of(value, value.not()))
        .forEach(
            value -> {
              BytesColumn column = new BytesColumn();
              byte[] minimal = value.toByteArray();
              byte[] padded = new byte[20];
              Arrays.fill(padded, (byte) (minimal[0] >> 7));
              System.arraycopy(minimal, 0, padded, 20 - minimal.length, minimal.length);
              for (int length = minimal.length; length <= 20; length++) {
                column.append(padded, 20 - length, length);
              }
              ColumnVector vector =
                  new SparkBatches(type).wrap(new Batch(column.size(), List.of(column))).column(0);
              for (int row = 0; row < column.size(); row++) {
                assertThat(vector.getDecimal(row, 38, 2).toJavaBigDecimal())
                    .isEqualTo(new BigDecimal(value, 2));
              }
            });
  }

  /** A vector of a null and then a value. */
  private static ColumnVector afterNull(Type type, Object value) {
    StructType struct = StructType.of(Field.optional(1, "c", type));
    Batch batch =
        Batch.of(
            struct, List.of(Collections.singletonList(null), Collections.singletonList(value)));
    ColumnVector vector = new SparkBatches(struct).wrap(batch).column(0);
    assertThat(vector.isNullAt(0)).isTrue();
    return vector;
  }
}
