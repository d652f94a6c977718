package dev.serac.metadata;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.metadata.TableMetadata.MetadataLogEntry;
import dev.serac.metadata.TableMetadata.SnapshotLogEntry;
import dev.serac.partition.PartitionJson;
import dev.serac.schema.Json;
import dev.serac.schema.SchemaJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Writes a metadata file (spec, "Table Metadata and Snapshots"). */
public final class MetadataWriter {
  private MetadataWriter() {}

  public static byte[] write(TableMetadata table, boolean gzip) {
    List<Snapshot> snapshots = table.snapshots();
    int estimate =
        32_768 + snapshots.stream().mapToInt(snapshot -> snapshot.json().length + 80).sum();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(estimate);
    try (OutputStream out = gzip ? new GZIPOutputStream(bytes, 1 << 16) : bytes;
        JsonGenerator json = Json.MAPPER.createGenerator(out)) {
      json.writeStartObject();
      for (var member : header(table).properties()) {
        json.writeFieldName(member.getKey());
        json.writeTree(member.getValue());
      }
      json.writeArrayFieldStart("snapshots");
      json.flush();
      for (int i = 0; i < snapshots.size(); i++) {
        if (i > 0) {
          out.write(',');
        }
        out.write(snapshots.get(i).json());
      }
      json.writeEndArray();
      writeLogs(table, json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static ObjectNode header(TableMetadata table) {
    int version = table.formatVersion();
    ObjectNode node = Json.object().put("format-version", version);
    if (!table.uuid().isEmpty()) {
      node.put("table-uuid", table.uuid());
    }
    node.put("location", table.location());
    if (version > 1) {
      node.put("last-sequence-number", table.lastSequenceNumber());
    }
    node.put("last-updated-ms", table.lastUpdatedMillis());
    putLayout(table, node);
    node.set("properties", Json.of(table.properties()));
    Ref main = table.refs().get(Ref.MAIN);
    if (main == null && version >= 3) {
      node.putNull("current-snapshot-id");
    } else {
      node.put("current-snapshot-id", main == null ? -1 : main.snapshotId());
    }
    if (version >= 3) {
      node.put("next-row-id", table.nextRowId());
    }
    ObjectNode refs = node.putObject("refs");
    table.refs().forEach((name, ref) -> refs.set(name, ref.toJson()));
    node.set("statistics", Json.array(table.statistics(), StatisticsFile::toJson));
    return node.set(
        "partition-statistics",
        Json.array(table.partitionStatistics(), PartitionStatisticsFile::toJson));
  }

  private static void putLayout(TableMetadata table, ObjectNode node) {
    node.put("last-column-id", table.lastColumnId());
    if (table.formatVersion() == 1) {
      node.set("schema", SchemaJson.toJson(table.schema()));
      node.set("partition-spec", PartitionJson.fieldsToJson(table.spec()));
    }
    node.put("current-schema-id", table.schema().id());
    node.set("schemas", Json.array(table.schemas(), SchemaJson::toJson));
    node.put("default-spec-id", table.spec().id());
    node.set("partition-specs", Json.array(table.specs(), PartitionJson::toJson));
    node.put("last-partition-id", table.lastPartitionId());
    node.put("default-sort-order-id", table.sortOrder().id());
    node.set("sort-orders", Json.array(table.sortOrders(), PartitionJson::toJson));
  }

  private static void writeLogs(TableMetadata table, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("snapshot-log");
    for (SnapshotLogEntry entry : table.snapshotLog()) {
      json.writeStartObject();
      json.writeNumberField("timestamp-ms", entry.timestampMillis());
      json.writeNumberField("snapshot-id", entry.snapshotId());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("metadata-log");
    for (MetadataLogEntry entry : table.metadataLog()) {
      json.writeStartObject();
      json.writeNumberField("timestamp-ms", entry.timestampMillis());
      json.writeStringField("metadata-file", entry.file());
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
