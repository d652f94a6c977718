package dev.serac.schema;

import java.util.List;

/** A sequence of values of one field, named {@code element}. */
public record ListType(Field element) implements Type {
  public static ListType of(int elementId, Type elementType, boolean elementRequired) {
    return new ListType(Field.of(elementId, "element", elementType, elementRequired));
  }

  @Override
  public Kind kind() {
    return Kind.LIST;
  }

  @Override
  public List<Field> children() {
    return List.of(element);
  }

  @Override
  public ListType withChildren(List<Field> children) {
    return new ListType(children.get(0));
  }

  @Override
  public String toString() {
    return "list<" + element.type() + ">";
  }
}
