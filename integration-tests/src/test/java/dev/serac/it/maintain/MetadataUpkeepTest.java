package dev.serac.it.maintain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.PartitionStatistics;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each library in turn maintains the same bytes, at the same place. */
class MetadataUpkeepTest extends SparkTest {
  private static final String FUTURE = "TIMESTAMP '2999-01-01'";
  private static final Path ORIGINAL = newFolder();

  private static String table;
  private static String name;

  /** Leaves position deletes from version 2, a deletion vector, a tag and a branch. */
  @BeforeAll
  static void writeHistory() throws IOException {
    table = newTable();
    name = table.substring("serac.".length());
    for (String statement :
        List.of(
            "CREATE TABLE %s (id BIGINT, p INT) USING iceberg PARTITIONED BY (p) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')",
            "INSERT INTO %s SELECT id, id %% 3 FROM range(0, 12, 1, 1)",
            "DELETE FROM %s WHERE id IN (1, 2)",
            "DELETE FROM %s WHERE p = 2",
            "ALTER TABLE %s CREATE TAG early",
            "ALTER TABLE %s SET TBLPROPERTIES ('format-version' = '3')",
            "INSERT INTO %s SELECT id, id %% 2 FROM range(20, 26, 1, 1)",
            "ALTER TABLE %s CREATE BRANCH side",
            "DELETE FROM %s WHERE id IN (3, 21)")) {
      apacheSql(statement, apache(table));
    }
    FileUtils.copyDirectory(folder(table).toFile(), ORIGINAL.toFile());
  }

  @BeforeEach
  void restore() throws IOException {
    FileUtils.deleteDirectory(folder(table).toFile());
    FileUtils.copyDirectory(ORIGINAL.toFile(), folder(table).toFile());
  }

  /** Asserts that a call has the same result in both libraries, and leaves the same state. */
  private List<List<Object>> callBoth(String call, Supplier<Object> state, Runnable prepare)
      throws IOException {
    prepare.run();
    Dataset<Row> theirs = apacheSql("CALL apache.system." + call, name);
    List<List<Object>> expected = rows(theirs);
    Object expectedState = state.get();
    restore();
    prepare.run();

    Dataset<Row> ours = sql("CALL serac.system." + call, name);

    assertThat(ours.schema().catalogString()).isEqualTo(theirs.schema().catalogString());
    assertThat(rows(ours).toString().replace("file:", ""))
        .isEqualTo(expected.toString().replace("file:", ""));
    assertThat(state.get()).isEqualTo(expectedState);
    assertSound(table);
    return expected;
  }

  private static List<String> stored() {
    return FileUtils.listFiles(folder(table).toFile(), null, true).stream()
        .filter(file -> !file.getName().startsWith("."))
        .map(File::getPath)
        .sorted()
        .toList();
  }

  /** The files, history and refs, and the rows that Apache Iceberg reads. */
  private static Object everything() {
    return List.of(
        stored(),
        rows("SELECT * FROM %s.history", table),
        rows("SELECT * FROM %s.refs ORDER BY name", table),
        content());
  }

  private static List<List<Object>> content() {
    return rows(apacheSql("SELECT id, _row_id FROM %s ORDER BY id", apache(table)));
  }

  private static void assertApacheIcebergWrites() {
    apacheSql("INSERT INTO %s VALUES (99, 0)", apache(table));
    assertThat(scalar("SELECT count(*) FROM %s", table)).isEqualTo(12L);
  }

  @Test
  void expireSnapshotsDeletesTheSameFiles() throws IOException {
    assertThat(
            rows("CALL serac.system.expire_snapshots('%s', %s, dry_run => true)", name, FUTURE)
                .get(0))
        .hasSize(7);

    List<Object> counts =
        callBoth(
                "expire_snapshots('%s', " + FUTURE + ", 1)",
                MetadataUpkeepTest::everything,
                () -> {})
            .get(0);

    assertThat(counts.get(0)).isEqualTo(1L);
    assertThat(scalar("SELECT count(*) FROM %s VERSION AS OF 'early'", table)).isEqualTo(7L);
    assertApacheIcebergWrites();
  }

  @Test
  void chosenSnapshotsExpireAlike() throws IOException {
    Object first = scalar("SELECT min_by(snapshot_id, committed_at) FROM %s.snapshots", table);
    callBoth(
        "expire_snapshots(table => '%%s', snapshot_ids => array(%d), clean_expired_metadata => true, max_concurrent_deletes => 2, stream_results => true)"
            .formatted(first),
        MetadataUpkeepTest::everything,
        () -> {});
    assertThat(column("SELECT snapshot_id FROM %s.snapshots", table)).doesNotContain(first);
  }

  private static File plantOrphan() {
    File orphan = folder(table).resolve("data/p=0/orphan.parquet").toFile();
    Storage storage = new LocalStorage();
    storage.write(orphan.getPath(), new byte[5]);
    storage.write(orphan.getPath() + ".young", new byte[5]);
    assertThat(orphan.setLastModified(0)).isTrue();
    return orphan;
  }

  @Test
  void removeOrphanFilesDeletesTheSameFiles() throws IOException {
    assertThat(
            callBoth(
                "remove_orphan_files('%s')",
                MetadataUpkeepTest::everything, MetadataUpkeepTest::plantOrphan))
        .hasSize(1);
  }

  @Test
  void orphansCanBePreviewedOrTakenFromAView() {
    File orphan = plantOrphan();
    sql(
        "CREATE OR REPLACE TEMP VIEW inventory AS SELECT '%s' AS file_path, TIMESTAMP '2000-01-01' AS last_modified",
        orphan);

    assertThatThrownBy(() -> sql("CALL serac.system.remove_orphan_files('%s', now())", name))
        .hasMessageContaining("24 hours");
    assertThat(
            rows(
                "CALL serac.system.remove_orphan_files('%s', dry_run => true, with_sizes => true)",
                name))
        .singleElement()
        .matches(
            found -> found.get(0).toString().endsWith(orphan.getPath()) && found.get(1).equals(5L));
    assertThat(
            column(
                "CALL serac.system.remove_orphan_files('%s', file_list_view => 'inventory')", name))
        .containsExactly(orphan.getPath());
    assertThat(orphan).doesNotExist();
  }

  @Test
  void rewriteManifestsLeavesTheSameEntries() throws IOException {
    Supplier<Object> entries =
        () ->
            List.of(
                rows(
                    """
 SELECT status, snapshot_id, sequence_number, file_sequence_number, readable_metrics, data_file.file_path,
   data_file.partition, data_file.first_row_id, data_file.content_offset, data_file.referenced_data_file
 FROM %s.entries ORDER BY file_path, content_offset
 """,
                    table),
                rows(
                    "SELECT operation, summary['manifests-replaced'], summary['total-records'] FROM %s.snapshots",
                    table),
                content());

    assertThat(callBoth("rewrite_manifests('%s')", entries, () -> {}).get(0).get(1)).isEqualTo(2);
    assertApacheIcebergWrites();
  }

  private static List<List<Object>> partitionStatistics() throws IOException {
    Table loaded =
        new HadoopTables(spark.sessionState().newHadoopConf()).load(folder(table).toString());
    List<List<Object>> rows = new ArrayList<>();
    try (var statistics = loaded.newPartitionStatisticsScan().scan()) {
      for (PartitionStatistics each : statistics) {
        rows.add(
            row(
                each.partition().get(0, Integer.class),
                each.specId(),
                each.dataRecordCount(),
                each.dataFileCount(),
                each.totalDataFileSizeInBytes(),
                each.positionDeleteRecordCount(),
                each.positionDeleteFileCount(),
                each.dvCount(),
                each.lastUpdatedAt(),
                each.lastUpdatedSnapshotId()));
      }
    }
    return rows;
  }

  @Test
  void apacheIcebergReadsTheSamePartitionStatistics() throws IOException {
    apacheSql("CALL apache.system.compute_partition_stats('%s')", name);
    List<List<Object>> expected =
        partitionStatistics().stream().filter(each -> !each.get(3).equals(0)).toList();
    restore();

    Object file = scalar("CALL serac.system.compute_partition_stats('%s')", name);

    assertThat(partitionStatistics()).hasSizeGreaterThan(1).isEqualTo(expected);
    assertThat(scalar("CALL serac.system.compute_partition_stats('%s')", name)).isEqualTo(file);
  }

  private static Path local(String path) {
    return Path.of(path.replaceFirst("^file:", ""));
  }

  private static List<String> targets(List<Object> result) throws IOException {
    return Files.readAllLines(local((String) result.get(1))).stream()
        .map(line -> line.split(",")[1])
        .sorted()
        .toList();
  }

  private static void copy(List<Object> result) throws IOException {
    for (String line : Files.readAllLines(local((String) result.get(1)))) {
      FileUtils.copyFile(local(line.split(",")[0]).toFile(), local(line.split(",")[1]).toFile());
    }
  }

  @Test
  void rewriteTablePathStagesACopyThatStandsAlone() throws IOException {
    String moved = newTable();
    String source =
        new HadoopTables(spark.sessionState().newHadoopConf())
            .load(folder(table).toString())
            .location();
    String call =
        "CALL %s.system.rewrite_table_path(table => '"
            + name
            + "', source_prefix => '"
            + source
            + "', target_prefix => '"
            + folder(moved)
            + "'%s)";
    // Apache Iceberg fails on a table that was upgraded to version 3, so this stops before that.
    String early = ", end_version => 'v5.metadata.json'";
    List<Object> theirs = rows(apacheSql(call, "apache", early)).get(0);
    List<Object> ours = rows(call, "serac", early).get(0);
    assertThat(List.of(ours.get(0), ours.get(2), ours.get(3)))
        .containsExactly(theirs.get(0), theirs.get(2), theirs.get(3));
    assertThat(targets(ours)).isEqualTo(targets(theirs));
    Path staging = newFolder();
    String unlisted = early + ", staging_location => '" + staging + "', create_file_list => false";
    assertThat(rows(call, "serac", unlisted).get(0).get(1)).isEqualTo("N/A");
    assertThat(staging).isDirectoryRecursivelyContaining("glob:**/v5.metadata.json");
    copy(ours);

    sql("ALTER TABLE %s ADD COLUMN later STRING", table);
    sql("INSERT INTO %s VALUES (50, 0, 'x')", table);
    List<Object> increment = rows(call, "serac", ", start_version => '" + ours.get(0) + "'").get(0);
    assertThat(targets(increment)).isNotEmpty().doesNotContainAnyElementsOf(targets(ours));
    copy(increment);
    List<List<Object>> expected = content();
    FileUtils.deleteDirectory(folder(table).toFile());

    assertSound(moved);
    assertThat(rows(apacheSql("SELECT id, _row_id FROM %s ORDER BY id", apache(moved))))
        .isEqualTo(expected);
    assertThat(rows(apacheSql("SELECT id FROM %s VERSION AS OF 'early'", apache(moved))))
        .hasSize(7);
  }

  @Test
  void eachPieceOfAdviceIsMendedByItsCall() {
    String worn =
        createTable(
            "id BIGINT",
            "TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read', 'history.expire.max-snapshot-age-ms' = '0')");
    for (int i = 0; i < 12; i++) {
      sql("INSERT INTO %s VALUES (%d), (-1)", worn, i);
    }
    sql("DELETE FROM %s WHERE id = 3", worn);
    List<List<Object>> advice = rows("CALL serac.system.check_table('%s')", worn);

    assertThat(advice)
        .extracting(found -> found.get(1))
        .containsExactly("small_files", "delete_load", "many_manifests", "old_snapshots");
    advice.forEach(found -> sql((String) found.get(4)));
    assertThat(rows("CALL serac.system.check_table('%s', deep => true)", worn)).isEmpty();
  }
}
