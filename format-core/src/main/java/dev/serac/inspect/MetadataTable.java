package dev.serac.inspect;

import dev.serac.manifest.ManifestFile;
import dev.serac.metadata.TableMetadata;
import dev.serac.scan.Shares;
import dev.serac.schema.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The tables that describe a table. Those named "all" span every retained snapshot. */
public enum MetadataTable {
  SNAPSHOTS,
  HISTORY,
  REFS,
  METADATA_LOG_ENTRIES,
  MANIFESTS,
  ALL_MANIFESTS,
  ENTRIES,
  ALL_ENTRIES,
  FILES,
  DATA_FILES,
  DELETE_FILES,
  ALL_FILES,
  ALL_DATA_FILES,
  ALL_DELETE_FILES,
  PARTITIONS,
  POSITION_DELETES;

  /** Less metadata than this does not repay another task, and the shuffle that often follows. */
  private static final long MIN_TASK_BYTES = 4 << 20;

  /** Looks a table up by its name in any letter case. */
  public static Optional<MetadataTable> named(String name) {
    return Arrays.stream(values()).filter(table -> table.name().equalsIgnoreCase(name)).findAny();
  }

  public boolean spansAllSnapshots() {
    return name().startsWith("ALL_");
  }

  public Schema schema(TableMetadata table) {
    return Schema.of(definition(table).type());
  }

  /** Finds the work, and spreads it over the cluster. Tasks return only rows that match. */
  public List<InspectTask> plan(Inspection request, int parallelism) {
    Definition definition = definition(request.table());
    Schema schema = Schema.of(definition.type());
    List<RowSource> sources = definition.sources(request);
    long target =
        request.table().settings().longAtLeast(1, "read.split.metadata-target-size", 32L << 20);
    double total = sources.stream().mapToDouble(RowSource::weight).sum();
    double share = Math.min((double) target, Math.max(MIN_TASK_BYTES, total / parallelism));
    return Shares.deal(sources, RowSource::weight, share).stream()
        .map(group -> new InspectTask(schema, request.projection(), request.filter(), group))
        .toList();
  }

  private Definition definition(TableMetadata table) {
    boolean all = spansAllSnapshots();
    return switch (this) {
      case SNAPSHOTS -> HistoryTable.SNAPSHOTS;
      case HISTORY -> HistoryTable.HISTORY;
      case REFS -> HistoryTable.REFS;
      case METADATA_LOG_ENTRIES -> HistoryTable.METADATA_LOG;
      case MANIFESTS, ALL_MANIFESTS -> new ManifestsTable(all);
      case ENTRIES, ALL_ENTRIES -> FilesTable.entries(table, all);
      case FILES, ALL_FILES -> FilesTable.files(table, all, manifest -> true);
      case DATA_FILES, ALL_DATA_FILES ->
          FilesTable.files(table, all, manifest -> !manifest.holdsDeletes());
      case DELETE_FILES, ALL_DELETE_FILES ->
          FilesTable.files(table, all, ManifestFile::holdsDeletes);
      case PARTITIONS -> new PartitionsTable(PartitionColumn.of(table));
      case POSITION_DELETES -> new PositionDeletesTable(table);
    };
  }

  /** The name that users write. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
