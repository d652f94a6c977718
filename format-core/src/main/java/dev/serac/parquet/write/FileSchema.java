package dev.serac.parquet.write;

import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;

import dev.serac.error.SeracException;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.SchemaElement;

/** A struct type as a Parquet schema (spec, "Appendix A: Parquet"). */
final class FileSchema {
  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<Leaf> leaves = new ArrayList<>();

  /** A place in the schema, and the highest levels of whatever lies directly under it. */
  private record Place(List<String> path, int definition, int repetition) {
    Place enter(SchemaElement element) {
      List<String> longer = new ArrayList<>(path);
      longer.add(element.getName());
      return new Place(
          longer,
          definition + (element.getRepetition_type() == REQUIRED ? 0 : 1),
          repetition + (element.getRepetition_type() == REPEATED ? 1 : 0));
    }
  }

  FileSchema(StructType type) {
    SchemaElement root = new SchemaElement("table");
    elements.add(root);
    addChildren(root, type, new Place(List.of(), 0, 0));
  }

  /** Whether a child has a column. One of unknown type has none, unless its parent needs it. */
  static boolean isStored(Type parent, Field child) {
    return child.type() != Primitive.UNKNOWN
        || parent.kind() != Type.Kind.STRUCT
        || parent.children().stream().allMatch(field -> field.type() == Primitive.UNKNOWN);
  }

  /** The tree in depth-first order, as the footer holds it. */
  List<SchemaElement> elements() {
    return elements;
  }

  List<Leaf> leaves() {
    return leaves;
  }

  private void addChildren(SchemaElement group, Type type, Place place) {
    List<Field> stored = type.children().stream().filter(child -> isStored(type, child)).toList();
    if (stored.isEmpty()) {
      throw SeracException.invalid(
          "Parquet cannot hold %s, which has no fields. Add a field to it.",
          place.path().isEmpty() ? "a table" : "the struct " + String.join(".", place.path()));
    }
    group.setNum_children(stored.size());
    stored.forEach(child -> addField(child, place));
  }

  private void addField(Field field, Place parent) {
    SchemaElement element =
        ParquetTypes.describe(field.type(), new SchemaElement(field.name()))
            .setField_id(field.id())
            .setRepetition_type(field.required() ? REQUIRED : OPTIONAL);
    Place place = add(element, parent);
    switch (field.type().kind()) {
      case STRUCT -> addChildren(element, field.type(), place);
      case LIST, MAP -> {
        element.setNum_children(1);
        String name = field.type().kind() == Type.Kind.LIST ? "list" : "key_value";
        SchemaElement entry = new SchemaElement(name).setRepetition_type(REPEATED);
        addChildren(entry, field.type(), add(entry, place));
      }
      case VARIANT -> {
        element.setNum_children(2);
        for (String name : List.of("metadata", "value")) {
          SchemaElement half =
              ParquetTypes.describe(Primitive.BINARY, new SchemaElement(name))
                  .setRepetition_type(REQUIRED);
          addLeaf(field, half, add(half, place));
        }
      }
      default -> addLeaf(field, element, place);
    }
  }

  private Place add(SchemaElement element, Place parent) {
    elements.add(element);
    return parent.enter(element);
  }

  private void addLeaf(Field field, SchemaElement element, Place place) {
    leaves.add(new Leaf(field, element, place.path(), place.definition(), place.repetition()));
  }
}
