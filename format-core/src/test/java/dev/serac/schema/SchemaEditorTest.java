package dev.serac.schema;

import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SchemaEditorTest {
  private static final Schema START =
      new Schema(
          0,
          StructType.of(
              Field.required(1, "id", Primitive.INT),
              Field.optional(2, "a.b", Primitive.DATE),
              Field.optional(3, "a", StructType.of(Field.optional(6, "b", Primitive.FLOAT))),
              Field.optional(
                  4,
                  "items",
                  ListType.of(
                      7, StructType.of(Field.optional(8, "n", new DecimalType(5, 2))), false)),
              Field.optional(5, "tags", MapType.of(9, Primitive.INT, 10, Primitive.INT, true))),
          Set.of(1));

  private static SchemaEditor editor(int version) {
    return new SchemaEditor(START, 12, version);
  }

  private static void assertRefused(int version, Consumer<SchemaEditor> edit, String reason) {
    SchemaEditor editor = editor(version);
    assertFails(
            INVALID_INPUT,
            () -> {
              edit.accept(editor);
              SchemaRules.check(editor.schema(), version);
            })
        .withMessageContaining(reason);
  }

  @Test
  void aColumnDroppedAndAddedAgainGetsANewId() {
    Schema schema =
        editor(2)
            .drop(List.of("a.b"))
            .add(List.of(), Field.optional(2, "a.b", Primitive.DATE))
            .schema();
    assertThat(schema.columns()).extracting(Field::id).containsExactly(1, 3, 4, 5, 13);
    assertThat(schema.require(List.of("a", "b")).field().id()).isEqualTo(6);
  }

  @Test
  void swappedNamesKeepTheirIds() {
    Schema schema =
        editor(2)
            .rename(List.of("ID"), "x")
            .rename(List.of("tags"), "id")
            .rename(List.of("x"), "tags")
            .schema();
    assertThat(schema.require(1).toString()).isEqualTo("tags");
    assertThat(schema.require(5).toString()).isEqualTo("id");
  }

  @Test
  void nestedFieldsAreAddedMovedWidenedAndDescribed() {
    Schema schema =
        editor(2)
            .add(
                List.of("items"), Field.optional(0, "more", ListType.of(0, Primitive.STRING, true)))
            .move(List.of("items", "more"), null)
            .widen(List.of("items", "element", "n"), new DecimalType(9, 2))
            .widen(List.of("tags", "value"), Primitive.LONG)
            .setRequired(List.of("tags", "value"), false)
            .describe(List.of("a", "b"), "note")
            .move(List.of("id"), "a")
            .schema();
    assertThat(schema.toString())
        .isEqualTo(
            "struct<a.b: date, a: struct<b: float>, id: int, items: list<struct<more: list<string>, n: decimal(9, 2)>>, tags: map<int, long>>");
    assertThat(schema.require(14).toString()).isEqualTo("items.element.more.element");
    assertThat(schema.require(10).field().required()).isFalse();
    assertThat(schema.require(6).field().doc()).isEqualTo("note");
  }

  @Test
  void defaultsFollowAPromotionAndOldRowsKeepTheirs() {
    Field day = Field.required(0, "day", Primitive.DATE).withDefaults(1, 1);
    Schema schema =
        editor(3)
            .add(List.of(), day)
            .setDefault(List.of("day"), 2)
            .widen(List.of("day"), Primitive.TIMESTAMP)
            .schema();
    assertThat(schema.require(13).field().initialDefault()).isEqualTo(86_400_000_000L);
    assertThat(schema.require(13).field().writeDefault()).isEqualTo(172_800_000_000L);
  }

  @Test
  void aUnionAddsAndWidensByNameInAnyCase() {
    StructType incoming =
        StructType.of(
            Field.optional(0, "ID", Primitive.LONG),
            Field.optional(
                0,
                "items",
                ListType.of(
                    0,
                    StructType.of(
                        Field.optional(0, "N", new DecimalType(3, 2)),
                        Field.required(0, "m", Primitive.INT)),
                    false)),
            Field.required(0, "fresh", Primitive.STRING));
    Schema schema = editor(2).unionByName(incoming).schema();
    assertThat(schema.require(1).field()).isEqualTo(Field.required(1, "id", Primitive.LONG));
    assertThat(schema.require(7).field().type()).hasToString("struct<n: decimal(5, 2), m: int>");
    assertThat(schema.require(14).field()).isEqualTo(Field.optional(14, "fresh", Primitive.STRING));
    assertRefused(
        2,
        edit -> edit.unionByName(StructType.of(Field.optional(0, "id", Primitive.STRING))),
        "from int to string");
  }

  @Test
  void editsThatWouldBreakExistingRowsAreRefused() {
    assertRefused(
        2, edit -> edit.add(List.of(), Field.required(0, "x", Primitive.INT)), "existing rows");
    assertRefused(2, edit -> edit.setRequired(List.of("a"), true), "may hold null");
    assertRefused(2, edit -> edit.widen(List.of("a.b"), Primitive.TIMESTAMP), "version 3");
    assertRefused(3, edit -> edit.widen(List.of("a.b"), Primitive.TIMESTAMPTZ), "timestamptz");
    assertRefused(
        2, edit -> edit.widen(List.of("items", "n"), new DecimalType(9, 3)), "decimal(9, 3)");
    assertRefused(2, edit -> edit.widen(List.of("tags", "key"), Primitive.LONG), "keys");
    assertRefused(
        2,
        edit -> edit.add(List.of(), Field.optional(0, "TAGS", Primitive.INT)),
        "already a column tags");
    assertRefused(2, edit -> edit.drop(List.of("items", "element")), "part of a list");
    assertRefused(2, edit -> edit.drop(List.of("a", "b")), "last field");
    assertRefused(2, edit -> edit.drop(List.of("id")), "identifier");
    assertRefused(2, edit -> edit.setRequired(List.of("id"), false), "identifier");
    assertRefused(2, edit -> edit.setIdentifiers(List.of(List.of("a", "b"))), "identifier");
    assertRefused(
        2,
        edit -> edit.add(List.of(), Field.optional(0, "x", Primitive.VARIANT)),
        "format-version");
  }
}
