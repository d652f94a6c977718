package dev.serac.servers.cluster;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.commit.Read;
import dev.serac.filter.Truth;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.manifest.ContentFile;
import dev.serac.partition.Partition;
import dev.serac.servers.cluster.Application.Outcome;
import dev.serac.servers.cluster.TrapFileSystem.Trap;
import dev.serac.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Every kind of work that leaves the driver, on separate executor JVMs with speculation on. Nothing
 * counts as small enough for the driver, so bitmaps and MERGE's source travel through storage.
 */
@Tag("external")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClusterContract {
  private static final String REWRITE_ALL = "options => map('rewrite-all', 'true')";

  private Application spark;

  /** The arguments of {@code spark-submit} that choose the serializer and name the driver. */
  abstract List<String> driver();

  @BeforeAll
  void submit() throws IOException {
    spark = new Application(driver());
  }

  @AfterAll
  void stop() throws Exception {
    spark.close();
  }

  @Test
  void overwritesReplaceFilesAndPartsOfFiles() throws IOException {
    Twin table = new Twin(spark, "overwritten", "PARTITIONED BY (part)");
    table.insert(0, 300);

    String partition = Twin.rows(300, 400, "whole") + " WHERE id % 3 = 1";
    sql("SET spark.sql.sources.partitionOverwriteMode = dynamic");
    sql("INSERT OVERWRITE %s %s", table.name, partition);
    sql("RESET spark.sql.sources.partitionOverwriteMode");
    table.expectNo("part = 1");
    table.expectAlso(partition);

    String some = Twin.rows(0, 50, "some");
    assertRanJob(
        "Keep the rows", sql("INSERT INTO %s REPLACE WHERE id < 100 %s", table.name, some));
    table.expectNo("id < 100");
    table.expectAlso(some);
    table.assertRight();
  }

  @ParameterizedTest
  @CsvSource({"copy-on-write, 2, parquet", "merge-on-read, 2, orc", "merge-on-read, 3, avro"})
  void rowsChangeAndTheFeedShowsIt(String mode, int version, String format) throws IOException {
    Twin table =
        new Twin(
            spark,
            format,
            """
            PARTITIONED BY (bucket(2, id)) TBLPROPERTIES ('format-version' = %d, 'write.format.default' = '%s',
            'write.delete.mode' = '%s', 'write.update.mode' = '%3$s', 'write.merge.mode' = '%3$s')"""
                .formatted(version, format, mode));
    table.insert(0, 300);
    table.delete("id % 10 = 0");
    table.update("id % 10 = 1");
    assertRanJob("MERGE on", table.merge(200, 400));

    assertThat(folderOf(format).resolve("metadata/scratch")).isDirectory();
    table.assertRight();
    table.assertRowsOf(
        """
        SELECT id, part, note FROM %s.changes GROUP BY id, part, note
        HAVING sum(IF(_change_type = 'INSERT', 1, -1)) != 0"""
            .formatted(table.name));
  }

  @Test
  void executorsPlanAScanAndApplyEqualityDeletes() throws IOException {
    Twin table =
        new Twin(spark, "keyed", "TBLPROPERTIES ('read.data-planning-mode' = 'distributed')");
    table.insert(0, 300);
    sql("CREATE TABLE local.db.keys USING iceberg AS SELECT id FROM range(0, 300, 4, 1)");
    deleteKeys("keyed", sql("SELECT file_path FROM local.db.keys.files").rows().get(0), 75);
    table.expectNo("id % 4 = 0");

    Outcome count = sql("SELECT count(*) FROM %s WHERE id >= 200", table.name);
    assertRanJob("Plan the scan", count);
    assertThat(count.rows()).containsExactly("75");
    table.assertRight();
  }

  @Test
  void proceduresAndMetadataTablesRunOnExecutors() throws IOException {
    Twin table =
        new Twin(
            spark,
            "kept",
            "PARTITIONED BY (part) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.delete.granularity' = 'partition')");
    table.insert(0, 150);
    table.insert(150, 300);
    table.delete("id % 10 = 0");
    assertThat(sql("SELECT count(*) FROM %s.position_deletes", table.name).rows())
        .containsExactly("30");
    assertThat(sql("SELECT record_count FROM %s.partitions", table.name).rows())
        .containsExactly("100", "100", "100");
    assertThat(sql("SELECT status FROM %s.all_entries", table.name).rows()).hasSize(9);

    assertThat(call("rewrite_manifests('db.kept')")).containsExactly("2,1");
    assertThat(call("rewrite_position_delete_files('db.kept', %s)", REWRITE_ALL).get(0))
        .startsWith("3,3,");
    assertThat(call("rewrite_table_path('db.kept', '%s', '/elsewhere')", spark.folder).get(0))
        .endsWith(",6");
    assertThat(call("rewrite_data_files('db.kept', %s)", REWRITE_ALL).get(0)).startsWith("6,3,");
    assertThat(
            call("rewrite_data_files('db.kept', sort_order => 'zorder(id, note)', %s)", REWRITE_ALL)
                .get(0))
        .startsWith("3,3,");
    assertThat(Path.of(call("compute_table_stats('db.kept')").get(0))).isNotEmptyFile();
    assertThat(Path.of(call("compute_partition_stats('db.kept')").get(0))).isNotEmptyFile();
    sql("CALL local.system.create_changelog_view('db.kept', net_changes => true)");
    table.assertRowsOf("SELECT id, part, note FROM kept_changes");
    assertThat(call("expire_snapshots('db.kept', now())").get(0)).startsWith("9,6,0,");

    Path orphan = Files.createFile(folderOf("kept").resolve("data/part=0/orphan.parquet"));
    Files.setLastModifiedTime(orphan, FileTime.fromMillis(0));
    assertThat(call("remove_orphan_files('db.kept')")).containsExactly(orphan.toString());
    assertThat(call("maintain('db.kept')")).hasSize(5);
    assertThat(call("check_table('db.kept')")).isEmpty();
    table.assertRight();
  }

  @Test
  void importsReadFootersOnExecutors() throws IOException {
    String rows = Twin.rows(0, 100, "imported");
    sql("CREATE TABLE plain USING parquet AS %s", rows);
    Twin table = new Twin(spark, "imported", "");
    table.expectAlso(rows);

    assertThat(call("add_files('db.imported', 'default.plain')")).containsExactly("2,1");
    assertThat(call("snapshot('default.plain', 'db.borrowed')")).containsExactly("2");
    assertRanJob("Import files", sql("CALL spark_catalog.system.migrate('default.plain')"));
    table.assertRight();
    table.assertRowsOf("SELECT * FROM local.db.borrowed");
    table.assertRowsOf("SELECT * FROM plain");
  }

  @Test
  void aSpeculativeAttemptWinsAndTheSlowOneDeletesItsFile() throws Exception {
    Twin table = trapped("slow");

    Outcome insert = spring(Trap.STALL, table, () -> table.insert(0, 300));

    assertThat(insert.events())
        .anyMatch(
            event ->
                event.matches(
                    ".*\"Reason\":\"Success\".*\"Speculative\":true.*\"Records Written\":150.*"));
    spark.driver.awaitReady(
        () -> {
          checkState(Files.notExists(victim()), "The slow attempt's file is still there");
          return victim();
        });
    table.assertRight();
  }

  @Test
  void anExecutorDiesInAWriteAMergeACompactionAndAStream() throws Exception {
    Twin table = trapped("mortal");
    kill(table, () -> table.insert(0, 300));
    kill(table, () -> table.merge(200, 400));
    kill(
        table,
        () ->
            sql(
                "CALL local.system.rewrite_data_files('db.mortal', sort_order => 'note', %s)",
                REWRITE_ALL));
    table.insert(400, 500);
    table.assertRight();

    Twin copy = trapped("streamed");
    kill(
        copy,
        () -> sql("STREAM %s %s %s", table.name, copy.name, spark.folder.resolve("checkpoint")));
    table.assertRowsOf("SELECT * FROM " + copy.name);
    assertThat(call("check_table('db.streamed', deep => true)"))
        .noneMatch(row -> row.startsWith("error"));
  }

  private Twin trapped(String name) throws IOException {
    return new Twin(
        spark,
        name,
        "TBLPROPERTIES ('write.data.path' = 'trap:%s/data')".formatted(folderOf(name)));
  }

  private void kill(Twin table, Callable<Outcome> statement) throws Exception {
    assertThat(spring(Trap.KILL, table, statement).events())
        .anyMatch(event -> event.contains("\"Reason\":\"ExecutorLostFailure\""));
    assertThat(victim()).isNotEmptyFile();
  }

  /** Runs a statement into a trap, and checks that no snapshot has the trapped attempt's file. */
  private Outcome spring(Trap trap, Twin table, Callable<Outcome> statement) throws Exception {
    Path set = Files.createFile(spark.folder.resolve(trap.name()));
    Outcome outcome = statement.call();
    assertThat(set).doesNotExist();
    assertThat(sql("SELECT file_path FROM %s.all_files", table.name).rows())
        .isNotEmpty()
        .allMatch(path -> path.startsWith("trap:" + spark.folder))
        .doesNotContain("trap:" + victim());
    return outcome;
  }

  private Path victim() throws IOException {
    return Path.of(Files.readString(spark.folder.resolve(TrapFileSystem.VICTIM)));
  }

  /** Commits a file of ids as equality deletes, which Spark never writes. */
  private void deleteKeys(String name, String file, int count) throws IOException {
    Settings catalog =
        new Settings(Map.of("type", "hadoop", "warehouse", spark.folder + "/warehouse"));
    Table table =
        Catalogs.open("local", catalog, new Configuration())
            .load(new TableName(List.of("db"), name));
    FileMetrics metrics = FileMetrics.of(count, Files.size(Path.of(file)));
    Committer.commit(
        table,
        Operation.changeRows(
                Read.of(
                    table.metadata().currentSnapshot().orElseThrow(),
                    Truth.TRUE,
                    Read.Isolation.SNAPSHOT))
            .add(
                List.of(
                    ContentFile.equalityDeletes(
                        file, FileFormat.PARQUET, Partition.of(0), metrics, List.of(1))))
            .build());
  }

  /** The rows of a procedure, which must have run a job. */
  private List<String> call(String procedure, Object... arguments) throws IOException {
    Outcome outcome = sql("CALL local.system." + procedure, arguments);
    assertRanJob("", outcome);
    return outcome.rows();
  }

  private static void assertRanJob(String description, Outcome outcome) {
    assertThat(
            outcome.events().stream()
                .anyMatch(
                    event ->
                        event.contains("\"SparkListenerJobStart\"")
                            && event.contains("\"spark.job.description\":\"" + description)))
        .as("a job '%s' ran for %s", description, outcome.rows())
        .isTrue();
  }

  private Outcome sql(String text, Object... arguments) throws IOException {
    return spark.run(text.formatted(arguments));
  }

  private Path folderOf(String table) {
    return spark.folder.resolve("warehouse/db/" + table);
  }
}
