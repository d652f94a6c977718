package dev.serac.deletes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.schema.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a Puffin file's footer says of one blob.
 *
 * @param fields the ids of the fields that the blob was computed from
 * @param codec {@code lz4}, {@code zstd}, or null for none
 */
public record PuffinBlob(
    String type,
    List<Integer> fields,
    long snapshotId,
    long sequenceNumber,
    long offset,
    long length,
    @Nullable String codec,
    Map<String, String> properties) {

  JsonNode toJson() {
    ObjectNode node =
        Json.object()
            .put("type", type)
            .put("snapshot-id", snapshotId)
            .put("sequence-number", sequenceNumber)
            .put("offset", offset)
            .put("length", length);
    node.set("fields", Json.of(fields));
    node.set("properties", Json.of(new TreeMap<>(properties)));
    Json.putIfPresent(node, "compression-codec", codec);
    return node;
  }

  static PuffinBlob fromJson(JsonNode node) {
    return new PuffinBlob(
        Json.text(node, "type"),
        Json.list(node, "fields", Json::asInt),
        Json.longValue(node, "snapshot-id"),
        Json.longValue(node, "sequence-number"),
        Json.longValue(node, "offset"),
        Json.longValue(node, "length"),
        Json.optional(node, "compression-codec", Json::asText),
        Json.strings(node, "properties"));
  }
}
