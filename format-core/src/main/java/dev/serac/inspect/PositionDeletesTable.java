package dev.serac.inspect;

import static dev.serac.schema.ReservedFields.DELETE_FILE_PATH;
import static dev.serac.schema.ReservedFields.DELETE_POSITION;

import dev.serac.data.read.DeleteLoader;
import dev.serac.data.read.FileReaders;
import dev.serac.error.Limit;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.storage.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row for each position in the live position delete files and deletion vectors. */
final class PositionDeletesTable implements Definition {
  private static final Field SPEC_ID = ReservedFields.SPEC_ID.withName("spec_id");
  private static final Field DELETE_FILE = ReservedFields.FILE.withName("delete_file_path");
  private static final List<Field> BLOB =
      List.of(
          Field.optional(Integer.MAX_VALUE - 6, "content_offset", Primitive.LONG),
          Field.optional(Integer.MAX_VALUE - 7, "content_size_in_bytes", Primitive.LONG));

  /** The columns that come from the delete file itself: the path, the position and the row. */
  private static final int STORED_COLUMNS = 3;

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
    boolean usesRow =
        request.projection().indexOf(deletedRow.id()) >= 0
            || request.filter().fieldIds().stream()
                .anyMatch(id -> request.table().schema().find(id).isPresent());
    StructType stored =
        usesRow
            ? StructType.of(DELETE_FILE_PATH, DELETE_POSITION, deletedRow)
            : StructType.of(DELETE_FILE_PATH, DELETE_POSITION);
    return Manifests.map(
            partition.prune(listed, request),
            request.workers(),
            file -> manifests.read(file).entries())
        .stream()
        .flatMap(List::stream)
        .filter(
            entry ->
                entry.isLive() && entry.file().content() == ContentFile.Content.POSITION_DELETES)
        .map(entry -> source(request.storage(), entry, stored, constants(entry.file())))
        .toList();
  }

  private List<@Nullable Object> constants(ContentFile file) {
    List<@Nullable Object> values = new ArrayList<>();
    if (!partition.type().fields().isEmpty()) {
      values.add(partition.valueOf(file.partition()));
    }
    ContentFile.Blob blob = file.blob();
    values.addAll(List.of(file.partition().specId(), file.path()));
    values.addAll(
        blob == null
            ? Collections.nCopies(BLOB.size(), null)
            : List.of(blob.offset(), blob.length()));
    return values;
  }

  private static RowSource source(
      Storage storage, ManifestEntry entry, StructType stored, List<@Nullable Object> constants) {
    ContentFile file = entry.file();
    return new RowSource(
        Math.max(file.contentSizeInBytes(), Long.BYTES * file.recordCount()),
        () ->
            (file.isDeletionVector() ? vector(storage, entry) : rows(storage, file, stored))
                .map(row -> complete(row, constants)));
  }

  private static List<?> complete(List<?> stored, List<@Nullable Object> constants) {
    return RowSource.lazyRow(
        STORED_COLUMNS + constants.size(),
        index -> {
          if (index >= STORED_COLUMNS) {
            return constants.get(index - STORED_COLUMNS);
          }
          return index < stored.size() ? stored.get(index) : null;
        });
  }

  private static Stream<List<?>> vector(Storage storage, ManifestEntry entry) {
    String dataFile = Objects.requireNonNull(entry.file().referencedDataFile());
    Limit.VALUES.check(entry.file().path(), entry.file().recordCount());
    LongStream.Builder positions = LongStream.builder();
    DeleteLoader.positions(storage, dataFile, List.of(entry)).forEach(0, Long.MAX_VALUE, positions);
    Bytes path = Bytes.utf8(dataFile);
    return positions.build().mapToObj(position -> List.of(path, position));
  }

  private static Stream<List<?>> rows(Storage storage, ContentFile file, StructType stored) {
    BatchReader reader =
        BatchReader.concat(
            List.of(file), lazily -> FileReaders.open(storage, file, ReadRequest.of(stored)));
    return Stream.generate(reader::next)
        .takeWhile(Objects::nonNull)
        .<List<?>>flatMap(batch -> Objects.requireNonNull(batch).toRows(stored).stream())
        .onClose(reader::close);
  }
}
