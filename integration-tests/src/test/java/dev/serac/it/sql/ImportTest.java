package dev.serac.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class ImportTest extends SparkTest {
  private static final String COLUMNS = "id INT, s STRUCT<name: STRING>, p STRING";
  private static final String ROWS =
      "VALUES (1, named_struct('name', 'x'), '007'), (2, NULL, 'a b/c'), (3, NULL, NULL) AS v(id, s, p)";
  private static final List<List<Object>> EXPECTED =
      List.of(row(1, row("x"), "007"), row(2, null, "a b/c"), row(3, null, null));

  private static String sparkTable(String format) {
    String table = "spark_catalog.default." + newName();
    sql("CREATE TABLE %s (%s) USING %s PARTITIONED BY (p)", table, COLUMNS, format);
    sql("INSERT INTO %s SELECT * FROM %s", table, ROWS);
    return table;
  }

  private static Path managedFolder(String table) {
    return WAREHOUSE.resolveSibling("spark-warehouse").resolve(table.split("\\.")[2]);
  }

  private static String folderOf(String query, String format, String... partitions) {
    Path folder = newFolder();
    sql(query).coalesce(1).write().format(format).partitionBy(partitions).save(folder.toString());
    return "`" + format + "`.`" + folder + "`";
  }

  private static List<List<Object>> addFiles(String table, String source, String more) {
    return rows("CALL serac.system.add_files('%s', '%s'%s)", table, source, more);
  }

  private static List<List<Object>> files(String table) {
    return rows(
        "SELECT file_path, file_format, partition, record_count, file_size_in_bytes,"
            + " lower_bounds[1], upper_bounds[1], null_value_counts[1] FROM %s.files ORDER BY 1",
        apache(table));
  }

  private static void assertHoldsTheRows(String table) {
    assertSound(table);
    assertThat(rows("SELECT * FROM %s ORDER BY id", table)).isEqualTo(EXPECTED);
    assertThat(rows("SELECT * FROM %s ORDER BY id", apache(table))).isEqualTo(EXPECTED);
  }

  @Test
  void addingATablesFilesEqualsApacheIcebergs() {
    for (String format : List.of("parquet", "orc")) {
      String source = sparkTable(format);
      String ours = createTable(COLUMNS, "PARTITIONED BY (p)");
      String theirs = createTable(COLUMNS, "PARTITIONED BY (p)");

      apacheAddFiles(theirs, source, format);

      assertThat(addFiles(ours, source, "")).containsExactly(row(3L, 3L));

      assertHoldsTheRows(ours);
      assertThat(files(ours)).isEqualTo(files(theirs));
    }
  }

  /** Apache Iceberg's session has a metastore of its own, so it gets the table's folder. */
  private static void apacheAddFiles(String table, String source, String format) {
    Path folder = managedFolder(source);
    apacheSql("CALL apache.system.add_files('%s', '`%s`.`%s`')", apache(table), format, folder);
  }

  @Test
  void aFolderIsAddedByPartitionAndNeverTwice() {
    String source = folderOf("SELECT * FROM " + ROWS, "parquet", "p");
    String table = createTable(COLUMNS, "PARTITIONED BY (p)");

    assertThat(addFiles(table, source, ", partition_filter => map('P', '007')"))
        .containsExactly(row(1L, 1L));
    assertThatThrownBy(() -> addFiles(table, source.replace("`/", "`file:///"), ""))
        .hasMessageContaining("already has the file");
    assertThatThrownBy(() -> addFiles(table, source, ", map('p', '7')"))
        .hasMessageContaining("No partition");
    addFiles(
        table, source, ", map('p', 'a b/c'), check_duplicate_files => false, parallelism => 2");
    addFiles(table, source, ", map('p', '__HIVE_DEFAULT_PARTITION__')");

    assertHoldsTheRows(table);
  }

  @Test
  void columnsMatchInAnyLetterCase() throws IOException {
    String table = createTable("userId INT, s STRUCT<Name: STRING>");
    String query = "SELECT 1 AS userid, named_struct('NAME', 'x') AS S";
    Schema inner = SchemaBuilder.record("s").fields().requiredString("name").endRecord();
    Schema record =
        SchemaBuilder.record("r")
            .fields()
            .requiredInt("USERID")
            .name("s")
            .type(inner)
            .noDefault()
            .endRecord();
    Path avro = Files.createDirectories(newFolder());
    try (var writer = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>(record))) {
      writer.create(record, avro.resolve("0.avro").toFile());
      writer.append(
          new GenericRecordBuilder(record)
              .set("USERID", 1)
              .set("s", new GenericRecordBuilder(inner).set("name", "x").build())
              .build());
    }

    addFiles(table, folderOf(query, "parquet"), "");
    addFiles(table, folderOf(query, "orc"), "");
    addFiles(table, "avro.`" + avro + "`", "");

    assertThat(rows("SELECT * FROM %s WHERE userId = 1", table))
        .hasSize(3)
        .containsOnly(row(1, row("x")));
  }

  @Test
  void filesThatWouldBeMisreadAreRefused() {
    String table = createTable("id INT NOT NULL, v INT");
    String swapped = createTable("v INT, id INT");
    sql("INSERT INTO %s VALUES (1, 2)", swapped);

    Map.of(
            folderOf("SELECT 'one' AS id", "parquet"),
            "cannot be read as int",
            folderOf("SELECT CAST(NULL AS INT) AS id", "parquet"),
            "required column id",
            folderOf("SELECT 2 AS v", "parquet"),
            "lacks the required column id",
            folderOf("SELECT 2 AS v", "orc"),
            "lacks the required column id",
            folderOf("SELECT 1 AS _col0", "orc"),
            "none of its columns",
            folderOf("SELECT 1 AS id, 2 AS v", "parquet", "v"),
            "partitioned by [v]",
            "parquet.`" + folder(swapped) + "/data`",
            "field id",
            "parquet.`" + newFolder() + "`",
            "no files",
            swapped,
            "spark_catalog.database.table")
        .forEach(
            (source, error) ->
                assertThatThrownBy(() -> addFiles(table, source, "")).hasMessageContaining(error));
    assertThat(rows("SELECT * FROM %s.snapshots", table)).isEmpty();
  }

  @Test
  void noCleanUpDeletesTheSourcesFiles() {
    String source = sparkTable("parquet");
    String table = createTable(COLUMNS, "PARTITIONED BY (p)");
    addFiles(table, source, "");

    sql("DELETE FROM %s WHERE p = '007'", table);
    sql("CALL serac.system.expire_snapshots('%s', now() + INTERVAL 1 DAY)", table);
    sql("DROP TABLE %s PURGE", table);

    sql("REFRESH TABLE %s", source);
    assertThat(rows("SELECT * FROM %s ORDER BY id", source)).isEqualTo(EXPECTED);
  }

  @Test
  void aSnapshotChangesApartFromItsSource() {
    String source = sparkTable("parquet");
    String table = newTable();

    assertThat(
            rows(
                "CALL serac.system.snapshot('%s', '%s', properties => map('a', 1))", source, table))
        .containsExactly(row(3L));

    assertHoldsTheRows(table);
    assertThat(CatalogTest.properties(table))
        .containsAllEntriesOf(Map.of("gc.enabled", "false", "snapshot", "true", "a", "1"));
    sql("DELETE FROM %s WHERE id = 1", apache(table));
    assertThat(column("SELECT id FROM %s", table)).containsExactlyInAnyOrder(2, 3);
    assertThatThrownBy(() -> sql("DROP TABLE %s PURGE", table)).hasMessageContaining("gc.enabled");
    assertThat(rows("SELECT * FROM %s ORDER BY id", source)).isEqualTo(EXPECTED);
  }

  private static SparkSession withSessionCatalog() {
    SparkSession session = spark.newSession();
    session.conf().set("spark.sql.catalog.spark_catalog", "dev.serac.spark.SeracSessionCatalog");
    session.conf().set("spark.sql.catalog.spark_catalog.type", "hadoop");
    session.conf().set("spark.sql.catalog.spark_catalog.warehouse", WAREHOUSE.toString());
    return session;
  }

  @Test
  void migratingAManagedTableKeepsItsFilesWhenTheBackupIsDropped() {
    SparkSession session = withSessionCatalog();
    String name = sparkTable("parquet").substring("spark_catalog.".length());

    assertThat(rows(session.sql("CALL system.migrate('" + name + "', drop_backup => true)")))
        .containsExactly(row(3L));

    assertScannedBySerac(session.table(name));
    assertHoldsTheRows("serac." + name);
    assertThat(spark.catalog().tableExists(name + "_backup_")).isFalse();
  }

  @Test
  void theBackupTakesTheNameThatIsGiven() {
    String source = sparkTable("parquet");
    String backup = newName();

    withSessionCatalog()
        .sql(
            "CALL system.migrate('%s', backup_table_name => '%s', ignore_missing_files => true)"
                .formatted(source, backup));

    assertThat(rows("SELECT * FROM spark_catalog.default.%s ORDER BY id", backup))
        .isEqualTo(EXPECTED);
  }

  @Test
  void aFailedMigrationPutsTheSourceBack() throws IOException {
    SparkSession session = withSessionCatalog();
    String source = sparkTable("parquet");
    String call = "CALL spark_catalog.system.migrate('" + source + "')";
    Path folder = managedFolder(source);
    Path stray = Files.writeString(folder.resolve("p=007/stray"), "not a Parquet file at all");

    assertThatThrownBy(() -> session.sql(call)).hasMessageContaining("stray");

    Files.delete(stray);
    assertThat(rows("DESCRIBE EXTENDED %s", source)).contains(row("Type", "MANAGED", ""));
    session.sql(call);
    assertThat(rows("SELECT * FROM %s_backup_ ORDER BY id", source)).isEqualTo(EXPECTED);
  }

  @Test
  void aRequiredColumnMayBeLeftToThePartition() {
    String table = createTable("id INT, p INT NOT NULL", "PARTITIONED BY (p)");
    addFiles(table, folderOf("SELECT 1 AS id, 2 AS p", "parquet", "p"), "");

    assertThat(rows("SELECT * FROM %s", table)).containsExactly(row(1, 2));
    assertThat(rows("CALL serac.system.check_table('%s', deep => true)", table)).isEmpty();
  }
}
