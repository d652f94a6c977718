package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import dev.serac.parquet.read.FileField.Levels;
import dev.serac.parquet.read.FileField.Shape;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** Makes a tree of the footer's schema, by Parquet's backward-compatibility rules for lists. */
final class FileSchema {
  /** A list or map takes two of Parquet's levels. */
  private static final int MAX_DEPTH = 2 * Schema.MAX_DEPTH;

  private final Iterator<SchemaElement> elements;
  private int leafCount;

  private record Node(SchemaElement element, List<Node> children, int leafIndex) {
    boolean is(FieldRepetitionType repetition) {
      return element.repetition_type == repetition;
    }

    boolean wrapsRepeated() {
      return children.size() == 1 && children.get(0).is(FieldRepetitionType.REPEATED);
    }
  }

  private FileSchema(List<SchemaElement> elements) {
    this.elements = elements.iterator();
  }

  static FileField parse(List<SchemaElement> elements) {
    return struct(new FileSchema(elements).nextNode(0), false, Levels.ROOT);
  }

  private Node nextNode(int depth) {
    if (depth > MAX_DEPTH) {
      throw SeracException.unsupported(
          "its columns are nested more than %d levels deep. Flatten them.", Schema.MAX_DEPTH);
    }
    SchemaElement element = elements.next();
    List<Node> children = new ArrayList<>();
    for (int i = 0; i < element.num_children; i++) {
      children.add(nextNode(depth + 1));
    }
    boolean leaf = depth > 0 && children.isEmpty() && element.isSetType();
    return new Node(element, children, leaf ? leafCount++ : -1);
  }

  private static FileField field(Node node, Levels parent) {
    if (node.is(FieldRepetitionType.REPEATED)) {
      // A bare repeated field is a required list of required elements.
      return group(Shape.LIST, node, false, parent, value(node, false, parent.ofElements()));
    }
    boolean optional = node.is(FieldRepetitionType.OPTIONAL);
    return value(node, optional, optional ? parent.ofOptional() : parent);
  }

  private static FileField value(Node node, boolean optional, Levels levels) {
    if (node.leafIndex >= 0) {
      return new FileField(
          Shape.PRIMITIVE, node.element, optional, levels, List.of(), node.leafIndex);
    }
    boolean map = isMap(node.element);
    if (!node.wrapsRepeated() || !(map || isList(node.element))) {
      return struct(node, optional, levels);
    }
    Node repeated = node.children.get(0);
    Levels inner = levels.ofElements();
    if (map && repeated.children.size() == 2) {
      return group(Shape.MAP, node, optional, levels, struct(repeated, false, inner));
    }
    FileField element =
        isElement(repeated, node)
            ? value(repeated, false, inner)
            : field(repeated.children.get(0), inner);
    return group(Shape.LIST, node, optional, levels, element);
  }

  /** Whether a list has two levels, so that its repeated field is the element itself. */
  private static boolean isElement(Node repeated, Node list) {
    return repeated.children.size() != 1
        || repeated.wrapsRepeated()
        || repeated.element.name.equals("array")
        || repeated.element.name.equals(list.element.name + "_tuple");
  }

  private static boolean isList(SchemaElement element) {
    return element.converted_type == ConvertedType.LIST
        || (element.isSetLogicalType() && element.logicalType.isSetLIST());
  }

  private static boolean isMap(SchemaElement element) {
    return element.converted_type == ConvertedType.MAP
        || element.converted_type == ConvertedType.MAP_KEY_VALUE
        || (element.isSetLogicalType() && element.logicalType.isSetMAP());
  }

  private static FileField struct(Node node, boolean optional, Levels levels) {
    List<FileField> fields = node.children.stream().map(child -> field(child, levels)).toList();
    return new FileField(Shape.STRUCT, node.element, optional, levels, fields, -1);
  }

  private static FileField group(
      Shape shape, Node node, boolean optional, Levels levels, FileField content) {
    return new FileField(shape, node.element, optional, levels, List.of(content), -1);
  }
}
