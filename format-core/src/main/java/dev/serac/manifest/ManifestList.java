package dev.serac.manifest;

import dev.serac.avro.AvroWriter;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.StructType;
import dev.serac.storage.MemoryOutput;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The manifests of a new snapshot, with the numbers that one attempt to commit it gives them.
 *
 * @param base the metadata that the attempt builds on
 * @param addedRows how many row ids were assigned, from the table's next one
 */
public record ManifestList(
    TableMetadata base, long sequenceNumber, List<ManifestFile> manifests, long addedRows) {

  /** Gives new manifests the commit's sequence number and, in version 3, their row ids. */
  public static ManifestList assign(
      Storage storage, TableMetadata base, long sequenceNumber, List<ManifestFile> manifests) {
    List<ManifestFile> assigned = new ArrayList<>();
    Manifests reader = Manifests.of(base, storage);
    long addedRows = 0;
    for (ManifestFile listed : manifests) {
      ManifestFile file = reader.completed(listed);
      Long firstRowId = file.firstRowId();
      if (firstRowId == null && base.formatVersion() >= 3 && !file.holdsDeletes()) {
        firstRowId = base.nextRowId() + addedRows;
        addedRows += file.added().knownRows() + file.existing().knownRows();
      }
      assigned.add(file.committed(sequenceNumber, firstRowId));
    }
    return new ManifestList(base, sequenceNumber, List.copyOf(assigned), addedRows);
  }

  public void write(Storage storage, String path, long snapshotId, @Nullable Long parentId) {
    List<ListField> fields = ListField.in(base.formatVersion());
    StructType type = ListField.typeOf(fields);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (ManifestFile file : manifests) {
      List<@Nullable Object> row = new ArrayList<>(fields.size());
      fields.forEach(field -> row.add(field.valueIn(file)));
      rows.add(row);
    }
    MemoryOutput output = new MemoryOutput(path);
    try (AvroWriter writer =
        new AvroWriter(
            output,
            type,
            "manifest_file",
            header(snapshotId, parentId),
            ManifestWriter.codec(base))) {
      writer.write(Batch.of(type, rows));
      writer.finish();
    }
    storage.write(path, output.toArray());
    ManifestCache.put(new ManifestCache.ListKey(storage.resolve(path)), manifests);
  }

  private Map<String, String> header(long snapshotId, @Nullable Long parentId) {
    Map<String, String> header = new HashMap<>();
    header.put("format-version", String.valueOf(base.formatVersion()));
    header.put("snapshot-id", String.valueOf(snapshotId));
    header.put("parent-snapshot-id", String.valueOf(parentId));
    if (base.formatVersion() >= 2) {
      header.put("sequence-number", String.valueOf(sequenceNumber));
    }
    if (base.formatVersion() >= 3) {
      header.put("first-row-id", String.valueOf(base.nextRowId()));
    }
    return header;
  }
}
