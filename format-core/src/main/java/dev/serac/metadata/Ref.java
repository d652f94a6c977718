package dev.serac.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.error.SeracException;
import dev.serac.schema.Json;
import java.io.Serializable;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A branch or tag. Where a retention setting is null, the table's applies. */
public record Ref(
    long snapshotId,
    boolean isBranch,
    @Nullable Integer minSnapshotsToKeep,
    @Nullable Long maxSnapshotAgeMillis,
    @Nullable Long maxRefAgeMillis)
    implements Serializable {
  public static final String MAIN = "main";

  public Ref {
    if (!isBranch && (minSnapshotsToKeep != null || maxSnapshotAgeMillis != null)) {
      throw SeracException.invalid("A tag has no snapshot retention. Use a branch.");
    }
    if (Stream.<Number>of(minSnapshotsToKeep, maxSnapshotAgeMillis, maxRefAgeMillis)
        .filter(Objects::nonNull)
        .anyMatch(limit -> limit.longValue() <= 0)) {
      throw SeracException.invalid("A branch's or tag's retention must be greater than zero.");
    }
  }

  public static Ref branch(long snapshotId) {
    return new Ref(snapshotId, true, null, null, null);
  }

  public static Ref tag(long snapshotId) {
    return new Ref(snapshotId, false, null, null, null);
  }

  /** The same ref and retention at another snapshot. */
  public Ref movedTo(long newSnapshotId) {
    return new Ref(
        newSnapshotId, isBranch, minSnapshotsToKeep, maxSnapshotAgeMillis, maxRefAgeMillis);
  }

  public ObjectNode toJson() {
    ObjectNode node =
        Json.object().put("snapshot-id", snapshotId).put("type", isBranch ? "branch" : "tag");
    Json.putIfPresent(node, "min-snapshots-to-keep", minSnapshotsToKeep);
    Json.putIfPresent(node, "max-snapshot-age-ms", maxSnapshotAgeMillis);
    Json.putIfPresent(node, "max-ref-age-ms", maxRefAgeMillis);
    return node;
  }

  static Ref fromJson(JsonNode node) {
    return new Ref(
        Json.longValue(node, "snapshot-id"),
        Json.text(node, "type").equalsIgnoreCase("branch"),
        Json.optional(node, "min-snapshots-to-keep", Json::asInt),
        Json.optional(node, "max-snapshot-age-ms", Json::asLong),
        Json.optional(node, "max-ref-age-ms", Json::asLong));
  }
}
