package dev.serac.data.write;

import dev.serac.format.FileFormat;
import dev.serac.format.MetricsModes;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.TableProperties;
import dev.serac.partition.Partition;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.SortOrder;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.Storage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All that a task needs to write a table's files.
 *
 * @param schema the columns of the batches, and so of the files
 * @param tableOrder the table's sort order, whose columns always get bounds
 * @param sortOrderId the order that the caller promises for each partition's rows
 * @param settings the table's properties, with whatever this write overrides
 */
public record WriteSpec(
    Storage storage,
    String tableLocation,
    Schema schema,
    PartitionSpec spec,
    SortOrder tableOrder,
    int sortOrderId,
    Settings settings)
    implements Serializable {
  public static final String TARGET_FILE_SIZE = "write.target-file-size-bytes";

  /** Writes unsorted rows under a table's current schema and spec. */
  public static WriteSpec of(TableMetadata table, Storage storage) {
    return new WriteSpec(
        storage,
        table.location(),
        table.schema(),
        table.spec(),
        table.sortOrder(),
        SortOrder.UNSORTED.id(),
        table.settings());
  }

  public WriteSpec withSchema(Schema other) {
    return new WriteSpec(storage, tableLocation, other, spec, tableOrder, sortOrderId, settings);
  }

  /** Also writes columns that are not the table's, such as {@code _row_id}, after the others. */
  public WriteSpec withExtraColumns(Field... extra) {
    List<Field> columns = new ArrayList<>(schema.columns());
    columns.addAll(List.of(extra));
    return withSchema(
        new Schema(schema.id(), new StructType(columns), schema.identifierFieldIds()));
  }

  public WriteSpec withSpec(PartitionSpec other) {
    return new WriteSpec(storage, tableLocation, schema, other, tableOrder, sortOrderId, settings);
  }

  public WriteSpec withSortOrderId(int id) {
    return new WriteSpec(storage, tableLocation, schema, spec, tableOrder, id, settings);
  }

  public WriteSpec withSettings(Map<String, String> overrides) {
    return new WriteSpec(
        storage, tableLocation, schema, spec, tableOrder, sortOrderId, settings.with(overrides));
  }

  /** The same write with each {@code write.delete.X} setting in place of {@code write.X}. */
  public WriteSpec forDeletes() {
    Map<String, String> overrides =
        new HashMap<>(Map.of(TARGET_FILE_SIZE, Long.toString(64 << 20)));
    settings.under("write.delete.").forEach((key, value) -> overrides.put("write." + key, value));
    return withSettings(overrides);
  }

  public FileFormat format() {
    return TableProperties.fileFormat(settings);
  }

  public long targetFileSize() {
    return settings.longAtLeast(1, TARGET_FILE_SIZE, 512 << 20);
  }

  public MetricsModes metricsModes() {
    return MetricsModes.of(settings, schema, tableOrder);
  }

  /** A path that no other file has, for a partition of this write's spec. */
  public String newLocation(Partition partition, FileFormat format) {
    return FileLocations.newFile(this, partition, format);
  }
}
