package dev.serac.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.error.SeracException;
import dev.serac.schema.Json;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The table's files after one commit.
 *
 * <p>A snapshot keeps the JSON that it came in, so that later commits copy history instead of
 * printing it, other engines' fields included. Its summary is parsed only when asked for.
 */
public final class Snapshot implements Serializable {
  public static final String APPEND = "append";
  public static final String REPLACE = "replace";
  public static final String OVERWRITE = "overwrite";
  public static final String DELETE = "delete";

  private static final String OPERATION = "operation";

  private final long id;
  private final @Nullable Long parentId;
  private final long sequenceNumber;
  private final long timestampMillis;
  private final @Nullable String manifestList;
  private final List<String> inlineManifests;
  private final @Nullable Integer schemaId;
  private final @Nullable Long firstRowId;
  private final @Nullable Long addedRows;
  private final byte[] json;
  private transient volatile @Nullable JsonNode tree;

  /** Takes the fields of {@code json} other than its summary. */
  Snapshot(JsonNode fields, byte[] json) {
    if (fields.hasNonNull("key-id")) {
      throw MetadataReader.encrypted("key-id");
    }
    this.id = Json.longValue(fields, "snapshot-id");
    Long parent = Json.optional(fields, "parent-snapshot-id", Json::asLong);
    this.parentId = parent == null || parent == -1 ? null : parent;
    this.sequenceNumber =
        Objects.requireNonNullElse(Json.optional(fields, "sequence-number", Json::asLong), 0L);
    this.timestampMillis = Json.longValue(fields, "timestamp-ms");
    this.manifestList = Json.optional(fields, "manifest-list", Json::asText);
    this.inlineManifests = Json.list(fields, "manifests", Json::asText);
    this.schemaId = Json.optional(fields, "schema-id", Json::asInt);
    this.firstRowId = Json.optional(fields, "first-row-id", Json::asLong);
    this.addedRows = Json.optional(fields, "added-rows", Json::asLong);
    this.json = json;
    if (manifestList == null && !fields.hasNonNull("manifests")) {
      throw SeracException.corrupt("snapshot %d has no manifest list", id);
    }
  }

  public static Snapshot fromJson(JsonNode node) {
    return new Snapshot(node, node.toString().getBytes(StandardCharsets.UTF_8));
  }

  /**
   * The snapshot that follows a table's latest commit.
   *
   * @param addedRows how many row ids its manifest list assigns, in format version 3
   */
  public static Snapshot next(
      TableMetadata table,
      long id,
      @Nullable Long parentId,
      long nowMillis,
      String operation,
      Map<String, String> summary,
      String manifestList,
      long addedRows) {
    ObjectNode node = Json.object();
    if (table.formatVersion() > 1) {
      node.put("sequence-number", table.nextSequenceNumber());
    }
    node.put("snapshot-id", id);
    Json.putIfPresent(node, "parent-snapshot-id", parentId);
    node.put("timestamp-ms", Math.max(nowMillis, table.lastUpdatedMillis()));
    ObjectNode members = node.putObject("summary").put(OPERATION, operation);
    summary.forEach(members::put);
    members.put(OPERATION, operation);
    node.put("manifest-list", manifestList).put("schema-id", table.schema().id());
    if (table.formatVersion() >= 3) {
      node.put("first-row-id", table.nextRowId()).put("added-rows", addedRows);
    }
    return fromJson(node);
  }

  public long id() {
    return id;
  }

  public @Nullable Long parentId() {
    return parentId;
  }

  /** Zero for a snapshot written in format version 1. */
  public long sequenceNumber() {
    return sequenceNumber;
  }

  public long timestampMillis() {
    return timestampMillis;
  }

  /** Null where an early version 1 writer listed {@link #inlineManifests} instead. */
  public @Nullable String manifestList() {
    return manifestList;
  }

  public List<String> inlineManifests() {
    return inlineManifests;
  }

  public @Nullable Integer schemaId() {
    return schemaId;
  }

  public @Nullable Long firstRowId() {
    return firstRowId;
  }

  public @Nullable Long addedRows() {
    return addedRows;
  }

  /** One of this class's constants. A snapshot that does not say may have done anything. */
  public String operation() {
    return tree().path("summary").path(OPERATION).asText(OVERWRITE);
  }

  /** The summary without its operation. */
  public Map<String, String> summary() {
    ObjectNode summary = Json.object();
    if (tree().get("summary") instanceof ObjectNode members) {
      summary.setAll(members);
    }
    summary.remove(OPERATION);
    return Json.strings(Json.object().set("summary", summary), "summary");
  }

  public JsonNode toJson() {
    return Json.parse(json);
  }

  byte[] json() {
    return json;
  }

  private JsonNode tree() {
    JsonNode parsed = tree;
    if (parsed == null) {
      parsed = toJson();
      tree = parsed;
    }
    return parsed;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Snapshot that
        && id == that.id
        && Objects.equals(manifestList, that.manifestList);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(id);
  }

  @Override
  public String toString() {
    return "snapshot " + id;
  }
}
