package dev.serac.schema;

import dev.serac.error.SeracException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the spec allows in a table's schema, by format version. */
public final class SchemaRules {
  private static final Set<Type.Kind> WITHOUT_DEFAULTS =
      Set.of(Type.Kind.UNKNOWN, Type.Kind.VARIANT, Type.Kind.GEOMETRY, Type.Kind.GEOGRAPHY);

  private SchemaRules() {}

  /** Whether values stored as {@code from} can be read as {@code to}. */
  public static boolean widens(Type from, Type to, int formatVersion) {
    if (from instanceof DecimalType old && to instanceof DecimalType wider) {
      return old.scale() == wider.scale() && old.precision() <= wider.precision();
    }
    boolean inVersion3 =
        from == Primitive.UNKNOWN
            || (from == Primitive.DATE
                && (to == Primitive.TIMESTAMP || to == Primitive.TIMESTAMP_NS));
    return from.equals(to)
        || (from == Primitive.INT && to == Primitive.LONG)
        || (from == Primitive.FLOAT && to == Primitive.DOUBLE)
        || (inVersion3 && formatVersion >= 3);
  }

  /** Refuses a schema that a table of the given version cannot hold. */
  public static void check(Schema schema, int formatVersion) {
    if (schema.columns().isEmpty()) {
      throw SeracException.invalid("A table needs at least one column. Add one.");
    }
    Set<List<String>> names = new HashSet<>();
    for (FieldPath path : schema.paths()) {
      if (!names.add(path.names())) {
        throw SeracException.invalid("There is already a column %s. Choose another name.", path);
      }
      checkField(path, formatVersion);
    }
    schema.identifierFieldIds().forEach(id -> checkIdentifier(schema.require(id)));
  }

  private static void checkField(FieldPath path, int formatVersion) {
    Field field = path.field();
    Type type = field.type();
    if (field.name().isEmpty()) {
      throw SeracException.invalid("The column '%s' has an empty name. Give it one.", path);
    }
    if (formatVersion < 3 && type == Primitive.UNKNOWN) {
      throw SeracException.invalid(
          "Column %s has no type, as a bare NULL has none. Cast it to a type, or set the table property format-version to 3.",
          path);
    }
    boolean opaque = WITHOUT_DEFAULTS.contains(type.kind());
    if (formatVersion < 3 && (opaque || type.hasNanoseconds())) {
      throw needsVersion3("type " + type, path, formatVersion);
    }
    if (formatVersion < 3 && field.initialDefault() != null) {
      throw needsVersion3("a default value", path, formatVersion);
    }
    if (opaque && (field.initialDefault() != null || field.writeDefault() != null)) {
      throw SeracException.invalid("Column %s of type %s cannot have a default.", path, type);
    }
    if (type == Primitive.UNKNOWN && field.required()) {
      throw SeracException.invalid(
          "Column %s of type unknown is always null. Make it optional.", path);
    }
  }

  private static SeracException needsVersion3(String feature, FieldPath path, int formatVersion) {
    return SeracException.invalid(
        "Column %s cannot have %s in format version %d. Set the table property format-version to 3.",
        path, feature, formatVersion);
  }

  private static void checkIdentifier(FieldPath path) {
    Type type = path.field().type();
    if (!type.isOrdered() || type.isFloatingPoint() || path.isRepeated() || !path.isNeverNull()) {
      throw SeracException.invalid(
          "Column %s cannot be an identifier field. Use a required primitive, not a float or double, outside lists, maps and optional structs.",
          path);
    }
  }
}
