package dev.serac.schema;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** JSON trees, read strictly by type. A key that holds null counts as absent. */
public final class Json {
  public static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  public static JsonNode parse(byte[] utf8) {
    try (JsonParser parser = parser(utf8)) {
      JsonNode tree =
          MAPPER.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(parser);
      return tree == null ? MissingNode.getInstance() : tree;
    } catch (IOException e) {
      throw SeracException.corrupt("not JSON: %s", e.getMessage()).causedBy(e);
    }
  }

  /** A parser that refuses a document whose tree would not fit the heap. */
  public static JsonParser parser(byte[] utf8) throws IOException {
    return new JsonParserDelegate(MAPPER.createParser(utf8)) {
      private long values;

      @Override
      public @Nullable JsonToken nextToken() throws IOException {
        JsonToken token = super.nextToken();
        if (token != null && (token.isScalarValue() || token.isStructStart())) {
          Limit.ITEMS.check(++values);
        }
        return token;
      }
    };
  }

  public static JsonNode parse(String text) {
    return parse(text.getBytes(StandardCharsets.UTF_8));
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static <T> ArrayNode array(Collection<T> items, Function<T, JsonNode> toJson) {
    return MAPPER.createArrayNode().addAll(items.stream().map(toJson).toList());
  }

  /** The tree of a string, a number, or a collection or map of them. */
  public static JsonNode of(Object value) {
    return MAPPER.valueToTree(value);
  }

  public static void putIfPresent(ObjectNode node, String key, @Nullable Object value) {
    if (value != null) {
      node.set(key, of(value));
    }
  }

  public static JsonNode get(JsonNode node, String key) {
    if (!node.hasNonNull(key)) {
      throw SeracException.corrupt("'%s' is missing", key);
    }
    return node.get(key);
  }

  public static String text(JsonNode node, String key) {
    return asText(get(node, key));
  }

  public static int intValue(JsonNode node, String key) {
    return asInt(get(node, key));
  }

  public static long longValue(JsonNode node, String key) {
    return asLong(get(node, key));
  }

  public static boolean flag(JsonNode node, String key) {
    return asFlag(get(node, key));
  }

  public static <T> @Nullable T optional(JsonNode node, String key, Function<JsonNode, T> read) {
    return node.hasNonNull(key) ? read.apply(node.get(key)) : null;
  }

  /** The items of an array; none if the key is absent. */
  public static <T> List<T> list(JsonNode node, String key, Function<JsonNode, T> read) {
    return node.hasNonNull(key) ? asList(node.get(key), read) : List.of();
  }

  /** The members of an object in their order, but for null ones; none if the key is absent. */
  public static <T> Map<String, T> map(JsonNode node, String key, Function<JsonNode, T> read) {
    Map<String, T> members = new LinkedHashMap<>();
    if (node.hasNonNull(key)) {
      JsonNode object = expect(node.get(key).isObject(), "an object", node.get(key));
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        if (!member.getValue().isNull()) {
          members.put(member.getKey(), read.apply(member.getValue()));
        }
      }
    }
    return Collections.unmodifiableMap(members);
  }

  /** A map of properties, in which some writers leave numbers and booleans unquoted. */
  public static Map<String, String> strings(JsonNode node, String key) {
    return map(node, key, value -> expect(value.isValueNode(), "a string", value).asText());
  }

  public static <T> List<T> asList(JsonNode array, Function<JsonNode, T> read) {
    List<T> items = new ArrayList<>();
    expect(array.isArray(), "an array", array).forEach(item -> items.add(read.apply(item)));
    return Collections.unmodifiableList(items);
  }

  public static String asText(JsonNode value) {
    return expect(value.isTextual(), "a string", value).textValue();
  }

  public static int asInt(JsonNode value) {
    return expect(value.isIntegralNumber() && value.canConvertToInt(), "an int", value).intValue();
  }

  public static long asLong(JsonNode value) {
    return expect(value.isIntegralNumber() && value.canConvertToLong(), "a long", value)
        .longValue();
  }

  static boolean asFlag(JsonNode value) {
    return expect(value.isBoolean(), "true or false", value).booleanValue();
  }

  private static JsonNode expect(boolean holds, String expected, JsonNode value) {
    if (!holds) {
      throw SeracException.corrupt("expected %s but found %.80s", expected, value);
    }
    return value;
  }
}
