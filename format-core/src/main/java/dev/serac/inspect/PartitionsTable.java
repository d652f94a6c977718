package dev.serac.inspect;

import static dev.serac.schema.Field.optional;
import static dev.serac.schema.Field.required;
import static dev.serac.schema.Primitive.INT;
import static dev.serac.schema.Primitive.LONG;
import static dev.serac.schema.Primitive.TIMESTAMPTZ;

import dev.serac.manifest.ContentFile.Content;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.partition.Partition;
import dev.serac.schema.Field;
import dev.serac.schema.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row for each partition with live files, summed manifest by manifest. */
record PartitionsTable(PartitionColumn partition) implements Definition {
  private static final List<Field> TOTALS =
      List.of(
          required(2, "record_count", LONG),
          required(3, "file_count", INT),
          required(11, "total_data_file_size_in_bytes", LONG),
          required(5, "position_delete_record_count", LONG),
          required(6, "position_delete_file_count", INT),
          required(7, "equality_delete_record_count", LONG),
          required(8, "equality_delete_file_count", INT),
          optional(9, "last_updated_at", TIMESTAMPTZ),
          optional(10, "last_updated_snapshot_id", LONG));

  /** A null value differs from a field that the spec lacks, though both show as null. */
  private record Key(List<@Nullable Object> tuple, long fieldsPresent) {}

  @Override
  public StructType type() {
    Stream<Field> keys =
        partition.field(1).flatMap(field -> Stream.of(field, required(4, "spec_id", INT)));
    return new StructType(Stream.concat(keys, TOTALS.stream()).toList());
  }

  @Override
  public List<RowSource> sources(Inspection request) {
    Manifests manifests = request.manifests();
    List<ManifestFile> listed = partition.prune(request.listed(false), request);
    Map<Key, PartitionTotals> merged = new LinkedHashMap<>();
    PartitionTotals.of(request.table(), manifests, listed, request.workers())
        .forEach((tuple, totals) -> merged.merge(key(tuple), totals, PartitionTotals::plus));
    List<List<?>> rows = new ArrayList<>();
    merged.forEach((key, totals) -> rows.add(row(key.tuple(), totals)));
    return List.of(RowSource.of(rows));
  }

  private Key key(Partition tuple) {
    long present = partition.positionsIn(tuple.specId()).stream().filter(at -> at >= 0).count();
    return new Key(partition.valueOf(tuple), present);
  }

  private static List<?> row(List<@Nullable Object> tuple, PartitionTotals totals) {
    List<@Nullable Object> row =
        new ArrayList<>(tuple.isEmpty() ? List.of() : List.of(tuple, totals.specId()));
    row.addAll(
        List.of(totals.records(Content.DATA), totals.files(Content.DATA), totals.dataBytes()));
    for (Content deletes : List.of(Content.POSITION_DELETES, Content.EQUALITY_DELETES)) {
      row.addAll(List.of(totals.records(deletes), totals.files(deletes)));
    }
    Long millis = totals.updatedMillis();
    row.add(millis == null ? null : TimeUnit.MILLISECONDS.toMicros(millis));
    row.add(totals.updatedBy());
    return row;
  }
}
