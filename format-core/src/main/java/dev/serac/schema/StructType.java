package dev.serac.schema;

import java.util.List;
import java.util.stream.Collectors;

/** A tuple of named fields. */
public record StructType(List<Field> fields) implements Type {
  public StructType {
    fields = List.copyOf(fields);
  }

  public static StructType of(Field... fields) {
    return new StructType(List.of(fields));
  }

  /** The position of a direct child, or -1. */
  public int indexOf(int fieldId) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).id() == fieldId) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public Kind kind() {
    return Kind.STRUCT;
  }

  @Override
  public List<Field> children() {
    return fields;
  }

  @Override
  public StructType withChildren(List<Field> children) {
    return new StructType(children);
  }

  @Override
  public String toString() {
    return fields.stream()
        .map(field -> field.name() + ": " + field.type())
        .collect(Collectors.joining(", ", "struct<", ">"));
  }
}
