package dev.serac.parquet.read;

import dev.serac.format.ReadRequest;
import dev.serac.parquet.read.FileField.Shape;
import dev.serac.schema.Field;
import dev.serac.schema.NameMapping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of a file's fields has each id (spec, "Column Projection"). */
final class FieldIds {
  private final Map<Integer, FileField> fields = new HashMap<>();
  private final Set<Integer> constants;

  /**
   * Finds fields by their own ids, and those without one by a mapping.
   *
   * @param constants the ids whose values come from the partition, which outranks the mapping
   */
  FieldIds(FileField root, NameMapping mapping, Set<Integer> constants) {
    this.constants = constants;
    addChildren(root, mapping);
  }

  static FieldIds of(FileField root, ReadRequest request) {
    NameMapping mapping = request.nameMapping();
    boolean anonymous = mapping.entries().isEmpty() && !root.hasIds();
    return new FieldIds(
        root, anonymous ? byPosition(root, request) : mapping, request.constants().keySet());
  }

  /** Columns count from 1, as in Apache Iceberg, and the fields within them go by name. */
  private static NameMapping byPosition(FileField root, ReadRequest request) {
    List<NameMapping.Entry> entries = new ArrayList<>();
    List<Field> projected = request.projection().fields();
    for (FileField column : root.children()) {
      int id = entries.size() + 1;
      int index = request.projection().indexOf(id);
      NameMapping children =
          index < 0 ? NameMapping.EMPTY : NameMapping.of(projected.get(index).type());
      entries.add(new NameMapping.Entry(id, List.of(column.name()), children));
    }
    return new NameMapping(entries);
  }

  @Nullable FileField find(int id) {
    return fields.get(id);
  }

  /** Gives an id that no table uses to a field that no table names, such as part of a variant. */
  int assign(FileField field) {
    int id = Integer.MIN_VALUE + fields.size();
    fields.put(id, field);
    return id;
  }

  private void addChildren(FileField parent, NameMapping mapping) {
    List<FileField> parts = parent.parts();
    for (int i = 0; i < parts.size(); i++) {
      FileField part = parts.get(i);
      String name = nameOf(parent, i);
      if (parent.shape() == Shape.STRUCT) {
        add(part, mapping.idOf(name));
      }
      addChildren(part, mapping.under(name));
    }
  }

  /** Writers name elements, keys and values as they like, but mappings do not. */
  static String nameOf(FileField parent, int part) {
    return switch (parent.shape()) {
      case LIST -> "element";
      case MAP -> part == 0 ? "key" : "value";
      default -> parent.children().get(part).name();
    };
  }

  private void add(FileField field, @Nullable Integer mappedId) {
    Integer ownId = field.id();
    if (ownId != null) {
      fields.put(ownId, field);
    } else if (mappedId != null && !constants.contains(mappedId)) {
      fields.putIfAbsent(mappedId, field);
    }
  }
}
