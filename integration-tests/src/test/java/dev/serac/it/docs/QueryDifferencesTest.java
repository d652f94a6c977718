package dev.serac.it.docs;

import static dev.serac.it.docs.Difference.sql;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the differences in reading and in SQL that docs/switching.md lists, on both engines. */
@Tag("external")
class QueryDifferencesTest {
  private static final String ONE_FILE = "INSERT INTO $t SELECT /*+ COALESCE(1) */ * FROM VALUES ";
  private static final String V3 = " TBLPROPERTIES ('format-version' = '3')";

  @ParameterizedTest
  @MethodSource({"results", "types", "statements"})
  void isAsDocumented(Difference difference) {
    difference.check();
  }

  static Stream<Difference> results() {
    return Stream.of(
        new Difference(
            "`d > 5` on a file",
            sql(
                "CREATE TABLE $t (d DOUBLE)",
                ONE_FILE + "(1D), (double('NaN'))",
                "SELECT * FROM $t WHERE d > 5"),
            "[]",
            "[[NaN]]"),
        new Difference(
            "`d >= 0` on a file",
            sql(
                "CREATE TABLE $t (d DOUBLE)",
                ONE_FILE + "(double('-0.0'))",
                "SELECT * FROM $t WHERE d >= 0"),
            "[]",
            "[[-0.0]]"),
        new Difference(
            "`p <> 1 OR p = 9`",
            sql(
                "CREATE TABLE $t (p INT) PARTITIONED BY (p)",
                "INSERT INTO $t VALUES (NULL), (1)",
                "SELECT * FROM $t WHERE p <> 1 OR p = 9"),
            "[[null]]",
            "[]"),
        new Difference(
            "`DELETE ... WHERE p <> 1`",
            sql(
                "CREATE TABLE $t (p INT) PARTITIONED BY (p)",
                "INSERT INTO $t VALUES (NULL), (2)",
                "DELETE FROM $t WHERE p <> 1",
                "SELECT * FROM $t"),
            "[]",
            "[[null]]"),
        new Difference("`IS NULL` on a float", QueryDifferencesTest::wrongNullCount, "[]", "[[1]]"),
        new Difference("A filter on a `uuid`", QueryDifferencesTest::uuids, "[[0]]", "[[1]]"),
        new Difference(
            "Many tiny files",
            engine ->
                engine
                    .given("CREATE TABLE $t PARTITIONED BY (id) AS SELECT id FROM range(130)")
                    .query("SELECT * FROM $t")
                    .rdd()
                    .getNumPartitions(),
            "33",
            "2"),
        new Difference(
            "`partitions.spec_id`",
            engine ->
                engine
                    .given(
                        "CREATE TABLE $t (p INT)",
                        "ALTER TABLE $t ADD PARTITION FIELD p",
                        "INSERT INTO $t VALUES (1)",
                        "INSERT INTO $t VALUES (2)",
                        "CALL $c.system.expire_snapshots('$t', TIMESTAMP '2999-01-01')")
                    .run("SELECT spec_id FROM $t.partitions WHERE partition.p = 1"),
            "[[0]]",
            "[[1]]"),
        new Difference(
            "`_row_id` in format version 2",
            sql("CREATE TABLE $t AS SELECT 1 AS id", "SELECT _row_id FROM $t"),
            "[[null]]",
            "fails: UNRESOLVED_COLUMN"));
  }

  static Stream<Difference> types() {
    return Stream.of(
        new Difference(
            "`time`, `variant`",
            engine -> {
              engine
                  .given("CREATE TABLE $t AS SELECT 1 AS id")
                  .api()
                  .updateSchema()
                  .addColumn("t", Types.TimeType.get())
                  .commit();
              return engine.run("SELECT id FROM $t");
            },
            "fails: does not support time",
            "[[1]]"),
        new Difference(
            "An `initial-default` on ORC",
            engine ->
                engine
                    .given(
                        "CREATE TABLE $t USING orc" + V3 + " AS SELECT 1 AS id",
                        "ALTER TABLE $t ADD COLUMN d INT DEFAULT 7")
                    .run("SELECT d FROM $t"),
            "fails: default",
            "[[7]]"),
        new Difference(
            "An ORC timestamp",
            sql(
                "CREATE TABLE $t USING orc AS SELECT TIMESTAMP '1969-12-31 23:59:59.5' AS ts",
                "SELECT ts FROM $t"),
            "[[1970-01-01T00:00:00.500Z]]",
            "[[1969-12-31T23:59:59.500Z]]"),
        new Difference(
            "An ORC timestamp",
            engine ->
                engine
                    .given(
                        "CREATE TABLE $t USING orc AS SELECT TIMESTAMP '1969-12-31 23:59:59.5' AS ts")
                    .run("SELECT ts FROM $t"),
            "[[1969-12-31T23:59:58.500Z]]",
            "[[1969-12-31T23:59:59.500Z]]"),
        new Difference(
            "Days before 1582",
            engine -> oldDay(engine, "orc"),
            "[[1000-01-06]]",
            "[[1000-01-01]]"),
        new Difference(
            "Days before 1582",
            engine -> oldDay(engine, "parquet"),
            "[[1000-01-06]]",
            "[[1000-01-01]]"));
  }

  static Stream<Difference> statements() {
    return Stream.of(
        new Difference(
            "`DEFAULT` in DDL",
            sql(
                "CREATE TABLE $t" + V3 + " AS SELECT 1 AS id",
                "ALTER TABLE $t ADD COLUMN d INT DEFAULT 7",
                "SELECT d FROM $t"),
            "fails: default",
            "[[7]]"),
        new Difference(
            "`INSERT` with a column list",
            sql(
                "CREATE TABLE $t (a INT, b INT)",
                "INSERT INTO $t (a) VALUES (1)",
                "SELECT * FROM $t"),
            "fails: CANNOT_FIND_DATA",
            "[[1, null]]"),
        new Difference(
            "`UPDATE`, `MERGE` or `INSERT ... VALUES`",
            sql(
                "CREATE TABLE $t (a INT) TBLPROPERTIES ('write.spark.accept-any-schema' = 'true')",
                "INSERT INTO $t VALUES (1)",
                "SELECT * FROM $t"),
            "fails: col1",
            "[[1]]"),
        new Difference(
            "`UPDATE`, `MERGE` or `INSERT ... VALUES`",
            sql(
                "CREATE TABLE $t TBLPROPERTIES ('write.spark.accept-any-schema' = 'true') AS SELECT 1 AS a, 1 AS b",
                "UPDATE $t SET a = 2",
                "SELECT * FROM $t"),
            "fails: UPDATE",
            "[[2, 1]]"),
        new Difference(
            "`UPDATE`, `MERGE` or `INSERT ... VALUES`",
            sql(
                "CREATE TABLE $t TBLPROPERTIES ('write.spark.accept-any-schema' = 'true') AS SELECT 1 AS a, 1 AS b",
                "MERGE INTO $t t USING (SELECT 1 AS k) ON t.a = k WHEN MATCHED THEN UPDATE SET b = 2",
                "SELECT * FROM $t"),
            "fails: UNRESOLVED_COLUMN",
            "[[1, 2]]"),
        new Difference(
            "`CALL` arguments",
            sql(
                "CREATE TABLE $t (a INT)",
                "CALL $c.system.expire_snapshots('$t', now() - INTERVAL 7 DAYS)"),
            "fails: ParseException",
            "[[0, 0, 0, 0, 0, 0]]"),
        new Difference(
            "`CALL` arguments",
            sql(
                "CREATE TABLE $t (a INT)",
                "CALL $c.system.expire_snapshots('$t', retain_last => 1)"),
            "fails: cannot be mixed",
            "[[0, 0, 0, 0, 0, 0]]"),
        new Difference(
            "`sort-order` and `identifier-fields`",
            engine -> {
              engine.run(
                  "CREATE TABLE $t (a INT NOT NULL) TBLPROPERTIES ('sort-order' = 'a', 'identifier-fields' = '[a]')");
              return engine.api().sortOrder().isSorted()
                  + " "
                  + engine.api().schema().identifierFieldNames();
            },
            "false []",
            "true [a]"),
        new Difference(
            "Setting `current-snapshot-id`",
            engine -> {
              long first =
                  engine
                      .given("CREATE TABLE $t AS SELECT 1 AS a")
                      .api()
                      .currentSnapshot()
                      .snapshotId();
              return engine.run(
                  "INSERT INTO $t VALUES (2)",
                  "ALTER TABLE $t SET TBLPROPERTIES ('current-snapshot-id' = '" + first + "')",
                  "SELECT * FROM $t");
            },
            "[[1]]",
            "fails: set_current_snapshot"),
        new Difference(
            "A bad value of a table property",
            sql(
                "CREATE TABLE $t (a INT) TBLPROPERTIES ('write.parquet.compression-codec' = 'zip')"),
            "[]",
            "fails: codec 'zip'"),
        new Difference(
            "A bad value of a table property",
            sql(
                "CREATE TABLE $t TBLPROPERTIES ('write.metadata.metrics.default' = 'fulll') AS SELECT 1 AS a"),
            "[]",
            "fails: 'fulll'"),
        new Difference(
            "REPLACE TABLE with a column",
            engine -> {
              engine.run("CREATE TABLE $t (a INT)", "REPLACE TABLE $t (a STRING)");
              return engine.api().schema().findField("a").fieldId();
            },
            "1",
            "2"),
        new Difference(
            "A table's name in another letter case",
            engine ->
                engine.run(
                    "CREATE TABLE $t AS SELECT 1 AS a",
                    "SELECT * FROM " + engine.table.replace(".db.t", ".db.T")),
            "fails: NOT_FOUND",
            "[[1]]"),
        new Difference(
            "Views", sql("SHOW VIEWS IN $c.db LIKE 'none'"), "[]", "fails: does not support views"),
        new Difference(
            "`iceberg_version()`",
            sql("SELECT split($c.system.iceberg_version(), ' ')[0]"),
            "[[1.12.0]]",
            "[[Serac]]"));
  }

  private static Object oldDay(Engine engine, String format) {
    engine.run("CREATE TABLE $t (d DATE)");
    engine.session.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
    try {
      engine.addFiles(format, "SELECT DATE '1000-01-01' AS d");
    } finally {
      engine.session.conf().unset("spark.sql.parquet.datetimeRebaseModeInWrite");
    }
    return engine.run("SELECT d FROM $t");
  }

  /** A file whose one struct is null, with the counts that older versions recorded for it. */
  private static Object wrongNullCount(Engine engine) {
    Table table =
        engine
            .given("CREATE TABLE $t AS SELECT 1 AS id, CAST(NULL AS STRUCT<f: FLOAT>) AS s")
            .api();
    DataFile file = table.currentSnapshot().addedDataFiles(table.io()).iterator().next();
    int field = table.schema().findField("s.f").fieldId();
    Metrics wrong = new Metrics(1L, null, Map.of(field, 1L), Map.of(field, 0L), null);
    table.newDelete().deleteFile(file).commit();
    table
        .newAppend()
        .appendFile(DataFiles.builder(table.spec()).copy(file).withMetrics(wrong).build())
        .commit();
    return engine.run("SELECT id FROM $t WHERE s.f IS NULL");
  }

  /** Two values that signed and unsigned order rank differently, in one file. */
  private static Object uuids(Engine engine) {
    engine
        .given("CREATE TABLE $t (id INT)")
        .api()
        .updateSchema()
        .addColumn("u", Types.UUIDType.get())
        .commit();
    String low = "'10000000-0000-4000-8000-000000000000'";
    String high = "'f0000000-0000-4000-8000-000000000000'";
    return engine.run(
        ONE_FILE + "(1, %s), (2, %s)".formatted(low, high),
        "SELECT count(*) FROM $t WHERE u = " + low);
  }
}
