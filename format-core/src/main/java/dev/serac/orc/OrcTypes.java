package dev.serac.orc;

import dev.serac.error.SeracException;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.FixedType;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Iceberg's types and field ids in ORC (spec, appendix A). */
final class OrcTypes {
  private static final String ID = "iceberg.id";
  private static final String BINARY_TYPE = "iceberg.binary-type";

  private OrcTypes() {}

  static TypeDescription of(StructType type) {
    TypeDescription struct = TypeDescription.createStruct();
    type.fields().stream()
        .filter(OrcTypes::isStored)
        .forEach(field -> struct.addField(field.name(), of(field)));
    return struct;
  }

  /** Whether a struct's field has a column. */
  static boolean isStored(Field field) {
    return field.type() != Primitive.UNKNOWN;
  }

  private static TypeDescription of(Field field) {
    return ofValues(field)
        .setAttribute(ID, Integer.toString(field.id()))
        .setAttribute("iceberg.required", Boolean.toString(field.required()));
  }

  private static TypeDescription ofValues(Field field) {
    Type type = field.type();
    List<Field> children = type.children();
    return switch (type.kind()) {
      case BOOLEAN -> TypeDescription.createBoolean();
      case INT -> TypeDescription.createInt();
      case LONG, TIME ->
          TypeDescription.createLong().setAttribute("iceberg.long-type", type.kind().name());
      case FLOAT -> TypeDescription.createFloat();
      case DOUBLE -> TypeDescription.createDouble();
      case DECIMAL ->
          TypeDescription.createDecimal()
              .withScale(((DecimalType) type).scale())
              .withPrecision(((DecimalType) type).precision());
      case DATE -> TypeDescription.createDate();
      case TIMESTAMP, TIMESTAMP_NS -> withUnit(TypeDescription.createTimestamp(), type);
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> withUnit(TypeDescription.createTimestampInstant(), type);
      case STRING -> TypeDescription.createString();
      case UUID, BINARY, GEOMETRY, GEOGRAPHY -> binary(type);
      case FIXED ->
          binary(type)
              .setAttribute("iceberg.length", Integer.toString(((FixedType) type).length()));
      case VARIANT ->
          TypeDescription.createStruct()
              .addField("metadata", TypeDescription.createBinary())
              .addField("value", TypeDescription.createBinary())
              .setAttribute("iceberg.struct-type", "VARIANT");
      case STRUCT -> of((StructType) type);
      case LIST -> TypeDescription.createList(of(children.get(0)));
      case MAP -> TypeDescription.createMap(of(children.get(0)), of(children.get(1)));
      case UNKNOWN ->
          throw SeracException.unsupported(
              "ORC cannot hold a list or map whose %s is of type unknown. Give it a type, or write Parquet.",
              field.name());
    };
  }

  private static TypeDescription withUnit(TypeDescription timestamp, Type type) {
    return timestamp.setAttribute(
        "iceberg.timestamp-unit", type.hasNanoseconds() ? "NANOS" : "MICROS");
  }

  private static TypeDescription binary(Type type) {
    return TypeDescription.createBinary().setAttribute(BINARY_TYPE, type.kind().name());
  }

  static boolean holdsBytes(TypeDescription.Category category) {
    return switch (category) {
      case STRING, CHAR, VARCHAR, BINARY -> true;
      default -> false;
    };
  }

  /** Whether an Iceberg writer made a file. */
  static boolean hasIds(TypeDescription root) {
    return root.getChildren().stream().anyMatch(column -> column.getAttributeValue(ID) != null);
  }

  /** The columns of a file at any depth, by their field ids or else by a name mapping. */
  static Map<Integer, TypeDescription> columnsById(TypeDescription root, NameMapping mapping) {
    Map<Integer, TypeDescription> columns = new HashMap<>();
    index(root, mapping, columns);
    return columns;
  }

  private static void index(
      TypeDescription parent, NameMapping mapping, Map<Integer, TypeDescription> columns) {
    List<String> names = childNames(parent);
    for (int i = 0; i < names.size(); i++) {
      TypeDescription column = parent.getChildren().get(i);
      Integer stated = statedId(column);
      Integer id = stated == null ? mapping.idOf(names.get(i)) : stated;
      if (id != null && columns.put(id, column) != null) {
        throw SeracException.corrupt("two columns have field id %d", id);
      }
      index(column, mapping.under(names.get(i)), columns);
    }
  }

  static NameMapping names(TypeDescription parent) {
    List<NameMapping.Entry> entries = new ArrayList<>();
    for (String name : childNames(parent)) {
      TypeDescription column = parent.getChildren().get(entries.size());
      entries.add(new NameMapping.Entry(statedId(column), List.of(name), names(column)));
    }
    return new NameMapping(entries);
  }

  private static @Nullable Integer statedId(TypeDescription column) {
    String stated = column.getAttributeValue(ID);
    return stated == null ? null : Integer.valueOf(stated);
  }

  private static List<String> childNames(TypeDescription parent) {
    return switch (parent.getCategory()) {
      case STRUCT -> parent.getFieldNames();
      case LIST -> List.of("element");
      case MAP -> List.of("key", "value");
      default -> List.of();
    };
  }
}
