package dev.serac.data.read;

import dev.serac.schema.Field;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.List;

/** Adds the fields that a read needs for itself to a projection, and takes them out of its rows. */
public final class Projections {
  private Projections() {}

  /** Appends, at each level of structs, the fields of {@code extra} that a type lacks. */
  public static StructType widen(StructType type, StructType extra) {
    List<Field> fields = new ArrayList<>(type.fields());
    for (Field field : extra.fields()) {
      int index = type.indexOf(field.id());
      if (index < 0) {
        fields.add(field);
      } else if (fields.get(index).type() instanceof StructType struct) {
        fields.set(index, fields.get(index).withType(widen(struct, (StructType) field.type())));
      }
    }
    return new StructType(fields);
  }

  /** A column of a type, out of one of the widened type. The two share their values. */
  public static Column narrow(Column column, Type type) {
    if (!(type instanceof StructType) || !(column instanceof StructColumn wide)) {
      return column;
    }
    List<Column> children = new ArrayList<>();
    for (Field field : type.children()) {
      children.add(narrow(wide.child(children.size()), field.type()));
    }
    if (children.equals(wide.children())) {
      return wide;
    }
    StructColumn struct = new StructColumn(children);
    struct.resize(wide.size());
    if (wide.mayHaveNulls()) {
      System.arraycopy(wide.nulls(), 0, struct.nulls(), 0, wide.size());
    }
    return struct;
  }
}
