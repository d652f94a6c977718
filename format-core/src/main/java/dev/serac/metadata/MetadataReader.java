package dev.serac.metadata;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata.MetadataLogEntry;
import dev.serac.metadata.TableMetadata.SnapshotLogEntry;
import dev.serac.partition.PartitionJson;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.SortOrder;
import dev.serac.schema.Json;
import dev.serac.schema.Schema;
import dev.serac.schema.SchemaJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads metadata files of format versions 1 to 3, in all their old forms. */
public final class MetadataReader {

  private static final byte[] OPENING = "{\"snapshots\":[".getBytes(StandardCharsets.UTF_8);

  private final List<Snapshot> snapshots = new ArrayList<>();
  private final ObjectNode root = Json.object();
  private final Draft draft = new Draft();

  private MetadataReader() {}

  /** Reads a file's bytes, which may be compressed with gzip. */
  public static TableMetadata read(String file, byte[] bytes) {
    return read(file, bytes, List.of());
  }

  /**
   * The same, without parsing again the snapshots of an earlier version that the file begins with.
   */
  public static TableMetadata read(String file, byte[] bytes, List<Snapshot> known) {
    try {
      return new MetadataReader().parse(inflate(bytes), known).storedAt(file);
    } catch (IOException | SeracException e) {
      throw SeracException.inFile(file, e);
    }
  }

  /** Reads metadata from a tree; a staged table is in no {@code file} yet. */
  public static TableMetadata read(@Nullable String file, JsonNode node) {
    try {
      TableMetadata table =
          new MetadataReader().parse(node.toString().getBytes(StandardCharsets.UTF_8), List.of());
      return file == null ? table : table.storedAt(file);
    } catch (IOException | SeracException e) {
      throw SeracException.inFile(Objects.requireNonNullElse(file, "of staged metadata"), e);
    }
  }

  static SeracException encrypted(String evidence) {
    return SeracException.unsupported(
        "Table encryption (%s) is not supported. Use an engine that has it for this table.",
        evidence);
  }

  private static byte[] inflate(byte[] bytes) throws IOException {
    if (bytes.length < 2
        || ((bytes[0] & 0xFF) | (bytes[1] & 0xFF) << 8) != GZIPInputStream.GZIP_MAGIC) {
      return bytes;
    }
    return Limit.JSON_BYTES.readAll(new GZIPInputStream(new ByteArrayInputStream(bytes), 1 << 16));
  }

  private TableMetadata parse(byte[] json, List<Snapshot> known) throws IOException {
    readMembers(json, known);
    readHeader();
    readLayout();
    readHistory();
    return new TableMetadata(draft, null);
  }

  private void readMembers(byte[] json, List<Snapshot> known) throws IOException {
    try (JsonParser parser = Json.parser(json)) {
      expect(parser.nextToken(), JsonToken.START_OBJECT);
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        if (parser.nextToken() == JsonToken.START_ARRAY && key.equals("snapshots")) {
          int start = (int) parser.currentLocation().getByteOffset();
          int end = takeKnown(json, start, known);
          if (end > start) {
            // A parser cannot jump, so another takes what is left.
            readMembers(
                ByteBuffer.allocate(OPENING.length + json.length - end)
                    .put(OPENING)
                    .put(json, end, json.length - end)
                    .array(),
                List.of());
            return;
          }
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            snapshots.add(snapshot(parser, json));
          }
        } else {
          root.set(key, parser.readValueAsTree());
          if (key.equals("format-version")) {
            checkVersion();
          }
        }
      }
    }
  }

  /**
   * Adds the snapshots that follow an offset byte for byte, each with its comma. Returns their end.
   */
  private int takeKnown(byte[] json, int start, List<Snapshot> known) {
    int next = start;
    for (Snapshot snapshot : known) {
      byte[] text = snapshot.json();
      int comma = next + text.length;
      if (next < 0
          || comma >= json.length
          || json[comma] != ','
          || !Arrays.equals(json, next, comma, text, 0, text.length)) {
        break;
      }
      snapshots.add(snapshot);
      next = comma + 1;
    }
    return next;
  }

  private static Snapshot snapshot(JsonParser parser, byte[] json) throws IOException {
    expect(parser.currentToken(), JsonToken.START_OBJECT);
    int start = (int) parser.currentTokenLocation().getByteOffset();
    ObjectNode fields = Json.object();
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      JsonToken value = parser.nextToken();
      if (key.equals("summary")) {
        parser.skipChildren();
      } else if (value == JsonToken.VALUE_NUMBER_INT) {
        fields.put(key, parser.getLongValue());
      } else if (value == JsonToken.VALUE_STRING) {
        fields.put(key, parser.getText());
      } else {
        fields.set(key, parser.readValueAsTree());
      }
    }
    int end = (int) parser.currentLocation().getByteOffset();
    if (start < 0) {
      throw SeracException.corrupt("it is not in UTF-8");
    }
    return new Snapshot(fields, Arrays.copyOfRange(json, start, end));
  }

  private static void expect(@Nullable JsonToken found, JsonToken expected) {
    if (found != expected) {
      throw SeracException.corrupt("expected %s but found %s", expected, found);
    }
  }

  private int checkVersion() {
    int version = Json.intValue(root, "format-version");
    if (version < 1 || version > TableMetadata.MAX_FORMAT_VERSION) {
      throw SeracException.unsupported(
          "Its format-version is %d, and only 1 to %d are supported. Use the engine that wrote it.",
          version, TableMetadata.MAX_FORMAT_VERSION);
    }
    return version;
  }

  private void readHeader() {
    draft.formatVersion = checkVersion();
    draft.uuid = isGiven("table-uuid") ? Json.text(root, "table-uuid") : "";
    draft.apply(new Change.SetLocation(Json.text(root, "location")));
    draft.lastUpdatedMillis = Json.longValue(root, "last-updated-ms");
    draft.properties.putAll(Json.strings(root, "properties"));
    if (draft.properties.containsKey("encryption.key-id")) {
      throw encrypted("encryption.key-id");
    }
    if (!root.path("encryption-keys").isEmpty()) {
      throw encrypted("encryption-keys");
    }
    draft.metadataLog =
        Json.list(
            root,
            "metadata-log",
            entry ->
                new MetadataLogEntry(
                    Json.longValue(entry, "timestamp-ms"), Json.text(entry, "metadata-file")));
  }

  /** Whether to read a key that only version 1 may leave out. */
  private boolean isGiven(String key) {
    return draft.formatVersion > 1 || root.hasNonNull(key);
  }

  private void readLayout() {
    if (isGiven("schemas")) {
      Json.list(root, "schemas", SchemaJson::schema)
          .forEach(schema -> draft.apply(new Change.AddSchema(schema)));
      draft.apply(new Change.SetCurrentSchema(Json.intValue(root, "current-schema-id")));
    } else {
      Schema schema = SchemaJson.schema(Json.get(root, "schema"));
      draft.apply(new Change.AddSchema(schema));
      draft.apply(new Change.SetCurrentSchema(schema.id()));
    }
    boolean listed = isGiven("partition-specs");
    List<PartitionSpec> specs =
        listed
            ? Json.list(root, "partition-specs", PartitionJson::spec)
            : List.of(PartitionJson.spec(0, Json.get(root, "partition-spec")));
    specs.forEach(spec -> draft.apply(new Change.AddSpec(spec)));
    draft.apply(new Change.SetDefaultSpec(listed ? Json.intValue(root, "default-spec-id") : 0));

    List<SortOrder> orders = Json.list(root, "sort-orders", PartitionJson::sortOrder);
    (orders.isEmpty() ? List.of(SortOrder.UNSORTED) : orders)
        .forEach(order -> draft.apply(new Change.AddSortOrder(order)));
    draft.apply(
        new Change.SetDefaultSortOrder(
            orders.isEmpty() ? 0 : Json.intValue(root, "default-sort-order-id")));

    draft.layout =
        draft.layout.withIdsUsed(
            Json.intValue(root, "last-column-id"),
            isGiven("last-partition-id") ? Json.intValue(root, "last-partition-id") : 0);
    draft.layout.checkCurrentExist();
  }

  private void readHistory() {
    History history = draft.history;
    history.lastSequenceNumber =
        isGiven("last-sequence-number") ? Json.longValue(root, "last-sequence-number") : 0;
    history.nextRowId = draft.formatVersion >= 3 ? Json.longValue(root, "next-row-id") : 0;
    for (Snapshot snapshot : snapshots) {
      history.snapshots.put(snapshot.id(), snapshot);
      if (snapshot.sequenceNumber() > history.lastSequenceNumber) {
        throw SeracException.corrupt("%s is ahead of last-sequence-number", snapshot);
      }
    }
    history.refs.putAll(Json.map(root, "refs", Ref::fromJson));
    Long current = Json.optional(root, "current-snapshot-id", Json::asLong);
    if (current != null && current != -1) {
      Ref main = history.refs.computeIfAbsent(Ref.MAIN, name -> Ref.branch(current));
      if (main.snapshotId() != current) {
        throw SeracException.corrupt("main is not at current-snapshot-id %d", current);
      }
    }
    history.refs.forEach(
        (name, ref) -> {
          if (!history.snapshots.containsKey(ref.snapshotId())) {
            throw SeracException.corrupt(
                "%s is at the missing snapshot %d", name, ref.snapshotId());
          }
        });
    history.log.addAll(
        Json.list(
            root,
            "snapshot-log",
            entry ->
                new SnapshotLogEntry(
                    Json.longValue(entry, "timestamp-ms"), Json.longValue(entry, "snapshot-id"))));
    Json.list(root, "statistics", StatisticsFile::fromJson)
        .forEach(file -> history.apply(new Change.SetStatistics(file)));
    Json.list(root, "partition-statistics", PartitionStatisticsFile::fromJson)
        .forEach(file -> history.apply(new Change.SetPartitionStatistics(file)));
  }
}
