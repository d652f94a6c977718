package dev.serac.avro;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.FixedType;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The Avro schema of an Iceberg type (spec, appendix A). */
public final class AvroSchemas {
  static final String FIELD_ID = "field-id";
  static final String ORIGINAL_NAME = "iceberg-field-name";
  static final String LOGICAL_TYPE = "logicalType";
  private static final int UUID_BYTES = 16;

  /** Room for the deepest Iceberg schema, with a union and an entry record at each level. */
  private static final int MAX_DEPTH = 3 * dev.serac.schema.Schema.MAX_DEPTH;

  private record Named(String recordName, StructType type) {}

  /**
   * Avro makes a JSON mapper for each property that is set, which outweighs writing a small file.
   */
  private static final LoadingCache<Named, Schema> BUILT =
      Caffeine.newBuilder()
          .maximumSize(64)
          .build(named -> record(named.recordName(), named.type().fields()));

  private AvroSchemas() {}

  static Schema of(StructType type, String recordName) {
    return BUILT.get(new Named(recordName, type));
  }

  /** Parses a file's schema, which is then safe to walk by recursion. */
  static Schema parse(String text) {
    // The library builds a tree first, with about one value for each comma and bracket.
    Limit.ITEMS.check(text.chars().filter(next -> next == ',' || next == '[').count());
    Schema schema = new Schema.Parser().setValidate(false).setValidateDefaults(false).parse(text);
    countTypes(schema, 0);
    return schema;
  }

  /** A named type counts wherever it is used, so a short text can stand for very many. */
  private static long countTypes(Schema schema, int depth) {
    if (depth > MAX_DEPTH) {
      throw SeracException.unsupported(
          "its Avro schema is recursive or nested more than %d levels deep. Flatten %s.",
          MAX_DEPTH, schema.getName());
    }
    List<Schema> parts =
        switch (schema.getType()) {
          case RECORD -> schema.getFields().stream().map(Schema.Field::schema).toList();
          case UNION -> schema.getTypes();
          case ARRAY -> List.of(schema.getElementType());
          case MAP -> List.of(schema.getValueType());
          default -> List.of();
        };
    long count = 1;
    for (Schema part : parts) {
      count += countTypes(part, depth + 1);
      Limit.ITEMS.check(count);
    }
    return count;
  }

  /** The id that a writer gave a field, if any. */
  public static @Nullable Integer idOf(Schema.Field field) {
    Object id = field.getObjectProp(FIELD_ID);
    return id == null ? null : Integer.valueOf(id.toString());
  }

  /** A field's name before it was made legal for Avro. */
  static String nameOf(Schema.Field field) {
    return Objects.requireNonNullElse(field.getProp(ORIGINAL_NAME), field.name());
  }

  static NameMapping names(Schema schema) {
    Schema type = withoutNull(schema);
    return switch (type.getType()) {
      case RECORD ->
          new NameMapping(
              type.getFields().stream()
                  .map(f -> new NameMapping.Entry(idOf(f), List.of(nameOf(f)), names(f.schema())))
                  .toList());
      case ARRAY ->
          "map".equals(type.getProp(LOGICAL_TYPE))
              ? names(type.getElementType())
              : only("element", names(type.getElementType()));
      case MAP -> only("value", names(type.getValueType()));
      default -> NameMapping.EMPTY;
    };
  }

  private static NameMapping only(String name, NameMapping children) {
    return new NameMapping(List.of(new NameMapping.Entry(null, List.of(name), children)));
  }

  /** The type of an optional value where it is present. */
  public static Schema withoutNull(Schema schema) {
    return schema.isUnion()
        ? schema.getTypes().stream().filter(branch -> !branch.isNullable()).findAny().orElse(schema)
        : schema;
  }

  /** Whether a field's values are preceded by a union's index. */
  static boolean isUnion(Field field) {
    return !field.required() && field.type() != Primitive.UNKNOWN;
  }

  private static Schema record(String name, List<Field> fields) {
    Set<String> taken = new HashSet<>();
    fields.forEach(field -> taken.add(field.name()));
    List<Schema.Field> converted = new ArrayList<>();
    for (Field field : fields) {
      String legalName = legalName(field.name(), taken);
      Object fallback = field.required() ? null : JsonProperties.NULL_VALUE;
      Schema.Field avro = new Schema.Field(legalName, of(field), field.doc(), fallback);
      if (!legalName.equals(field.name())) {
        avro.addProp(ORIGINAL_NAME, field.name());
      }
      avro.addProp(FIELD_ID, field.id());
      converted.add(avro);
    }
    return Schema.createRecord(name, null, null, false, converted);
  }

  /** Avro's names are ASCII identifiers, though only some of its libraries insist. */
  private static String legalName(String name, Set<String> taken) {
    StringBuilder legal = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char next = name.charAt(i);
      if (next > 'z' || !(next == '_' || Character.isLetterOrDigit(next))) {
        legal.append("_x").append(Integer.toHexString(next).toUpperCase(Locale.ROOT));
      } else {
        legal.append(i == 0 && Character.isDigit(next) ? "_" : "").append(next);
      }
    }
    if (name.isEmpty() || !name.contentEquals(legal)) {
      while (!taken.add(legal.toString())) {
        legal.append('_');
      }
    }
    return legal.toString();
  }

  private static Schema of(Field field) {
    Schema value = ofValue(field.type(), field.id());
    return isUnion(field) ? Schema.createUnion(Schema.create(Schema.Type.NULL), value) : value;
  }

  private static Schema ofValue(Type type, int fieldId) {
    return switch (type.kind()) {
      case UNKNOWN -> Schema.create(Schema.Type.NULL);
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE, STRING ->
          Schema.create(Schema.Type.valueOf(type.kind().name()));
      case BINARY, GEOMETRY, GEOGRAPHY -> Schema.create(Schema.Type.BYTES);
      case DATE -> logical("date", Schema.create(Schema.Type.INT));
      case TIME -> logical("time-micros", Schema.create(Schema.Type.LONG));
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> timestamp(type);
      case UUID -> logical("uuid", fixed("uuid_fixed", UUID_BYTES));
      case FIXED -> fixed("fixed_" + ((FixedType) type).length(), ((FixedType) type).length());
      case DECIMAL -> decimal((DecimalType) type);
      case VARIANT -> variant("r" + fieldId);
      case STRUCT -> record("r" + fieldId, type.children());
      case LIST -> list((ListType) type);
      case MAP -> map((MapType) type);
    };
  }

  private static Schema timestamp(Type type) {
    Schema schema = Schema.create(Schema.Type.LONG);
    logical(type.hasNanoseconds() ? "timestamp-nanos" : "timestamp-micros", schema)
        .addProp("adjust-to-utc", type.hasZone());
    return schema;
  }

  private static Schema decimal(DecimalType type) {
    String name = "decimal_" + type.precision() + "_" + type.scale();
    return LogicalTypes.decimal(type.precision(), type.scale())
        .addToSchema(fixed(name, type.byteWidth()));
  }

  private static Schema variant(String name) {
    Schema bytes = Schema.create(Schema.Type.BYTES);
    List<Schema.Field> parts =
        List.of(new Schema.Field("metadata", bytes), new Schema.Field("value", bytes));
    return logical("variant", Schema.createRecord(name, null, null, false, parts));
  }

  private static Schema list(ListType type) {
    Schema array = Schema.createArray(of(type.element()));
    array.addProp("element-id", type.element().id());
    return array;
  }

  private static Schema map(MapType type) {
    if (type.key().type() != Primitive.STRING) {
      String name = "k" + type.key().id() + "_v" + type.value().id();
      return logical("map", Schema.createArray(record(name, type.children())));
    }
    Schema map = Schema.createMap(of(type.value()));
    map.addProp("key-id", type.key().id());
    map.addProp("value-id", type.value().id());
    return map;
  }

  private static Schema fixed(String name, int size) {
    return Schema.createFixed(name, null, null, size);
  }

  private static Schema logical(String name, Schema schema) {
    schema.addProp(LOGICAL_TYPE, name);
    return schema;
  }
}
