package dev.serac.inspect;

import static dev.serac.schema.Field.optional;
import static dev.serac.schema.Field.required;
import static dev.serac.schema.Primitive.BOOLEAN;
import static dev.serac.schema.Primitive.INT;
import static dev.serac.schema.Primitive.LONG;
import static dev.serac.schema.Primitive.STRING;
import static dev.serac.schema.Primitive.TIMESTAMPTZ;

import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.TableMetadata.MetadataLogEntry;
import dev.serac.metadata.TableMetadata.SnapshotLogEntry;
import dev.serac.metadata.Versions;
import dev.serac.schema.MapType;
import dev.serac.schema.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A metadata table whose rows are all in the metadata file. */
record HistoryTable(StructType type, Function<TableMetadata, List<List<?>>> rows)
    implements Definition {
  static final HistoryTable SNAPSHOTS =
      new HistoryTable(
          StructType.of(
              required(1, "committed_at", TIMESTAMPTZ),
              required(2, "snapshot_id", LONG),
              optional(3, "parent_id", LONG),
              optional(4, "operation", STRING),
              optional(5, "manifest_list", STRING),
              optional(6, "summary", MapType.of(7, STRING, 8, STRING, true))),
          HistoryTable::snapshots);

  static final HistoryTable HISTORY =
      new HistoryTable(
          StructType.of(
              required(1, "made_current_at", TIMESTAMPTZ),
              required(2, "snapshot_id", LONG),
              optional(3, "parent_id", LONG),
              required(4, "is_current_ancestor", BOOLEAN)),
          HistoryTable::history);

  static final HistoryTable REFS =
      new HistoryTable(
          StructType.of(
              required(1, "name", STRING),
              required(2, "type", STRING),
              required(3, "snapshot_id", LONG),
              optional(4, "max_reference_age_in_ms", LONG),
              optional(5, "min_snapshots_to_keep", INT),
              optional(6, "max_snapshot_age_in_ms", LONG)),
          HistoryTable::refs);

  static final HistoryTable METADATA_LOG =
      new HistoryTable(
          StructType.of(
              required(1, "timestamp", TIMESTAMPTZ),
              required(2, "file", STRING),
              optional(3, "latest_snapshot_id", LONG),
              optional(4, "latest_schema_id", INT),
              optional(5, "latest_sequence_number", LONG)),
          HistoryTable::metadataLog);

  @Override
  public List<RowSource> sources(Inspection request) {
    return List.of(RowSource.of(rows.apply(request.table())));
  }

  private static List<List<?>> snapshots(TableMetadata table) {
    List<List<?>> rows = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots()) {
      rows.add(
          row(
              micros(snapshot.timestampMillis()),
              snapshot.id(),
              snapshot.parentId(),
              snapshot.operation(),
              snapshot.manifestList(),
              snapshot.summary()));
    }
    return rows;
  }

  private static List<List<?>> history(TableMetadata table) {
    Set<Long> ancestors = new HashSet<>();
    table
        .currentSnapshot()
        .ifPresent(head -> table.ancestors(head).forEach(each -> ancestors.add(each.id())));
    List<List<?>> rows = new ArrayList<>();
    for (SnapshotLogEntry entry : table.snapshotLog()) {
      long id = entry.snapshotId();
      Long parentId = table.snapshot(id).map(Snapshot::parentId).orElse(null);
      rows.add(row(micros(entry.timestampMillis()), id, parentId, ancestors.contains(id)));
    }
    return rows;
  }

  private static List<List<?>> refs(TableMetadata table) {
    List<List<?>> rows = new ArrayList<>();
    table.refs().forEach((name, ref) -> rows.add(ref(name, ref)));
    return rows;
  }

  private static List<?> ref(String name, Ref ref) {
    return row(
        name,
        ref.isBranch() ? "BRANCH" : "TAG",
        ref.snapshotId(),
        ref.maxRefAgeMillis(),
        ref.minSnapshotsToKeep(),
        ref.maxSnapshotAgeMillis());
  }

  private static List<List<?>> metadataLog(TableMetadata table) {
    List<MetadataLogEntry> log = new ArrayList<>(table.metadataLog());
    String current = table.metadataFile();
    if (current != null) {
      log.add(new MetadataLogEntry(table.lastUpdatedMillis(), current));
    }
    List<List<?>> rows = new ArrayList<>();
    for (MetadataLogEntry entry : log) {
      Optional<Snapshot> latest = Versions.findAsOf(table, entry.timestampMillis());
      rows.add(
          row(
              micros(entry.timestampMillis()),
              entry.file(),
              latest.map(Snapshot::id).orElse(null),
              latest.map(Snapshot::schemaId).orElse(null),
              latest.map(Snapshot::sequenceNumber).orElse(null)));
    }
    return rows;
  }

  private static List<?> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }

  private static long micros(long millis) {
    return TimeUnit.MILLISECONDS.toMicros(millis);
  }
}
