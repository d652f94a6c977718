package dev.serac.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.schema.Json;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** A Puffin file of one snapshot's column statistics (spec, "Table Statistics"). */
public record StatisticsFile(
    long snapshotId, String path, long sizeInBytes, long footerSizeInBytes, List<Blob> blobs)
    implements Serializable {

  /** What one blob of the file describes. */
  public record Blob(
      String type,
      long snapshotId,
      long sequenceNumber,
      List<Integer> fieldIds,
      Map<String, String> properties)
      implements Serializable {
    private JsonNode toJson() {
      ObjectNode node =
          Json.object()
              .put("type", type)
              .put("snapshot-id", snapshotId)
              .put("sequence-number", sequenceNumber);
      node.set("fields", Json.of(fieldIds));
      return properties.isEmpty() ? node : node.set("properties", Json.of(properties));
    }

    private static Blob fromJson(JsonNode node) {
      return new Blob(
          Json.text(node, "type"),
          Json.longValue(node, "snapshot-id"),
          Json.longValue(node, "sequence-number"),
          Json.list(node, "fields", Json::asInt),
          Json.strings(node, "properties"));
    }
  }

  public ObjectNode toJson() {
    return Json.object()
        .put("snapshot-id", snapshotId)
        .put("statistics-path", path)
        .put("file-size-in-bytes", sizeInBytes)
        .put("file-footer-size-in-bytes", footerSizeInBytes)
        .set("blob-metadata", Json.array(blobs, Blob::toJson));
  }

  static StatisticsFile fromJson(JsonNode node) {
    return new StatisticsFile(
        Json.longValue(node, "snapshot-id"),
        Json.text(node, "statistics-path"),
        Json.longValue(node, "file-size-in-bytes"),
        Json.longValue(node, "file-footer-size-in-bytes"),
        Json.list(node, "blob-metadata", Blob::fromJson));
  }
}
