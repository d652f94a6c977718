package dev.serac.schema;

import java.util.List;

/** Pairs of a required {@code key} and a {@code value}. */
public record MapType(Field key, Field value) implements Type {
  public static MapType of(
      int keyId, Type keyType, int valueId, Type valueType, boolean valueRequired) {
    return new MapType(
        Field.required(keyId, "key", keyType),
        Field.of(valueId, "value", valueType, valueRequired));
  }

  @Override
  public Kind kind() {
    return Kind.MAP;
  }

  @Override
  public List<Field> children() {
    return List.of(key, value);
  }

  @Override
  public MapType withChildren(List<Field> children) {
    return new MapType(children.get(0), children.get(1));
  }

  @Override
  public String toString() {
    return "map<" + key.type() + ", " + value.type() + ">";
  }
}
