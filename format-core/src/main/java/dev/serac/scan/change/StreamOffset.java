package dev.serac.scan.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.error.SeracException;
import dev.serac.schema.Json;

/**
 * How far a stream has read, in the form of Apache Iceberg's checkpoints.
 *
 * @param position the number of the snapshot's next file
 * @param scanAllFiles whether all the snapshot's files are read, or only those that it added
 * @param complete whether nothing of the snapshot is left, so that the stream can outlive it.
 *     Apache Iceberg ignores this field.
 */
public record StreamOffset(long snapshotId, long position, boolean scanAllFiles, boolean complete) {
  /** Where a stream stands before its first batch. */
  public static final StreamOffset START = new StreamOffset(-1, -1, false, false);

  private static final int VERSION = 1;

  public static StreamOffset parse(byte[] json) {
    JsonNode node = Json.parse(json);
    if (node.path("version").asInt() != VERSION) {
      throw SeracException.invalid(
          "The checkpoint holds the offset %s, which is not that of an Iceberg table. Give this query a checkpointLocation of its own.",
          node);
    }
    return new StreamOffset(
        Json.longValue(node, "snapshot_id"),
        Json.longValue(node, "position"),
        node.path("scan_all_files").asBoolean(),
        node.path("complete").asBoolean());
  }

  public String toJson() {
    ObjectNode node =
        Json.object()
            .put("version", VERSION)
            .put("snapshot_id", snapshotId)
            .put("position", position)
            .put("scan_all_files", scanAllFiles);
    return (complete ? node.put("complete", true) : node).toString();
  }
}
