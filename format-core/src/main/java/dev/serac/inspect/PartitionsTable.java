package dev.serac.inspect;

import static dev.serac.schema.Field.optional;
import static dev.serac.schema.Field.required;
import static dev.serac.schema.Primitive.INT;
import static dev.serac.schema.Primitive.LONG;
import static dev.serac.schema.Primitive.TIMESTAMPTZ;

import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ContentFile.Content;
import dev.serac.manifest.Manifest;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.partition.Partition;
import dev.serac.schema.Field;
import dev.serac.schema.StructType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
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
    Map<Long, Long> commitTimes = new HashMap<>();
    request.table().snapshots().forEach(each -> commitTimes.put(each.id(), each.timestampMillis()));
    List<ManifestFile> live =
        request.listed(false).stream().filter(ManifestFile::mayHaveLiveFiles).toList();
    Map<Key, Totals> merged = new LinkedHashMap<>();
    for (Map<Partition, Totals> part :
        request.map(
            partition.prune(live, request), file -> sum(manifests.read(file), commitTimes))) {
      part.forEach((tuple, totals) -> merged.merge(key(tuple), totals, Totals::plus));
    }
    List<List<?>> rows = new ArrayList<>();
    merged.forEach((key, totals) -> rows.add(totals.row(key.tuple())));
    return List.of(RowSource.of(rows));
  }

  private Key key(Partition tuple) {
    long present = partition.positionsIn(tuple.specId()).stream().filter(at -> at >= 0).count();
    return new Key(partition.valueOf(tuple), present);
  }

  private static Map<Partition, Totals> sum(Manifest manifest, Map<Long, Long> commitTimes) {
    Map<Partition, Totals> sums = new LinkedHashMap<>();
    for (int row : manifest.live().stream().toArray()) {
      ManifestEntry entry = manifest.entry(row);
      sums.computeIfAbsent(entry.file().partition(), tuple -> new Totals(tuple.specId()))
          .add(entry, commitTimes.getOrDefault(entry.snapshotId(), Totals.EXPIRED));
    }
    return sums;
  }

  private static final class Totals implements Serializable {
    static final long EXPIRED = Long.MIN_VALUE;

    private final long[] records = new long[Content.values().length];
    private final int[] files = new int[records.length];
    private long dataBytes;
    private int specId;
    private long updatedMillis = EXPIRED;
    private long updatedBy;

    Totals(int specId) {
      this.specId = specId;
    }

    void add(ManifestEntry entry, long commitMillis) {
      ContentFile file = entry.file();
      records[file.content().code()] += file.recordCount();
      files[file.content().code()]++;
      dataBytes += file.isData() ? file.sizeInBytes() : 0;
      update(commitMillis, entry.snapshotId(), specId);
    }

    Totals plus(Totals other) {
      for (int i = 0; i < files.length; i++) {
        records[i] += other.records[i];
        files[i] += other.files[i];
      }
      dataBytes += other.dataBytes;
      update(other.updatedMillis, other.updatedBy, other.specId);
      return this;
    }

    private void update(long millis, long snapshotId, int newSpecId) {
      if (millis > updatedMillis) {
        updatedMillis = millis;
        updatedBy = snapshotId;
        specId = newSpecId;
      }
    }

    List<?> row(List<@Nullable Object> tuple) {
      List<@Nullable Object> row =
          new ArrayList<>(tuple.isEmpty() ? List.of() : List.of(tuple, specId));
      row.addAll(
          List.of(records[0], files[0], dataBytes, records[1], files[1], records[2], files[2]));
      boolean known = updatedMillis != EXPIRED;
      row.add(known ? TimeUnit.MILLISECONDS.toMicros(updatedMillis) : null);
      row.add(known ? updatedBy : null);
      return row;
    }
  }
}
