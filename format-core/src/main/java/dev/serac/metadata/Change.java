package dev.serac.metadata;

import dev.serac.partition.PartitionSpec;
import dev.serac.partition.SortOrder;
import dev.serac.schema.Schema;
import java.util.Map;
import java.util.Set;

/**
 * One step from a table's metadata to its next version: one of the REST protocol's updates, so that
 * all catalogs share a path. {@link Changes} works out the steps, and the ids, for common edits.
 */
public sealed interface Change {
  /** Whether this changes how rows are typed, partitioned or sorted. */
  default boolean changesLayout() {
    return this instanceof OfLayout;
  }

  /** A change to schemas, specs or sort orders. */
  sealed interface OfLayout extends Change {}

  /** A change to snapshots, refs or their statistics. */
  sealed interface OfHistory extends Change {}

  record AssignUuid(String uuid) implements Change {}

  record UpgradeFormatVersion(int formatVersion) implements Change {}

  record SetLocation(String location) implements Change {}

  record SetProperties(Map<String, String> updates) implements Change {}

  record RemoveProperties(Set<String> removals) implements Change {}

  record AddSchema(Schema schema) implements OfLayout {}

  record SetCurrentSchema(int schemaId) implements OfLayout {}

  record RemoveSchemas(Set<Integer> schemaIds) implements OfLayout {}

  record AddSpec(PartitionSpec spec) implements OfLayout {}

  record SetDefaultSpec(int specId) implements OfLayout {}

  record RemoveSpecs(Set<Integer> specIds) implements OfLayout {}

  record AddSortOrder(SortOrder sortOrder) implements OfLayout {}

  record SetDefaultSortOrder(int sortOrderId) implements OfLayout {}

  record AddSnapshot(Snapshot snapshot) implements OfHistory {}

  /** Also removes the snapshots' statistics, and any ref to them. */
  record RemoveSnapshots(Set<Long> snapshotIds) implements OfHistory {}

  record SetRef(String name, Ref ref) implements OfHistory {}

  record RemoveRef(String name) implements OfHistory {}

  record SetStatistics(StatisticsFile file) implements OfHistory {}

  record SetPartitionStatistics(PartitionStatisticsFile file) implements OfHistory {}
}
