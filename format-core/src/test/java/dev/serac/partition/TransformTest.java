package dev.serac.partition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class TransformTest {
  private static void assertHash(Type type, Object value, int hash) {
    assertThat(new Bucket(Integer.MAX_VALUE).applyToValue(type, value))
        .isEqualTo(hash & Integer.MAX_VALUE);
  }

  @Test
  void bucketsGiveTheHashesThatTheSpecLists() {
    assertHash(Primitive.INT, 34, 2017239379);
    assertHash(Primitive.LONG, 34L, 2017239379);
    assertHash(new DecimalType(9, 2), "14.20", -500754589);
    assertHash(new DecimalType(38, 2), "14.20", -500754589);
    assertHash(Primitive.DATE, LocalDate.parse("2017-11-16"), -653330422);
    assertHash(Primitive.TIME, LocalTime.parse("22:31:08"), -662762989);
    assertHash(Primitive.TIMESTAMPTZ, Instant.parse("2017-11-16T22:31:08.000001Z"), -1207196810);
    assertHash(
        Primitive.TIMESTAMPTZ_NS, Instant.parse("2017-11-16T22:31:08.000001001Z"), -1207196810);
    assertHash(Primitive.STRING, "iceberg", 1210000089);
    assertHash(Primitive.UUID, "f79c3e09-677c-4bbd-a479-3f349cb785e7", 1488055340);
    assertHash(Primitive.BINARY, new byte[] {0, 1, 2, 3}, -188683207);
  }

  @Test
  void periodsRoundDownBefore1970() {
    for (Temporal period : Temporal.values()) {
      assertThat(period.of(Primitive.TIMESTAMP, -1)).isEqualTo(-1);
    }
    assertThat(Temporal.MONTH.toText(-1)).isEqualTo("1969-12");
    assertThat(Temporal.HOUR.toText(-1)).isEqualTo("1969-12-31-23");
  }

  @Test
  void truncationRoundsDownAndKeepsCodePointsWhole() {
    assertThat(new Truncate(10).ofInt(-1)).isEqualTo(-10);
    assertThat(new Truncate(Integer.MAX_VALUE).ofLong(Integer.MAX_VALUE - 1)).isZero();
    assertThat(new Truncate(50).applyToValue(new DecimalType(9, 2), "10.65"))
        .isEqualTo(new BigDecimal("10.50"));
    assertThat(new Truncate(2).applyToValue(Primitive.STRING, "😀éx")).isEqualTo(Bytes.utf8("😀é"));
  }

  @Test
  void resultsThatWouldWrapAreRefused() {
    assertThatThrownBy(() -> new Truncate(10).ofLong(Long.MIN_VALUE))
        .hasMessageContaining("truncate[10] of -9223372036854775808");
    assertThatThrownBy(() -> new Truncate(10).ofInt(Integer.MIN_VALUE))
        .hasMessageContaining("least int");
    assertThatThrownBy(() -> new Truncate(10).applyToValue(new DecimalType(2, 0), -99))
        .hasMessageContaining("decimal(2, 0)");
    assertThatThrownBy(() -> Temporal.HOUR.of(Primitive.TIMESTAMP, Long.MAX_VALUE))
        .hasMessageContaining("use days");
  }

  @Test
  void unknownTransformsKeepTheirNameAndRefuseWrites() {
    Transform unknown = Transform.parse("zOrder[2]");
    assertThat(unknown).hasToString("zOrder[2]");
    assertThatThrownBy(() -> unknown.applyToValue(Primitive.INT, 1))
        .hasMessageContaining("zOrder[2]");
  }

  @Test
  void textOutsideTheBasicPlaneIsHashedAsUtf8() {
    for (String text : List.of("😀", "a💰b", "é😀😀")) {
      assertThat(new Bucket(1000).applyToValue(Primitive.STRING, text))
          .isEqualTo(Transforms.<String>bucket(1000).bind(Types.StringType.get()).apply(text));
    }
  }
}
