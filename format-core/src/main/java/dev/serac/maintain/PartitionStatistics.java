package dev.serac.maintain;

import static dev.serac.schema.Field.optional;
import static dev.serac.schema.Field.required;
import static dev.serac.schema.Primitive.INT;
import static dev.serac.schema.Primitive.LONG;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.data.write.FileWriters;
import dev.serac.data.write.WriteSpec;
import dev.serac.error.SeracException;
import dev.serac.format.BatchWriter;
import dev.serac.format.FileFormat;
import dev.serac.format.MetricsModes;
import dev.serac.inspect.PartitionColumn;
import dev.serac.inspect.PartitionTotals;
import dev.serac.manifest.ContentFile.Content;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Change;
import dev.serac.metadata.PartitionStatisticsFile;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.Versions;
import dev.serac.partition.Partition;
import dev.serac.schema.Field;
import dev.serac.schema.StructType;
import dev.serac.storage.Environment;
import dev.serac.storage.Workers;
import dev.serac.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Writes and registers a snapshot's partition statistics file (spec, "Partition Statistics"). */
public record PartitionStatistics(Table table, LongFunction<Workers> workers) {
  /** The snapshot's file, which is computed unless it exists. There is none without live files. */
  public Optional<PartitionStatisticsFile> of(Snapshot snapshot) {
    TableMetadata metadata = table.metadata();
    if (metadata.unionPartitionType().fields().isEmpty()) {
      throw SeracException.invalid(
          "Cannot compute partition statistics of %s, which is not partitioned. Add a partition field first.",
          table);
    }
    return metadata.partitionStatistics().stream()
        .filter(file -> file.snapshotId() == snapshot.id())
        .findAny()
        .or(
            () ->
                Optional.of(rows(snapshot))
                    .filter(rows -> !rows.isEmpty())
                    .map(rows -> register(write(snapshot, rows))));
  }

  private StructType type() {
    boolean vectors = table.metadata().formatVersion() >= 3;
    List<Field> fields =
        new ArrayList<>(
            List.of(
                required(1, "partition", table.metadata().unionPartitionType()),
                required(2, "spec_id", INT),
                required(3, "data_record_count", LONG),
                required(4, "data_file_count", INT),
                required(5, "total_data_file_size_in_bytes", LONG),
                Field.of(6, "position_delete_record_count", LONG, vectors),
                Field.of(7, "position_delete_file_count", INT, vectors),
                Field.of(8, "equality_delete_record_count", LONG, vectors),
                Field.of(9, "equality_delete_file_count", INT, vectors),
                optional(10, "total_record_count", LONG),
                optional(11, "last_updated_at", LONG),
                optional(12, "last_updated_snapshot_id", LONG)));
    if (vectors) {
      fields.add(required(13, "dv_count", INT));
    }
    return new StructType(fields);
  }

  private List<List<@Nullable Object>> rows(Snapshot snapshot) {
    TableMetadata metadata = table.metadata();
    Manifests manifests = Manifests.of(metadata, table.storage());
    PartitionColumn column = PartitionColumn.of(metadata);
    int width = type().fields().size();
    return PartitionTotals.of(metadata, manifests, manifests.list(snapshot), workers)
        .entrySet()
        .stream()
        .sorted(
            Map.Entry.comparingByKey(Comparator.comparing(column::valueOf, Partition.TUPLE_ORDER)))
        .map(entry -> row(column.valueOf(entry.getKey()), entry.getValue()).subList(0, width))
        .toList();
  }

  /** The total stays unknown, since Apache Iceberg carries it unchanged into later statistics. */
  private static List<@Nullable Object> row(List<@Nullable Object> tuple, PartitionTotals totals) {
    return Arrays.asList(
        tuple,
        totals.specId(),
        totals.records(Content.DATA),
        totals.files(Content.DATA),
        totals.dataBytes(),
        totals.records(Content.POSITION_DELETES),
        totals.files(Content.POSITION_DELETES) - totals.vectors(),
        totals.records(Content.EQUALITY_DELETES),
        totals.files(Content.EQUALITY_DELETES),
        null,
        totals.updatedMillis(),
        totals.updatedBy(),
        totals.vectors());
  }

  private PartitionStatisticsFile write(Snapshot snapshot, List<List<@Nullable Object>> rows) {
    TableMetadata metadata = table.metadata();
    // Apache Iceberg reads these files only as Parquet or Avro.
    FileFormat format =
        WriteSpec.of(metadata, table.storage()).format() == FileFormat.AVRO
            ? FileFormat.AVRO
            : FileFormat.PARQUET;
    String path =
        metadata.metadataPath(
            "partition-stats-" + snapshot.id() + "-" + Environment.newId() + format.extension());
    try (BatchWriter writer =
        FileWriters.open(
            format, table.storage().create(path), type(), metadata.settings(), MetricsModes.FULL)) {
      writer.write(Batch.of(type(), rows));
      return new PartitionStatisticsFile(snapshot.id(), path, writer.finish().sizeInBytes());
    }
  }

  private PartitionStatisticsFile register(PartitionStatisticsFile file) {
    Committer.alter(
        table,
        latest -> {
          // Fails if the snapshot has expired meanwhile.
          Versions.byId(latest, file.snapshotId());
          return List.of(new Change.SetPartitionStatistics(file));
        });
    return file;
  }
}
