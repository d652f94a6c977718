package dev.serac.inspect;

import static dev.serac.schema.ReservedFields.DELETE_FILE_PATH;
import static dev.serac.schema.ReservedFields.DELETE_POSITION;

import dev.serac.data.read.Projections;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row for each position in the live position delete files and deletion vectors. */
final class PositionDeletesTable implements Definition {
  private static final Field SPEC_ID = ReservedFields.SPEC_ID.withName("spec_id");
  private static final Field DELETE_FILE = ReservedFields.FILE.withName("delete_file_path");
  private static final List<Field> BLOB =
      List.of(
          Field.optional(Integer.MAX_VALUE - 6, "content_offset", Primitive.LONG),
          Field.optional(Integer.MAX_VALUE - 7, "content_size_in_bytes", Primitive.LONG));

  private final PartitionColumn partition;
  private final Field deletedRow;
  private final boolean mayHaveVectors;

  PositionDeletesTable(TableMetadata table) {
    partition = PartitionColumn.of(table);
    deletedRow = Field.optional(ReservedFields.DELETE_ROW_ID, "row", table.schema().struct());
    mayHaveVectors = table.formatVersion() >= 3;
  }

  @Override
  public StructType type() {
    List<Field> fields = new ArrayList<>(List.of(DELETE_FILE_PATH, DELETE_POSITION, deletedRow));
    partition.field(ReservedFields.PARTITION_ID).forEach(fields::add);
    fields.addAll(List.of(SPEC_ID, DELETE_FILE));
    fields.addAll(mayHaveVectors ? BLOB : List.of());
    return new StructType(fields);
  }

  @Override
  public List<RowSource> sources(Inspection request) {
    Manifests manifests = request.manifests();
    List<ManifestFile> listed =
        request.listed(false).stream().filter(ManifestFile::holdsDeletes).toList();
    StructType needed =
        Projections.widen(
            request.projection(), Schema.of(type()).select(request.filter().fieldIds()));
    return Manifests.map(
            partition.prune(listed, request),
            request.workers(),
            file -> manifests.read(file).entries())
        .stream()
        .flatMap(List::stream)
        .filter(
            entry ->
                entry.isLive() && entry.file().content() == ContentFile.Content.POSITION_DELETES)
        .map(entry -> source(request, needed, entry))
        .toList();
  }

  private RowSource source(Inspection request, StructType needed, ManifestEntry entry) {
    ContentFile file = entry.file();
    DeletedPositions positions =
        new DeletedPositions(
            request.storage(),
            entry,
            needed,
            constants(file, needed),
            request.filter(),
            request.projection());
    return new RowSource(
        Math.max(file.contentSizeInBytes(), Long.BYTES * file.recordCount()),
        () -> batcher -> positions.open());
  }

  /** The values that all of a file's rows share, by field id. */
  private Map<Integer, @Nullable Object> constants(ContentFile file, StructType needed) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    int index = needed.indexOf(ReservedFields.PARTITION_ID);
    if (index >= 0) {
      List<@Nullable Object> whole = partition.valueOf(file.partition());
      List<@Nullable Object> parts = new ArrayList<>();
      for (Field field : needed.fields().get(index).type().children()) {
        parts.add(whole.get(partition.type().indexOf(field.id())));
      }
      values.put(ReservedFields.PARTITION_ID, parts);
    }
    values.put(SPEC_ID.id(), file.partition().specId());
    values.put(DELETE_FILE.id(), Bytes.utf8(file.path()));
    ContentFile.Blob blob = file.blob();
    values.put(BLOB.get(0).id(), blob == null ? null : blob.offset());
    values.put(BLOB.get(1).id(), blob == null ? null : blob.length());
    if (file.isDeletionVector()) {
      values.put(
          DELETE_FILE_PATH.id(), Bytes.utf8(Objects.requireNonNull(file.referencedDataFile())));
      values.put(deletedRow.id(), null);
    }
    return values;
  }
}
