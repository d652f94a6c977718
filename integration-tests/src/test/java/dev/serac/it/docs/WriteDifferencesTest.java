package dev.serac.it.docs;

import static dev.serac.it.docs.Difference.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableProperties;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the differences in writing and streaming that docs/switching.md lists, on both engines. */
@Tag("external")
class WriteDifferencesTest {
  private static final String ANY_SCHEMA =
      " TBLPROPERTIES ('write.spark.accept-any-schema' = 'true')";
  private static final String MERGE_ON_READ =
      "CREATE TABLE $t TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read',"
          + " 'write.delete.isolation-level' = 'snapshot') AS SELECT id, 0 AS v FROM range(0, 4, 1, %d)";
  private static final String ALL = "SELECT * FROM $t ORDER BY 1";
  private static final String SNAPSHOTS = "SELECT count(*) FROM $t.snapshots";

  @ParameterizedTest
  @MethodSource({"writes", "races", "streams"})
  void isAsDocumented(Difference difference) {
    difference.check();
  }

  @Test
  void apacheIcebergsDefaultsAreAsDocumented() {
    assertThat(TableProperties.COMMIT_NUM_RETRIES_DEFAULT).isEqualTo(4);
    assertThat(CatalogProperties.UNIQUE_TABLE_LOCATION_DEFAULT).isFalse();
  }

  static Stream<Difference> writes() {
    return Stream.of(
        new Difference(
            "A write with `mergeSchema`",
            engine -> {
              engine.run("CREATE TABLE $t (a BIGINT)" + ANY_SCHEMA);
              var write =
                  engine
                      .query("SELECT id AS a, string(raise_error('boom' || id)) AS b FROM range(1)")
                      .writeTo(engine.table);
              assertThatThrownBy(write.option("mergeSchema", "true")::append)
                  .hasMessageContaining("boom");
              return engine.api().schema().columns().size();
            },
            "2",
            "1"),
        new Difference(
            "A nullable column",
            sql(
                "CREATE TABLE $t (a BIGINT NOT NULL)" + ANY_SCHEMA,
                "INSERT INTO $t SELECT nullif(id, 9) AS a FROM range(1)",
                ALL),
            "fails: should be required",
            "[[0]]"),
        new Difference(
            "`write.location-provider.impl`",
            sql(
                "CREATE TABLE $t TBLPROPERTIES ('write.location-provider.impl' = 'my.Paths') AS SELECT 1 AS a"),
            "fails: Unable to find a constructor",
            "fails: write.location-provider.impl"),
        new Difference(
            "A dynamic overwrite after",
            engine -> {
              engine.run(
                  "CREATE TABLE $t PARTITIONED BY (days(ts)) AS SELECT 'old' AS v, TIMESTAMP '2026-07-14 10:00:00' AS ts",
                  "ALTER TABLE $t REPLACE PARTITION FIELD ts_day WITH hours(ts)");
              engine
                  .query("SELECT 'new' AS v, TIMESTAMP '2026-07-14 10:00:00' AS ts")
                  .writeTo(engine.table)
                  .overwritePartitions();
              return engine.run("SELECT v FROM $t ORDER BY v");
            },
            "[[new], [old]]",
            "[[new]]"),
        new Difference(
            "The write option `partitionOverwriteMode",
            engine -> {
              engine.run("CREATE TABLE $t PARTITIONED BY (p) AS SELECT 1 AS p");
              engine
                  .query("SELECT 2 AS p")
                  .writeTo(engine.table)
                  .option("partitionOverwriteMode", "dynamic")
                  .overwrite(functions.lit(true));
              return engine.run(ALL);
            },
            "[[2]]",
            "[[1], [2]]"),
        new Difference(
            "An overwrite whose condition",
            sql(
                "CREATE TABLE $t AS SELECT id FROM range(0, 2, 1, 1)",
                "INSERT INTO $t REPLACE WHERE id = 1 VALUES (5)",
                ALL),
            "fails: some, but not all, rows match",
            "[[0], [5]]"),
        new Difference(
            "`save(path)`",
            engine -> {
              String format = engine.catalog.equals("serac") ? "serac" : "iceberg";
              engine
                  .session
                  .conf()
                  .set(
                      "spark.sql.catalog.default_iceberg", "org.apache.iceberg.spark.SparkCatalog");
              engine.session.conf().set("spark.sql.catalog.default_iceberg.type", "hadoop");
              engine
                  .session
                  .conf()
                  .set("spark.sql.catalog.default_iceberg.warehouse", engine.scratch().toString());
              engine
                  .query("SELECT 1 AS a")
                  .write()
                  .format(format)
                  .mode("overwrite")
                  .save(engine.folder().toString());
              return engine.run(ALL);
            },
            "fails: NOT_FOUND",
            "[[1]]"),
        new Difference(
            "DELETE, UPDATE or MERGE that changes nothing",
            sql("CREATE TABLE $t AS SELECT 1 AS a", "UPDATE $t SET a = 3 WHERE a = 2", SNAPSHOTS),
            "[[2]]",
            "[[1]]"),
        new Difference(
            "A new table under a relative",
            engine -> {
              String key = "spark.sql.catalog." + engine.catalog;
              Path relative = Path.of("").toAbsolutePath().relativize(engine.scratch());
              engine.session.conf().set(key + "_relative", engine.session.conf().get(key));
              engine.session.conf().set(key + "_relative.type", "hadoop");
              engine.session.conf().set(key + "_relative.warehouse", relative.toString());
              return engine.run(
                  "CREATE TABLE $c_relative.db.t AS SELECT 1 AS a",
                  "SELECT left(file_path, 1) FROM $c_relative.db.t.files");
            },
            "[[.]]",
            "[[/]]"));
  }

  static Stream<Difference> races() {
    String insert =
        "MERGE INTO $t t USING (SELECT %s AS id FROM range(1, 2, 1, 1)) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *";
    return Stream.of(
        new Difference(
            "Two concurrent insert-only",
            race(
                "CREATE TABLE $t AS SELECT 0L AS id",
                insert.formatted("pause(id)"),
                insert.formatted("id")),
            "[[0], [1], [1]]",
            "fails: added rows"),
        new Difference(
            "INSERT OVERWRITE that read",
            race(
                "CREATE TABLE $t AS SELECT 0L AS id",
                "INSERT OVERWRITE $t SELECT pause(id) FROM $t",
                "INSERT INTO $t VALUES (1)"),
            "[[0]]",
            "fails: added rows"),
        new Difference(
            "A merge-on-read DELETE",
            race(
                MERGE_ON_READ.formatted(1),
                "DELETE FROM $t WHERE pause(id) > 0",
                "UPDATE $t SET v = 1 WHERE id = 1"),
            "[[0, 0], [1, 1]]",
            "fails: deleted"),
        new Difference(
            "A merge-on-read UPDATE",
            race(
                MERGE_ON_READ.formatted(2),
                "UPDATE $t SET v = 1 WHERE pause(id) = 0",
                "DELETE FROM $t WHERE id = 3"),
            "fails: conflicting delete files",
            "[[0, 1], [1, 0], [2, 0]]"));
  }

  private static Difference.Scenario race(String create, String statement, String meanwhile) {
    return engine -> {
      engine.given(create).race(statement, meanwhile);
      return engine.run(ALL);
    };
  }

  static Stream<Difference> streams() {
    String[] expiredStart = {
      "CREATE TABLE $t AS SELECT 1 AS a",
      "INSERT INTO $t VALUES (2)",
      "CALL $c.system.expire_snapshots('$t', TIMESTAMP '2999-01-01')"
    };
    return Stream.of(
        new Difference(
            "A new stream",
            engine -> {
              engine.given(expiredStart).run("CREATE TABLE $t_copy (a INT)");
              engine.stream(
                  engine.session.readStream().table(engine.table),
                  engine.table + "_copy",
                  engine.scratch());
              return engine.run("SELECT a FROM $t_copy ORDER BY a");
            },
            "[[2]]",
            "[[1], [2]]"),
        new Difference(
            "A new stream",
            engine -> engine.given(expiredStart).run("SELECT a FROM $t.changes ORDER BY a"),
            "[[2]]",
            "[[1], [2]]"),
        new Difference(
            "`stream-from-timestamp` from before",
            engine -> {
              engine.given(expiredStart).run("CREATE TABLE $t_copy (a INT)");
              engine.stream(
                  engine
                      .session
                      .readStream()
                      .option("stream-from-timestamp", 1)
                      .table(engine.table),
                  engine.table + "_copy",
                  engine.scratch());
              return engine.run("SELECT a FROM $t_copy");
            },
            "[[2]]",
            "fails: expired"),
        new Difference(
            "A read of changes from",
            engine -> {
              long written =
                  engine
                      .given(
                          "CREATE TABLE $t AS SELECT 1 AS a",
                          "ALTER TABLE $t CREATE BRANCH b",
                          "INSERT INTO $t.branch_b VALUES (2)")
                      .api()
                      .snapshot("b")
                      .timestampMillis();
              return engine
                  .given("CALL $c.system.fast_forward('$t', 'main', 'b')")
                  .run(
                      "CALL $c.system.create_changelog_view('$t', 'since', map('start-timestamp', '%d'))"
                          .formatted(written + 1),
                      "SELECT a FROM since");
            },
            "[]",
            "[[2]]"),
        new Difference(
            "A delete or overwrite in an incremental",
            engine -> {
              long start =
                  engine
                      .given("CREATE TABLE $t AS SELECT 1 AS a")
                      .api()
                      .currentSnapshot()
                      .snapshotId();
              engine.run("INSERT OVERWRITE $t VALUES (2)");
              return engine
                  .session
                  .read()
                  .option("start-snapshot-id", start)
                  .table(engine.table)
                  .count();
            },
            "0",
            "fails: streaming-skip-overwrite-snapshots"),
        new Difference(
            "A micro-batch that is run again",
            WriteDifferencesTest::replayAfterExpiry,
            "[[1], [1], [2]]",
            "[[1], [2]]"),
        new Difference(
            "An empty micro-batch",
            engine -> {
              engine.given("CREATE TABLE $t_source AS SELECT 1 AS a", "CREATE TABLE $t (a INT)");
              engine.stream(
                  engine.session.readStream().table(engine.table + "_source").where("a % 2 = 0"),
                  engine.table,
                  engine.scratch());
              return engine.run(SNAPSHOTS);
            },
            "[[1]]",
            "[[0]]"),
        new Difference(
            "The `changes` table",
            engine ->
                engine
                    .given(MERGE_ON_READ.formatted(1), "DELETE FROM $t WHERE id = 1")
                    .run("SELECT count(*) FROM $t.changes"),
            "fails: Delete files are currently not supported",
            "[[5]]"),
        new Difference(
            "The `changes` table",
            engine ->
                engine
                    .given(
                        "CREATE TABLE $t AS SELECT id FROM range(0, 2, 1, 1)",
                        "DELETE FROM $t WHERE id = 1")
                    .run("SELECT count(*) FROM $t.changes WHERE id = 0"),
            "[[3]]",
            "[[1]]"));
  }

  /**
   * The driver dies before it logs a batch, and the batch's snapshot expires before the restart.
   */
  private static Object replayAfterExpiry(Engine engine) throws Exception {
    engine.given("CREATE TABLE $t_source AS SELECT 1 AS a", "CREATE TABLE $t (a INT)");
    Dataset<Row> source = engine.session.readStream().table(engine.table + "_source");
    Path checkpoint = engine.scratch();
    engine.stream(source, engine.table, checkpoint);
    Files.delete(checkpoint.resolve("commits/0"));
    Files.deleteIfExists(checkpoint.resolve("commits/.0.crc"));
    engine.given(
        "INSERT INTO $t VALUES (2)",
        "CALL $c.system.expire_snapshots('$t', TIMESTAMP '2999-01-01')");
    engine.stream(source, engine.table, checkpoint);
    return engine.run(ALL);
  }
}
