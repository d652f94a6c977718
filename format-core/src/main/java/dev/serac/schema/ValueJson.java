package dev.serac.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.error.SeracException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Default values in JSON (spec, "JSON single-value serialization"). A struct leaves out the fields
 * that have their own default.
 */
enum ValueJson {
  INITIAL("initial-default", Field::initialDefault),
  WRITE("write-default", Field::writeDefault);

  private final String key;

  @SuppressWarnings("ImmutableEnumChecker") // An accessor has no state.
  private final Function<Field, @Nullable Object> defaultOf;

  ValueJson(String key, Function<Field, @Nullable Object> defaultOf) {
    this.key = key;
    this.defaultOf = defaultOf;
  }

  void writeDefault(Field field, ObjectNode node) {
    Object value = defaultOf.apply(field);
    if (value != null) {
      node.set(key, write(field.type(), value));
    }
  }

  @Nullable Object readDefault(Type type, JsonNode field) {
    return read(type, field.path(key));
  }

  /** A field's default in the type that the field evolves to. */
  @Nullable Object evolve(Field field, Type to) {
    Object value = defaultOf.apply(field);
    if (value == null) {
      return null;
    }
    return to.isNested()
        ? read(to, write(field.type(), value))
        : Values.promote(field.type(), to, value);
  }

  private JsonNode write(Type type, @Nullable Object value) {
    if (value == null) {
      return NullNode.getInstance();
    }
    List<Field> children = type.children();
    return switch (type.kind()) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE -> Json.of(value);
      case LIST -> writeAll(children.get(0), (List<?>) value);
      case MAP ->
          Json.object()
              .<ObjectNode>set("keys", writeAll(children.get(0), ((Map<?, ?>) value).keySet()))
              .set("values", writeAll(children.get(1), ((Map<?, ?>) value).values()));
      case STRUCT -> writeStruct(children, (List<?>) value);
      default -> Json.of(Values.toText(type, value));
    };
  }

  private JsonNode writeAll(Field field, Collection<?> values) {
    return Json.array(values, value -> write(field.type(), value));
  }

  private JsonNode writeStruct(List<Field> fields, List<?> values) {
    ObjectNode node = Json.object();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      if (!Objects.equals(values.get(i), defaultOf.apply(field))) {
        node.set(String.valueOf(field.id()), write(field.type(), values.get(i)));
      }
    }
    return node;
  }

  private @Nullable Object read(Type type, JsonNode node) {
    if (node.isNull() || node.isMissingNode()) {
      return null;
    }
    List<Field> children = type.children();
    try {
      return switch (type.kind()) {
        case LIST -> readAll(children.get(0), node);
        case MAP -> readMap(children, node);
        case STRUCT -> readStruct(children, node);
        default -> Values.of(type, readPrimitive(type, node));
      };
    } catch (DateTimeException | IllegalArgumentException e) {
      throw SeracException.corrupt("%s is not a value of type %s", node, type).causedBy(e);
    }
  }

  private List<@Nullable Object> readAll(Field field, JsonNode array) {
    List<@Nullable Object> values = new ArrayList<>();
    Json.asList(array, item -> item).forEach(item -> values.add(read(field.type(), item)));
    return Collections.unmodifiableList(values);
  }

  private Object readMap(List<Field> halves, JsonNode node) {
    List<@Nullable Object> keys = readAll(halves.get(0), Json.get(node, "keys"));
    List<@Nullable Object> values = readAll(halves.get(1), Json.get(node, "values"));
    if (keys.size() != values.size()) {
      throw SeracException.corrupt("the map %s has unpaired keys or values", node);
    }
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      map.put(keys.get(i), values.get(i));
    }
    return Collections.unmodifiableMap(map);
  }

  private Object readStruct(List<Field> fields, JsonNode node) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Field field : fields) {
      JsonNode member = node.get(String.valueOf(field.id()));
      values.add(member == null ? defaultOf.apply(field) : read(field.type(), member));
    }
    return Collections.unmodifiableList(values);
  }

  private static Object readPrimitive(Type type, JsonNode node) {
    String text = node.asText();
    return switch (type.kind()) {
      case BOOLEAN -> Json.asFlag(node);
      case INT, LONG -> Json.asLong(node);
      case FLOAT -> Float.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case DECIMAL -> new BigDecimal(text);
      case DATE -> LocalDate.parse(text);
      case TIME -> LocalTime.parse(text);
      case TIMESTAMP, TIMESTAMP_NS -> LocalDateTime.parse(text);
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> OffsetDateTime.parse(text).toInstant();
      case FIXED, BINARY -> HexFormat.of().parseHex(text);
      case STRING, UUID -> Json.asText(node);
      default -> throw SeracException.corrupt("type %s cannot have a default", type);
    };
  }
}
