package dev.serac.data.change;

import static dev.serac.data.read.SharedTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FingerprintsTest {
  @Test
  void rowsThatDifferOnlySubtlyDifferInBothHalves() {
    assertAllDiffer(Primitive.LONG, null, 0L, 1L, -1L, Long.MIN_VALUE, 0x8000000040000000L);
    assertAllDiffer(Primitive.DOUBLE, null, 0.0, -0.0, Double.NaN, Double.MIN_VALUE);
    assertAllDiffer(Primitive.FLOAT, null, 0f, -0f, Float.NaN);
    assertAllDiffer(
        Primitive.STRING,
        null,
        "",
        "\0",
        "\0\0",
        "a",
        "a\0",
        "\0".repeat(7),
        "\0".repeat(8),
        "\0".repeat(9),
        "\0".repeat(7) + "\7");
    assertAllDiffer(
        ListType.of(9, Primitive.INT, false),
        null,
        row(),
        row((Object) null),
        row(0),
        row(0, 0),
        row(1),
        row(1, 0));
    assertAllDiffer(
        StructType.of(Field.optional(9, "x", Primitive.INT)), null, row((Object) null), row(0));
  }

  /** Takes every pair of values as a row, so that values also trade places and neighbours. */
  private static void assertAllDiffer(Type type, Object... values) {
    List<List<Object>> rows = new ArrayList<>();
    for (Object left : values) {
      for (Object right : values) {
        rows.add(row(left, right));
      }
    }
    StructType pair = StructType.of(Field.optional(1, "a", type), Field.optional(2, "b", type));
    List<List<Long>> prints = prints(pair, Batch.of(pair, rows));
    assertThat(prints).extracting(print -> print.get(0)).doesNotHaveDuplicates();
    assertThat(prints).extracting(print -> print.get(1)).doesNotHaveDuplicates();
  }

  @Test
  void aValueHasOneFingerprintHoweverItIsHeld() {
    StructType doubles = StructType.of(Field.optional(1, "d", Primitive.DOUBLE));
    double negativeNaN = Double.longBitsToDouble(0xFFF8000000000000L);
    assertThat(prints(doubles, Batch.of(doubles, List.of(row(negativeNaN)))))
        .isEqualTo(prints(doubles, Batch.of(doubles, List.of(row(Double.NaN)))));

    StructType longs = StructType.of(Field.optional(1, "n", Primitive.LONG));
    assertThat(prints(longs, Batch.of(longs, List.of(row(7L), row((Object) null)))))
        .startsWith(prints(longs, Batch.of(longs, List.of(row(7L)))).get(0));

    BytesColumn padded = new BytesColumn();
    padded.append(new byte[] {-2}, 0, 1);
    padded.append(new byte[] {-1, -1, -2}, 0, 3);
    List<List<Long>> decimals =
        prints(
            StructType.of(Field.optional(1, "w", new DecimalType(30, 0))),
            new Batch(2, List.of(padded)));
    assertThat(decimals.get(0)).isEqualTo(decimals.get(1));
  }

  private static List<List<Long>> prints(StructType type, Batch batch) {
    Fingerprints prints = new Fingerprints(0x1234_5678_9ABC_DEF1L);
    prints.compute(batch, type.fields());
    return IntStream.range(0, batch.size())
        .mapToObj(row -> List.of(prints.high(row), prints.low(row)))
        .toList();
  }
}
