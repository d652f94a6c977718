package dev.serac.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.schema.Json;
import java.io.Serializable;

/** A file with a row for each partition of one snapshot (spec, "Partition Statistics"). */
public record PartitionStatisticsFile(long snapshotId, String path, long sizeInBytes)
    implements Serializable {
  public ObjectNode toJson() {
    return Json.object()
        .put("snapshot-id", snapshotId)
        .put("statistics-path", path)
        .put("file-size-in-bytes", sizeInBytes);
  }

  static PartitionStatisticsFile fromJson(JsonNode node) {
    return new PartitionStatisticsFile(
        Json.longValue(node, "snapshot-id"),
        Json.text(node, "statistics-path"),
        Json.longValue(node, "file-size-in-bytes"));
  }
}
