package dev.serac.manifest;

import dev.serac.avro.AvroWriter;
import dev.serac.error.SeracException;
import dev.serac.manifest.ManifestEntry.Status;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionJson;
import dev.serac.partition.PartitionSpec;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.SchemaJson;
import dev.serac.schema.StructType;
import dev.serac.storage.MemoryOutput;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One manifest being built in memory. */
final class OpenManifest {
  private final PartitionSpec spec;
  private final List<EntryField> fields;
  private final StructType type;
  private final StructColumn row;
  private final Tally tally;
  private final MemoryOutput output;
  private final AvroWriter writer;

  OpenManifest(
      TableMetadata table, int specId, int version, Map<String, String> header, String path) {
    this.spec = table.spec(specId);
    StructType partitionType = storedType(table);
    fields = Arrays.stream(EntryField.values()).filter(field -> field.isIn(version)).toList();
    type = EntryField.entryType(fields, partitionType, version);
    row = (StructColumn) Column.empty(type);
    tally = new Tally(partitionType);
    output = new MemoryOutput(path);
    writer = new AvroWriter(output, type, "manifest_entry", header, ManifestWriter.codec(table));
  }

  private StructType storedType(TableMetadata table) {
    List<Field> stored = new ArrayList<>();
    for (Field field : table.partitionType(spec.id()).fields()) {
      PartitionField source = spec.fields().get(stored.size());
      if (StoredPartition.isUntyped(source, field)) {
        throw SeracException.unsupported(
            "Cannot change files of partition spec %d in %s: the type of %s (%s of field %d) is not known. Use the engine that wrote them.",
            spec.id(), table.location(), field.name(), source.transform(), source.sourceId());
      }
      // A void field outlives its source, and any type can hold its nulls.
      stored.add(field.type() == Primitive.UNKNOWN ? field.withType(Primitive.INT) : field);
    }
    return new StructType(stored);
  }

  static Map<String, String> header(TableMetadata table, int specId, boolean holdsDeletes) {
    return Map.of(
        "schema", SchemaJson.toJson(table.schema()).toString(),
        "schema-id", String.valueOf(table.schema().id()),
        "partition-spec", PartitionJson.fieldsToJson(table.spec(specId)).toString(),
        "partition-spec-id", String.valueOf(specId),
        "format-version", String.valueOf(table.formatVersion()),
        "content", holdsDeletes ? "deletes" : "data");
  }

  void add(ManifestEntry entry) {
    List<@Nullable Object> values = new ArrayList<>();
    List<@Nullable Object> file = new ArrayList<>(fields.size());
    fields.forEach(field -> (field.describesFile() ? file : values).add(field.valueIn(entry)));
    values.add(file);
    row.clear();
    ColumnValues.append(row, type, values);
    writer.write(new Batch(1, row.children()));
    tally.add(entry);
  }

  long length() {
    return writer.estimatedLength();
  }

  byte[] toBytes() {
    writer.finish();
    return output.toArray();
  }

  ManifestFile finish(Storage storage, long snapshotId, boolean holdsDeletes) {
    byte[] content = toBytes();
    ManifestCache.write(storage, output.path(), content);
    return new ManifestFile(
        output.path(),
        content.length,
        spec.id(),
        holdsDeletes,
        ManifestEntry.UNASSIGNED,
        tally.minSequenceNumber(),
        snapshotId,
        tally.count(Status.ADDED),
        tally.count(Status.EXISTING),
        tally.count(Status.DELETED),
        tally.summaries(),
        null);
  }
}
