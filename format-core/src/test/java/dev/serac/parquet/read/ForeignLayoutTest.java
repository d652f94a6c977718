package dev.serac.parquet.read;

import static dev.serac.schema.Field.optional;
import static dev.serac.schema.Field.required;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsMode;
import dev.serac.format.MetricsModes;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadRequest;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.ListType;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Values;
import dev.serac.schema.VariantJson;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.shaded.org.apache.parquet.example.data.Group;
import org.apache.iceberg.shaded.org.apache.parquet.example.data.simple.NanoTime;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that other writers lay out in their own ways, or wrote under an older schema. */
class ForeignLayoutTest {
  private TestFile file;

  @BeforeEach
  void choosePath(@TempDir Path folder) {
    file = new TestFile(folder.resolve("file.parquet"));
  }

  @Test
  void promotesValuesDictionariesAndStatistics() throws IOException {
    file.write(
        "required int32 i = 1; required float f = 2; required int32 d (DATE) = 3;"
            + "required int32 m (DECIMAL(5,2)) = 4; required int32 u (INTEGER(32,false)) = 5;",
        100,
        (row, i) ->
            row.append("i", -i)
                .append("f", i % 2 * 1.5f)
                .append("d", -i)
                .append("m", -i)
                .append("u", -i));
    Schema schema =
        Schema.of(
            required(1, "i", Primitive.LONG),
            required(2, "f", Primitive.DOUBLE),
            required(3, "d", Primitive.TIMESTAMP),
            required(4, "m", new DecimalType(30, 2)),
            required(5, "u", Primitive.LONG));
    List<Object> row = List.of(-1L, 1.5, -86_400_000_000L, new BigDecimal("-0.01"), 0xFFFF_FFFFL);
    for (int i = 0; i < row.size(); i++) {
      Term term = Term.of(schema.require(i + 1));
      assertThat(file.read(schema.struct(), term.equal(row.get(i))).get(0)).isEqualTo(row);
    }
  }

  @Test
  void scalesTimestampsAndTheirStatisticsToTheTablesUnit() throws IOException {
    file.write(
        "required int64 ms (TIMESTAMP(MILLIS,true)) = 1; required int64 ns (TIMESTAMP(NANOS,true)) = 2;"
            + "required int32 t (TIME(MILLIS,true)) = 3; required int96 old = 4;",
        9,
        (row, i) ->
            row.append("ms", 5L)
                .append("ns", -1L)
                .append("t", 7)
                .append("old", new NanoTime(5_373_484, 1999)));
    Schema schema =
        Schema.of(
            required(1, "ms", Primitive.TIMESTAMPTZ),
            required(2, "ns", Primitive.TIMESTAMPTZ),
            required(3, "t", Primitive.TIME),
            required(4, "old", Primitive.TIMESTAMPTZ));
    assertThat(file.read(schema.struct(), Term.of(schema, "ms").equal(5000L)))
        .hasSize(9)
        .containsOnly(List.of(5000L, -1L, 7000L, micros("9999-12-31T00:00:00.000001Z")));
  }

  @Test
  void keepsTheDatesThatSparksLegacyCalendarShowed() throws IOException {
    // 1000-01-01 in the Julian calendar, five days after the Gregorian day of that name.
    int day = (int) LocalDate.of(1000, 1, 6).toEpochDay();
    Schema schema =
        Schema.of(required(1, "d", Primitive.DATE), required(2, "ts", Primitive.TIMESTAMPTZ));
    Map<Map<String, String>, String> expected =
        Map.of(
            Map.of("org.apache.spark.version", "2.4.8"), "1000-01-01",
            Map.of("org.apache.spark.version", "3.5.5", "org.apache.spark.legacyDateTime", ""),
                "1000-01-01",
            Map.of("org.apache.spark.version", "3.5.5"), "1000-01-06");
    for (Map.Entry<Map<String, String>, String> writer : expected.entrySet()) {
      file.write(
          "required int32 d (DATE) = 1; required int64 ts (TIMESTAMP(MICROS,true)) = 2;",
          options -> options.withExtraMetaData(writer.getKey()),
          1,
          (row, i) -> row.append("d", day).append("ts", day * 86_400_000_000L + 1));
      LocalDate date = LocalDate.parse(writer.getValue());
      assertThat(file.read(schema.struct(), Term.of(schema, "d").equal(date)))
          .containsExactly(List.of((int) date.toEpochDay(), micros(date + "T00:00:00.000001Z")));
    }
  }

  @Test
  void matchesListsByStructureThroughANameMapping() throws IOException {
    file.write(
        "optional group hive (LIST) { repeated group bag { optional int32 array_element; } }"
            + "optional group avro (LIST) { repeated int32 array; } repeated int32 bare;",
        1,
        (row, i) -> {
          Group hive = row.addGroup("hive");
          hive.addGroup("bag").append("array_element", 1);
          hive.addGroup("bag");
          row.addGroup("avro").append("array", 2).append("array", 3);
        });
    StructType type =
        StructType.of(
            optional(3, "bare", ListType.of(6, Primitive.INT, false)),
            optional(2, "avro", ListType.of(5, Primitive.LONG, false)),
            optional(1, "hive", ListType.of(4, Primitive.INT, false)));
    assertThat(file.read(mapped(type, Map.of())))
        .containsExactly(List.of(List.of(), List.of(2L, 3L), Arrays.asList(1, null)));
  }

  @Test
  void aPartitionValueOutranksTheMappingWhichOutranksPosition() throws IOException {
    file.write(
        "required int32 a; required int32 b;", 1, (row, i) -> row.append("a", 1).append("b", 2));
    StructType type =
        StructType.of(optional(1, "b", Primitive.INT), optional(2, "a", Primitive.INT));
    assertThat(file.read(type)).containsExactly(List.of(1, 2));
    assertThat(file.read(mapped(type, Map.of()))).containsExactly(List.of(2, 1));
    assertThat(file.read(mapped(type, Map.of(2, 9)))).containsExactly(List.of(2, 9));
  }

  @Test
  void projectingOnlyANewFieldKeepsItsParentsNulls() throws IOException {
    file.write(
        "optional group s = 1 { repeated int32 old = 2; }",
        2,
        (row, i) -> {
          if (i == 1) {
            row.addGroup("s").append("old", 1).append("old", 2);
          }
        });
    StructType added = StructType.of(optional(3, "added", Primitive.INT).withDefaults(7, null));
    assertThat(file.read(StructType.of(optional(1, "s", added))))
        .containsExactly(Arrays.asList((Object) null), List.of(List.of(7)));
  }

  @Test
  void refusesWhatTheTablesSchemaCannotHold() throws IOException {
    file.write("optional int64 a = 1;", 1, (row, i) -> {});
    assertThatThrownBy(() -> file.read(StructType.of(required(2, "b", Primitive.INT))))
        .hasMessageContainingAll(file.path(), "lacks the required column b");
    assertThatThrownBy(() -> file.read(StructType.of(required(1, "a", Primitive.LONG))))
        .hasMessageContainingAll(file.path(), "null in the required column a");
    assertThatThrownBy(() -> file.read(StructType.of(optional(1, "a", Primitive.INT))))
        .hasMessageContainingAll(file.path(), "column a is stored as long", "read as int");
  }

  @Test
  void rebuildsShreddedVariants() throws IOException {
    List<Bytes> rest = VariantJson.fromJson("{\"a\":0,\"b\":0,\"z\":true}");
    Binary text = binary(VariantJson.fromJson("\"text\"").get(1));
    file.write(
        "optional group v = 1 { required binary metadata; optional binary value;"
            + " optional group typed_value {"
            + "  required group a { optional binary value; optional int64 typed_value; }"
            + "  required group b { optional binary value; optional group typed_value (LIST) {"
            + "   repeated group list { required group element {"
            + "    optional binary value; optional double typed_value; } } } } } }",
        3,
        (row, i) -> {
          if (i == 1) {
            row.addGroup("v").append("metadata", binary(rest.get(0))).append("value", text);
          } else if (i == 2) {
            Group variant = row.addGroup("v").append("metadata", binary(rest.get(0)));
            Group typed = variant.append("value", binary(rest.get(1))).addGroup("typed_value");
            typed.addGroup("a");
            Group list = typed.addGroup("b").addGroup("typed_value");
            list.addGroup("list").addGroup("element").append("typed_value", 1.5);
            list.addGroup("list").addGroup("element").append("value", text);
          }
        });
    assertThat(file.read(StructType.of(optional(1, "v", Primitive.VARIANT))))
        .extracting(row -> row.get(0) == null ? null : json((List<?>) row.get(0)))
        .containsExactly(null, "\"text\"", "{\"b\":[1.5,\"text\"],\"z\":true}");
  }

  @Test
  void summarisesAFileForImport() throws IOException {
    file.write(
        "required int64 ms (TIMESTAMP(MILLIS,true)); optional binary s (STRING); required double d;",
        options -> options.withRowGroupRowCountLimit(100),
        300,
        (row, i) -> {
          row.append("ms", (long) i).append("d", i == 299 ? Double.NaN : i);
          if (i >= 100) {
            row.append("s", "text " + i);
          }
        });
    StructType type = file.summary().schema();
    assertThat(type).hasToString("struct<ms: timestamptz, s: string, d: double>");
    assertThat(file.summary().columns().entries())
        .isNotEmpty()
        .allMatch(column -> column.fieldId() == null);

    MetricsModes modes = new MetricsModes(MetricsMode.truncate(6), Map.of());
    FileMetrics metrics = file.summary().metrics(Schema.of(type), NameMapping.of(type), modes);
    assertThat(metrics.recordCount()).isEqualTo(300);
    assertThat(metrics.splitOffsets()).hasSize(3).startsWith(4L);
    assertThat(metrics.columns().values())
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("sizeInBytes")
        .containsExactly(
            new ColumnMetrics(null, 300L, 0L, null, Values.toBinary(0L), Values.toBinary(299_000L)),
            new ColumnMetrics(null, 300L, 100L, null, Bytes.utf8("text 1"), Bytes.utf8("text 3")),
            new ColumnMetrics(null, 300L, 0L, null, null, null));
  }

  @Test
  void unpacksLevelsInTheDeprecatedBitOrder() {
    Page packed = new Page();
    // The example of Parquet's specification: 0 to 7 in three bits each.
    System.arraycopy(new byte[] {0b00000101, 0b00111001, 0b01110111}, 0, packed.reset(3), 0, 3);
    int[] levels = new int[8];
    new RleDecoder(RareEncodings.hybridLevels(packed, 3, 8), 3).read(levels, 0, 8);
    assertThat(levels).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
  }

  private static ReadRequest mapped(StructType type, Map<Integer, Object> constants) {
    return new ReadRequest(
        type,
        Truth.TRUE,
        constants,
        NameMapping.of(type),
        ReadRequest.WHOLE_FILE,
        9,
        new ReadCounters());
  }

  private static Object micros(String instant) {
    return Values.of(Primitive.TIMESTAMPTZ, Instant.parse(instant));
  }

  private static Binary binary(Bytes bytes) {
    return Binary.fromConstantByteArray(bytes.toArray());
  }

  private static String json(List<?> variant) {
    return new String(
        VariantJson.toJson(
            ((Bytes) variant.get(0)).asBuffer(), ((Bytes) variant.get(1)).asBuffer()),
        UTF_8);
  }
}
