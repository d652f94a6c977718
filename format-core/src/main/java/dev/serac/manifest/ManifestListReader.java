package dev.serac.manifest;

import dev.serac.avro.AvroReader;
import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ManifestCache.ListKey;
import dev.serac.manifest.ManifestFile.Count;
import dev.serac.manifest.ManifestFile.FieldSummary;
import dev.serac.metadata.Snapshot;
import dev.serac.schema.Bytes;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.InputFile;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import dev.serac.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds a snapshot's manifests, in any format version. */
final class ManifestListReader {
  private static final List<ListField> FIELDS = List.of(ListField.values());
  private static final StructType TYPE = ListField.typeOf(FIELDS);

  private ManifestListReader() {}

  static List<ManifestFile> read(Storage storage, Snapshot snapshot) {
    String path = snapshot.manifestList();
    if (path == null) {
      return Workers.LOCAL.map(
          snapshot.inlineManifests(), manifest -> describe(storage, manifest, snapshot.id()));
    }
    ListKey key = new ListKey(storage.resolve(path));
    List<ManifestFile> cached = ManifestCache.find(key);
    try {
      return cached != null ? cached : ManifestCache.put(key, decode(storage, path, snapshot));
    } catch (SeracException e) {

      throw SeracException.inFile(path, e);
    }
  }

  private static List<ManifestFile> decode(Storage storage, String path, Snapshot snapshot) {
    List<ManifestFile> manifests = new ArrayList<>();
    InputFile file = storage.open(path, Storage.UNKNOWN_LENGTH);
    long bytes = 0;
    try (AvroReader reader = AvroReader.open(file, ReadRequest.of(TYPE))) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        // As objects, manifests take about twice what their columns do.
        bytes += 2 * batch.asStruct().retainedBytes();
        Limit.BLOCK_BYTES.check(bytes);
        batch.toRows(TYPE).forEach(row -> manifests.add(new Row(row).toManifest(snapshot.id())));
      }
    }
    // An Avro file that is cut off after its header looks whole.
    if (manifests.isEmpty()
        && snapshot.summary().getOrDefault("total-data-files", "").matches("[1-9]\\d*")) {
      throw SeracException.corrupt("it is empty, though snapshot %d has files", snapshot.id());
    }
    return List.copyOf(manifests);
  }

  /** The first version 1 tables name their manifests in the snapshot, and say no more of them. */
  private static ManifestFile describe(Storage storage, String path, long snapshotId) {
    InputFile file = ManifestCache.open(storage, path, Storage.UNKNOWN_LENGTH);
    try (AvroReader reader = AvroReader.open(file, ReadRequest.of(StructType.of()))) {
      int specId = new Settings(reader.header()).intAtLeast(0, "partition-spec-id", 0);
      Count some = new Count(null, null);
      return new ManifestFile(
          path, file.length(), specId, false, 0, 0, snapshotId, some, some, some, List.of(), null);
    }
  }

  private record Row(List<@Nullable Object> values) {
    ManifestFile toManifest(long snapshotId) {
      long content = number(ListField.CONTENT, 0);
      if (content != 0 && content != 1) {
        throw SeracException.corrupt("a manifest's content is %d", content);
      }
      List<?> summaries = (List<?>) get(ListField.PARTITIONS);
      return new ManifestFile(
          ((Bytes) require(ListField.PATH)).toUtf8(),
          (Long) require(ListField.LENGTH),
          (Integer) require(ListField.SPEC_ID),
          content == 1,
          number(ListField.SEQUENCE_NUMBER, 0),
          number(ListField.MIN_SEQUENCE_NUMBER, 0),
          number(ListField.ADDED_SNAPSHOT_ID, snapshotId),
          count(ListField.ADDED_FILES, ListField.ADDED_ROWS),
          count(ListField.EXISTING_FILES, ListField.EXISTING_ROWS),
          count(ListField.DELETED_FILES, ListField.DELETED_ROWS),
          summaries == null ? List.of() : summaries.stream().map(Row::summary).toList(),
          (Long) get(ListField.FIRST_ROW_ID));
    }

    private @Nullable Object get(ListField field) {
      return values.get(FIELDS.indexOf(field));
    }

    private Object require(ListField field) {
      Object value = get(field);
      if (value == null) {
        throw SeracException.corrupt("a manifest has no %s", field.field().name());
      }
      return value;
    }

    private long number(ListField field, long ifNull) {
      return ((Number) Objects.requireNonNullElse(get(field), ifNull)).longValue();
    }

    private Count count(ListField files, ListField rows) {
      return new Count((Integer) get(files), (Long) get(rows));
    }

    private static FieldSummary summary(@Nullable Object row) {
      if (!(row instanceof List<?> parts) || !(parts.get(0) instanceof Boolean containsNull)) {
        throw SeracException.corrupt("a partition summary has no contains_null");
      }
      return new FieldSummary(
          containsNull, (Boolean) parts.get(1), (Bytes) parts.get(2), (Bytes) parts.get(3));
    }
  }
}
