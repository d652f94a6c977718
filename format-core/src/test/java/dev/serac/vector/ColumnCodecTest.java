package dev.serac.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.read.RandomRows;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ColumnCodecTest {
  private static final StructType TYPE =
      StructType.of(
          Field.required(1, "n", Primitive.LONG),
          Field.optional(2, "text", Primitive.STRING),
          Field.optional(3, "wide", new DecimalType(30, 2)),
          Field.optional(
              4, "lists", ListType.of(5, ListType.of(6, Primitive.BINARY, false), false)),
          Field.optional(
              7,
              "map",
              MapType.of(
                  8,
                  Primitive.STRING,
                  9,
                  StructType.of(Field.optional(10, "f", Primitive.FLOAT)),
                  false)),
          Field.optional(11, "constant", Primitive.STRING));

  @Property(seed = "1", tries = 100)
  void chosenRowsArriveTheSameByCopyAndAsBytes(@ForAll long seed) {
    RandomRows random = new RandomRows(seed);
    StructColumn copied = (StructColumn) Column.empty(TYPE);
    StructColumn decoded = (StructColumn) Column.empty(TYPE);
    List<List<Object>> expected = new ArrayList<>();
    for (int part = 0; part < 3; part++) {
      Batch batch = Batch.of(TYPE, random.rows(TYPE, 1 + random.random().nextInt(12)));
      ColumnValues.fill(batch.column(5), Primitive.STRING, "in a dictionary", batch.size());
      int[] rows = random.random().ints(random.random().nextInt(20), 0, batch.size()).toArray();
      Arrays.stream(rows).mapToObj(batch.toRows(TYPE)::get).forEach(expected::add);
      copied.append(batch.asStruct(), rows, 0, rows.length);
      ColumnCodec.append(ColumnCodec.toBytes(batch.asStruct(), rows), decoded);
    }
    assertThat(copied.asBatch().toRows(TYPE)).isEqualTo(expected);
    assertThat(decoded.asBatch().toRows(TYPE)).isEqualTo(expected);
  }
}
