package dev.serac.parquet.read;

import dev.serac.schema.Primitive;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A field as a file stores it, whichever layout of lists and maps its writer used.
 *
 * @param children a struct's fields, a list's element, or a map's struct of key and value
 * @param leafIndex a primitive's place among the column chunks of a row group
 */
record FileField(
    Shape shape,
    SchemaElement element,
    boolean optional,
    Levels levels,
    List<FileField> children,
    int leafIndex) {

  enum Shape {
    PRIMITIVE,
    STRUCT,
    LIST,
    MAP
  }

  /**
   * How a field shows in the definition and repetition levels of the leaves under it.
   *
   * @param present the definition level from which the field is not null
   * @param reached the definition level from which it has a row, since no list above is empty
   * @param repetition the number of lists above; an entry at a higher level continues its row
   */
  record Levels(int present, int reached, int repetition) {
    static final Levels ROOT = new Levels(0, 0, 0);

    Levels ofOptional() {
      return new Levels(present + 1, reached, repetition);
    }

    Levels ofElements() {
      return new Levels(present + 1, present + 1, repetition + 1);
    }

    boolean isRepeated() {
      return repetition > 0;
    }
  }

  String name() {
    return element.name;
  }

  @Nullable Integer id() {
    return element.isSetField_id() ? element.field_id : null;
  }

  boolean hasIds() {
    return children.stream().anyMatch(child -> child.id() != null || child.hasIds());
  }

  @Nullable FileField child(String name) {
    return children.stream().filter(child -> child.name().equals(name)).findFirst().orElse(null);
  }

  /** Whether the field has Parquet's null type. */
  boolean isAlwaysNull() {
    return shape == Shape.PRIMITIVE && StoredType.of(element).natural() == Primitive.UNKNOWN;
  }

  /** The variant annotation is newer than the Thrift classes, which see it as an empty union. */
  boolean isVariant() {
    return element.isSetLogicalType()
        && !element.logicalType.isSet()
        && child(ShreddedVariant.METADATA) != null;
  }

  /** The fields that stand for an Iceberg type's children. */
  List<FileField> parts() {
    return shape == Shape.MAP ? children.get(0).children : children;
  }

  List<FileField> leaves() {
    List<FileField> leaves = new ArrayList<>();
    addLeaves(leaves);
    return leaves;
  }

  private void addLeaves(List<FileField> leaves) {
    if (shape == Shape.PRIMITIVE) {
      leaves.add(this);
    }
    children.forEach(child -> child.addLeaves(leaves));
  }
}
