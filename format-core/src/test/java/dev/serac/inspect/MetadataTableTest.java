package dev.serac.inspect;

import static dev.serac.manifest.ApacheTable.STORAGE;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.filter.Filter;
import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.format.BatchReader;
import dev.serac.manifest.ApacheTable;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Bytes;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.storage.CopyingWorkers;
import dev.serac.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetadataTableTest {
  private ApacheTable apache;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    var schema =
        new org.apache.iceberg.Schema(
            optional(1, "id", Types.LongType.get()), optional(2, "p", Types.IntegerType.get()));
    apache = new ApacheTable(folder, 2, PartitionSpec.builderFor(schema).identity("p").build());
  }

  private String append(int partition, long id) {
    return apache.append(apache.metrics("id", 0, null, id, id), partition);
  }

  private Term column(MetadataTable kind, String... names) {
    return Term.of(kind.schema(apache.metadata()), names);
  }

  private List<InspectTask> plan(
      MetadataTable kind, StructType projection, Filter filter, int cores) {
    TableMetadata table = apache.metadata();
    Snapshot snapshot = table.currentSnapshot().orElse(null);
    return kind.plan(
        new Inspection(table, STORAGE, snapshot, projection, filter, CopyingWorkers.ALWAYS), cores);
  }

  /** One top-level column of the matching rows, read as an executor would. */
  private List<Object> read(MetadataTable kind, String column, Filter filter) {
    Schema schema = kind.schema(apache.metadata());
    StructType projection = schema.select(Set.of(schema.require(List.of(column)).field().id()));
    List<Object> values = new ArrayList<>();
    for (InspectTask task : plan(kind, projection, filter, 2)) {
      try (BatchReader reader = SerializationUtils.clone(task).open()) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          batch.toRows(projection).forEach(row -> values.add(row.get(0)));
        }
      }
    }
    return values;
  }

  @Test
  void aTableWithoutCommitsHasOnlyAMetadataLog() {
    for (MetadataTable kind : MetadataTable.values()) {
      String first = kind.schema(apache.metadata()).columns().get(0).name();
      assertThat(read(kind, first, Truth.TRUE))
          .hasSize(kind == MetadataTable.METADATA_LOG_ENTRIES ? 1 : 0);
    }
  }

  @Test
  void aFilterOnThePartitionLeavesOtherManifestsUnread() {
    append(1, 10);
    Snapshot first = apache.metadata().currentSnapshot().orElseThrow();
    String wanted = append(2, 20);
    STORAGE.delete(List.of(apache.manifests().list(first).get(0).path()));

    for (MetadataTable kind : List.of(MetadataTable.FILES, MetadataTable.ALL_DATA_FILES)) {
      assertThat(read(kind, "file_path", column(kind, "partition", "p").equal(2)))
          .containsExactly(Bytes.utf8(wanted));
    }
    MetadataTable entries = MetadataTable.ENTRIES;
    assertThat(
            read(
                entries,
                "sequence_number",
                column(entries, "data_file", "partition", "p").equal(2)))
        .containsExactly(2L);
    MetadataTable partitions = MetadataTable.PARTITIONS;
    assertThat(read(partitions, "record_count", column(partitions, "partition", "p").equal(2)))
        .containsExactly(10L);
  }

  @Test
  void aFilterOnTheReferringSnapshotLeavesOtherListsUnread() {
    append(1, 10);
    Snapshot first = apache.metadata().currentSnapshot().orElseThrow();
    append(2, 20);
    STORAGE.delete(List.of(apache.metadata().currentSnapshot().orElseThrow().manifestList()));
    MetadataTable kind = MetadataTable.ALL_MANIFESTS;

    assertThat(
            read(
                kind, "added_snapshot_id", column(kind, "reference_snapshot_id").equal(first.id())))
        .containsExactly(first.id());
  }

  @Test
  void filtersOnStatisticsThatAreNotProjected() {
    append(1, 10);
    String wanted = append(1, 20);
    Term lower = column(MetadataTable.FILES, "readable_metrics", "id", "lower_bound");

    assertThat(read(MetadataTable.FILES, "file_path", lower.greaterThan(15L)))
        .containsExactly(Bytes.utf8(wanted));
  }

  @Test
  void theTargetSizeSpreadsManifestsOverTasks() {
    append(1, 10);
    append(1, 20);
    assertThat(plan(MetadataTable.FILES, StructType.of(), Truth.TRUE, 8)).hasSize(1);

    apache.table().updateProperties().set("read.split.metadata-target-size", "1000").commit();
    assertThat(plan(MetadataTable.FILES, StructType.of(), Truth.TRUE, 8)).hasSize(2);
  }
}
