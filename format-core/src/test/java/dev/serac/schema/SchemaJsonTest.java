package dev.serac.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.junit.jupiter.api.Test;

class SchemaJsonTest {
  private static final Instant BEFORE_1970 = Instant.parse("1969-12-31T23:59:59.999999Z");

  @Test
  void everyTypeAndDefaultSurvivesApacheIceberg() {
    List<Field> fields = new ArrayList<>();
    Map.<Type, Object>ofEntries(
            Map.entry(Primitive.BOOLEAN, true),
            Map.entry(Primitive.INT, -1),
            Map.entry(Primitive.LONG, Long.MAX_VALUE),
            Map.entry(Primitive.FLOAT, 0.1f),
            Map.entry(Primitive.DOUBLE, -1e300),
            Map.entry(new DecimalType(38, 9), new BigDecimal("-0.000000001")),
            Map.entry(Primitive.DATE, LocalDate.of(1900, 1, 1)),
            Map.entry(Primitive.TIME, LocalTime.NOON),
            Map.entry(Primitive.TIMESTAMP, BEFORE_1970),
            Map.entry(Primitive.TIMESTAMPTZ, BEFORE_1970),
            Map.entry(Primitive.TIMESTAMPTZ_NS, BEFORE_1970.plusNanos(1)),
            Map.entry(Primitive.STRING, "\"😀\""),
            Map.entry(Primitive.UUID, "f79c3e09-677c-4bbd-a479-3f349cb785e7"),
            Map.entry(new FixedType(2), new byte[] {0, -1}),
            Map.entry(Primitive.BINARY, new byte[] {-85}))
        .forEach(
            (type, value) ->
                fields.add(
                    Field.optional(fields.size() + 1, "c " + type, type)
                        .withDefaults(Values.of(type, value), Values.of(type, value))));
    fields.add(Field.required(20, "key", Primitive.INT).withDoc("the key"));
    fields.add(Field.optional(21, "v", Primitive.VARIANT));
    fields.add(Field.optional(22, "u", Primitive.UNKNOWN));
    fields.add(Field.optional(23, "g", new SpatialType(Type.Kind.GEOGRAPHY, "srid:4269, karney")));
    fields.add(
        Field.optional(
            24,
            "m",
            MapType.of(
                25,
                Primitive.STRING,
                26,
                ListType.of(27, StructType.of(Field.required(28, "x", Primitive.INT)), true),
                false)));
    Schema schema = new Schema(7, new StructType(fields), Set.of(20));

    org.apache.iceberg.Schema apache = SchemaParser.fromJson(SchemaJson.toJson(schema).toString());
    assertThat(SchemaJson.schema(Json.parse(SchemaParser.toJson(apache)))).isEqualTo(schema);
    assertThat(SchemaJson.toJson(NameMapping.of(schema.struct())))
        .isEqualTo(Json.parse(NameMappingParser.toJson(MappingUtil.create(apache))));
  }

  @Test
  void aStructsDefaultTakesThoseOfItsFieldsAlsoAfterItEvolves() {
    Field point =
        Field.optional(
                1, "p", StructType.of(Field.optional(2, "x", Primitive.INT).withDefaults(1, 2)))
            .withDefaults(List.of(1), List.of(2));
    Schema schema =
        new SchemaEditor(Schema.of(point), 2, 3)
            .add(List.of("p"), Field.optional(0, "y", Primitive.INT).withDefaults(5, null))
            .schema();

    assertThat(schema.require(1).field().initialDefault()).isEqualTo(List.of(1, 5));
    assertThat(schema.require(1).field().writeDefault()).isEqualTo(Arrays.asList(2, null));
    assertThat(SchemaJson.toJson(schema).at("/fields/0/initial-default")).hasToString("{}");
    assertThat(SchemaJson.schema(SchemaJson.toJson(schema))).isEqualTo(schema);
  }
}
