package dev.serac.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.error.SeracException;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Schemas, types and name mappings in JSON (spec, "Appendix C"). */
public final class SchemaJson {
  private static final Pattern DECIMAL =
      Pattern.compile("decimal\\s*\\(\\s*(\\d{1,9})\\s*,\\s*(-?\\d{1,9})\\s*\\)");
  private static final Pattern FIXED = Pattern.compile("fixed\\s*\\[\\s*(\\d{1,9})\\s*]");
  private static final Pattern SPATIAL =
      Pattern.compile("(geometry|geography)\\s*(?:\\((.*)\\))?", Pattern.CASE_INSENSITIVE);

  private SchemaJson() {}

  public static ObjectNode toJson(Schema schema) {
    ObjectNode node = Json.object().put("type", "struct").put("schema-id", schema.id());
    if (!schema.identifierFieldIds().isEmpty()) {
      node.set("identifier-field-ids", Json.of(schema.identifierFieldIds()));
    }
    return node.set("fields", Json.array(schema.columns(), SchemaJson::toJson));
  }

  public static JsonNode toJson(Type type) {
    if (type instanceof StructType struct) {
      return Json.object()
          .put("type", "struct")
          .set("fields", Json.array(struct.fields(), SchemaJson::toJson));
    }
    if (!type.isNested()) {
      return Json.of(type.toString());
    }
    ObjectNode node = Json.object().put("type", type instanceof ListType ? "list" : "map");
    if (type instanceof MapType map) {
      node.put("key-id", map.key().id()).set("key", toJson(map.key().type()));
      return putContent(node, "value", map.value());
    }
    return putContent(node, "element", ((ListType) type).element());
  }

  private static JsonNode putContent(ObjectNode node, String role, Field field) {
    node.put(role + "-id", field.id()).set(role, toJson(field.type()));
    return node.put(role + "-required", field.required());
  }

  private static JsonNode toJson(Field field) {
    ObjectNode node =
        Json.object()
            .put("id", field.id())
            .put("name", field.name())
            .put("required", field.required());
    node.set("type", toJson(field.type()));
    Json.putIfPresent(node, "doc", field.doc());
    ValueJson.INITIAL.writeDefault(field, node);
    ValueJson.WRITE.writeDefault(field, node);
    return node;
  }

  public static JsonNode toJson(NameMapping mapping) {
    return Json.array(
        mapping.entries(),
        entry -> {
          ObjectNode node = Json.object();
          Json.putIfPresent(node, "field-id", entry.fieldId());
          node.set("names", Json.of(entry.names()));
          return entry.children().entries().isEmpty()
              ? node
              : node.set("fields", toJson(entry.children()));
        });
  }

  public static Schema schema(JsonNode node) {
    return new Schema(
        Objects.requireNonNullElse(Json.optional(node, "schema-id", Json::asInt), 0),
        struct(node),
        Set.copyOf(Json.list(node, "identifier-field-ids", Json::asInt)));
  }

  public static NameMapping nameMapping(JsonNode array) {
    return new NameMapping(
        Json.asList(
            array,
            node ->
                new NameMapping.Entry(
                    Json.optional(node, "field-id", Json::asInt),
                    Json.list(node, "names", Json::asText),
                    node.hasNonNull("fields")
                        ? nameMapping(node.get("fields"))
                        : NameMapping.EMPTY)));
  }

  private static Type type(JsonNode node) {
    if (node.isTextual()) {
      return leafType(node.textValue().strip());
    }
    return switch (Json.text(node, "type")) {
      case "struct" -> struct(node);
      case "list" -> new ListType(content(node, "element"));
      case "map" ->
          new MapType(
              Field.required(Json.intValue(node, "key-id"), "key", type(Json.get(node, "key"))),
              content(node, "value"));
      default -> throw unknownType(Json.text(node, "type"));
    };
  }

  private static Field content(JsonNode node, String role) {
    return Field.of(
        Json.intValue(node, role + "-id"),
        role,
        type(Json.get(node, role)),
        Json.flag(node, role + "-required"));
  }

  private static StructType struct(JsonNode node) {
    return new StructType(Json.asList(Json.get(node, "fields"), SchemaJson::field));
  }

  private static Field field(JsonNode node) {
    Type type = type(Json.get(node, "type"));
    return new Field(
        Json.intValue(node, "id"),
        Json.text(node, "name"),
        type,
        Json.flag(node, "required"),
        Json.optional(node, "doc", Json::asText),
        ValueJson.INITIAL.readDefault(type, node),
        ValueJson.WRITE.readDefault(type, node));
  }

  private static Type leafType(String text) {
    String name = text.toLowerCase(Locale.ROOT);
    for (Primitive primitive : Primitive.values()) {
      if (primitive.name().equalsIgnoreCase(name)) {
        return primitive;
      }
    }
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      return new DecimalType(
          Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    Matcher fixed = FIXED.matcher(name);
    if (fixed.matches()) {
      return new FixedType(Integer.parseInt(fixed.group(1)));
    }
    Matcher spatial = SPATIAL.matcher(text);
    if (spatial.matches()) {
      return new SpatialType(
          Type.Kind.valueOf(spatial.group(1).toUpperCase(Locale.ROOT)),
          Objects.requireNonNullElse(spatial.group(2), "").strip());
    }
    throw unknownType(text);
  }

  private static SeracException unknownType(String name) {
    return SeracException.unsupported(
        "The type '%s' is not in Iceberg format versions 1 to 3. Use the engine that wrote it.",
        name);
  }
}
