package dev.serac.catalog.rest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.catalog.MetadataFiles;
import dev.serac.error.SeracException;
import dev.serac.metadata.MetadataReader;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A server's answer.
 *
 * @param json the body, or a missing node if that is not JSON
 * @param retryAfter how long the server asked us to wait, or zero
 */
record Reply(int status, JsonNode json, Duration retryAfter) {
  static final int UNAUTHORIZED = 401;
  static final int FORBIDDEN = 403;
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;
  static final int TOKEN_EXPIRED = 419;
  static final int TOO_MANY_REQUESTS = 429;

  private static final String METADATA = "metadata";

  /** Drops the parser's complaint, which would quote a body that may hold credentials. */
  static JsonNode parse(byte[] body) {
    try (JsonParser parser = Json.parser(body)) {
      JsonToken first = parser.nextToken();
      return first == null || first == JsonToken.START_OBJECT
          ? members(parser, body)
          : MissingNode.getInstance();
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }

  /** A table's metadata stays as its bytes, since most of it need not be parsed. */
  private static JsonNode members(JsonParser parser, byte[] body) throws IOException {
    ObjectNode members = Json.object();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      if (parser.nextToken() == JsonToken.START_OBJECT && key.equals(METADATA)) {
        int start = (int) parser.currentTokenLocation().getByteOffset();
        members.put(
            key,
            Arrays.copyOfRange(
                body, start, (int) parser.skipChildren().currentLocation().getByteOffset()));
      } else {
        members.set(key, parser.readValueAsTree());
      }
    }
    return members;
  }

  /** The metadata in a reply about a table. A staged table is in no file yet. */
  static TableMetadata metadata(JsonNode reply) {
    if (!(reply.get(METADATA) instanceof BinaryNode json)) {
      throw SeracException.corrupt("The catalog's reply holds no table metadata. Check its uri.");
    }
    String file = Json.optional(reply, "metadata-location", Json::asText);
    return file == null
        ? MetadataReader.read(null, Json.parse(json.binaryValue()))
        : MetadataFiles.parse(file, json.binaryValue());
  }

  /** An object's plain values. Other servers send numbers, flags and nulls among the strings. */
  static Map<String, String> strings(JsonNode object) {
    return object.properties().stream()
        .filter(entry -> entry.getValue().isValueNode() && !entry.getValue().isNull())
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
  }

  boolean succeeded() {
    return status / 100 == 2;
  }

  /** Whether the server or a proxy failed, so that the request may or may not have been applied. */
  boolean inconclusive() {
    return status >= 500 || status == 408;
  }

  boolean worthRepeating() {
    return status == TOO_MANY_REQUESTS || status == 408 || (status >= 502 && status <= 504);
  }

  /** The status and the server's reason, from the catalog's or OAuth's form of an error. */
  String problem() {
    JsonNode error = json.path("error");
    String reason =
        error.isObject()
            ? error.path("type").asText() + ": " + error.path("message").asText()
            : error.asText()
                + " "
                + json.path("error_description").asText(json.path("message").asText());
    return ("HTTP " + status + " " + reason.strip()).strip();
  }

  @Override
  public String toString() {
    return "HTTP " + status;
  }
}
