package dev.serac.catalog.rest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.serac.schema.Json;
import java.io.IOException;
import java.time.Duration;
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

  /** Drops the parser's complaint, which would quote a body that may hold credentials. */
  static JsonNode parse(byte[] body) {
    try (JsonParser parser = Json.parser(body)) {
      JsonNode tree = parser.readValueAsTree();
      return tree == null ? Json.object() : tree;
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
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
