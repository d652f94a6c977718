package dev.serac.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Hands out field ids that a table has never used. */
public final class FieldIds {
  private int last;

  public FieldIds(int lastUsed) {
    this.last = lastUsed;
  }

  /**
   * Numbers a schema's fields, each level before the one below. A field keeps the id that it has in
   * {@code previous} if both its name and its values carry over.
   */
  public Schema assign(Schema schema, StructType previous) {
    Schema numbered = Schema.of((StructType) assign(schema.struct(), previous));
    Set<Integer> identifiers =
        schema.identifierFieldIds().stream()
            .map(id -> translate(id, schema, numbered))
            .collect(Collectors.toSet());
    return new Schema(0, numbered.struct(), identifiers);
  }

  /** The id in {@code to} of the field that has the same name as one in {@code from}. */
  public static int translate(int fieldId, Schema from, Schema to) {
    return to.require(from.require(fieldId).names()).field().id();
  }

  Field assign(Field field) {
    return assign(StructType.of(field), StructType.of()).children().get(0);
  }

  private Type assign(Type type, Type previous) {
    List<Field> fields = type.children();
    List<Field> origins = fields.stream().map(field -> origin(field, previous)).toList();
    List<Field> numbered = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      Field origin = origins.get(i);
      numbered.add(field.withId(origin.id()).withType(assign(field.type(), origin.type())));
    }
    return type.withChildren(numbered);
  }

  /** Old specs and snapshots still type a field by its id, so an id never takes an alien type. */
  private Field origin(Field field, Type previous) {
    Type type = field.type();
    return previous.children().stream()
        .filter(old -> old.name().equals(field.name()))
        .filter(
            old ->
                type.isNested()
                    ? old.type().kind() == type.kind()
                    : SchemaRules.widens(old.type(), type, 1))
        .findFirst()
        .orElseGet(() -> Field.optional(++last, field.name(), Primitive.UNKNOWN));
  }
}
