package dev.serac.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.junit.jupiter.api.Test;

class ExtensionDdlTest extends SparkTest {
  private static final String COLUMNS = "id BIGINT NOT NULL, k STRING NOT NULL, ts TIMESTAMP";

  /** What Apache Iceberg makes of the table, less the snapshot ids. */
  private static List<Object> state(String table) {
    Table loaded =
        new HadoopTables(spark.sparkContext().hadoopConfiguration()).load(folder(table).toString());
    Map<String, Object> refs = new TreeMap<>();
    loaded
        .refs()
        .forEach(
            (name, ref) ->
                refs.put(
                    name,
                    row(
                        ref.isBranch(),
                        loaded.snapshot(ref.snapshotId()).sequenceNumber(),
                        ref.maxRefAgeMs(),
                        ref.minSnapshotsToKeep(),
                        ref.maxSnapshotAgeMs())));
    return row(
        loaded.spec().toString(),
        loaded.sortOrder().toString(),
        loaded.schema().identifierFieldNames(),
        loaded.properties().get("write.distribution-mode"),
        refs);
  }

  private static void assertAltersLikeApache(String ours, String theirs, String... clauses) {
    for (String clause : clauses) {
      sql("ALTER TABLE %s %s", ours, clause);
      apacheSql("ALTER TABLE %s %s", apache(theirs), clause);
      assertThat(state(ours)).as(clause).isEqualTo(state(theirs));
    }
  }

  @Test
  void layoutChangesEqualApacheIcebergs() {
    assertAltersLikeApache(
        createTable(COLUMNS),
        createTable(COLUMNS),
        "ADD PARTITION FIELD days(ts)",
        "ADD PARTITION FIELD bucket(8, id) AS shard",
        "ADD PARTITION FIELD truncate(4, k)",
        "ADD PARTITION FIELD k",
        "REPLACE PARTITION FIELD ts_day WITH hour(ts) AS h",
        "REPLACE PARTITION FIELD bucket(8, id) WITH bucket(16, id)",
        "DROP PARTITION FIELD k",
        "DROP PARTITION FIELD h",
        "DROP PARTITION FIELD truncate(4, k)",
        "WRITE LOCALLY ORDERED BY id",
        "WRITE ORDERED BY (k DESC, bucket(4, id) ASC NULLS LAST)",
        "WRITE DISTRIBUTED BY PARTITION LOCALLY ORDERED BY ts DESC NULLS FIRST",
        "WRITE UNORDERED",
        "WRITE ORDERED BY id DISTRIBUTED BY PARTITION",
        "WRITE DISTRIBUTED BY PARTITION",
        "SET IDENTIFIER FIELDS id, k",
        "DROP IDENTIFIER FIELDS id");
  }

  @Test
  void branchesAndTagsEqualApacheIcebergs() {
    String ours = createTable("id INT");
    String theirs = createTable("id INT");
    assertAltersLikeApache(ours, theirs, "CREATE BRANCH early RETAIN 3 HOURS");
    sql("INSERT INTO %s VALUES (1)", ours);
    sql("INSERT INTO %s VALUES (1)", theirs);

    assertAltersLikeApache(
        ours,
        theirs,
        "CREATE BRANCH `a-b` RETAIN 7 DAYS WITH SNAPSHOT RETENTION 2 SNAPSHOTS 30 MINUTES",
        "CREATE BRANCH IF NOT EXISTS `a-b` RETAIN 1 DAYS",
        "REPLACE BRANCH early WITH SNAPSHOT RETENTION 2 DAYS",
        "CREATE OR REPLACE BRANCH b WITH SNAPSHOT RETENTION 5 SNAPSHOTS",
        "CREATE TAG t RETAIN 365 DAYS",
        "CREATE OR REPLACE TAG t",
        "DROP BRANCH b",
        "DROP TAG IF EXISTS missing",
        "DROP TAG t");
  }

  @Test
  void aRefCanStartAtAnyVersionAndMistakesAreRefused() {
    String table = createTable("id INT");
    sql("INSERT INTO %s VALUES (1)", table);
    sql("INSERT INTO %s VALUES (2)", table);
    sql("ALTER TABLE %s CREATE TAG one AS OF VERSION 1", table);
    sql("ALTER TABLE %s CREATE BRANCH b AS OF VERSION 'one' RETAIN 1 DAY", table);
    assertThat(column("SELECT id FROM %s.branch_b", table)).containsExactly(1);

    Map.of(
            "CREATE TAG one", "already has",
            "REPLACE BRANCH one", "not a branch",
            "REPLACE TAG two", "no tag 'two'",
            "DROP BRANCH c", "no branch 'c'",
            "DROP BRANCH main", "Cannot drop",
            "CREATE TAG two AS OF VERSION 99", "Valid versions",
            "DROP IDENTIFIER FIELDS id", "not an identifier field",
            "DROP PARTITION FIELD p", "no partition field p",
            "WRITE ORDERED BY days(id)", "Cannot apply day")
        .forEach(
            (clause, message) ->
                assertThatThrownBy(() -> sql("ALTER TABLE %s %s", table, clause))
                    .hasMessageContaining(message));
  }

  @Test
  void commentsQuotesAndVariablesWorkAsInSpark() {
    String table = createTable("`my ``id` INT, `write` INT");
    withConf(
        "target",
        table,
        () ->
            sql(
                """
                -- a line
                /* a /* nested */ block */ alter table ${target} /* add partition field x */
                write ordered by `my ``id`, write desc; -- the end"""));

    assertThat(CatalogTest.properties(table))
        .containsEntry("sort-order", "`my ``id` ASC NULLS FIRST, write DESC NULLS LAST");
  }

  @Test
  void otherSqlPassesThroughWhateverItMentions() {
    String table = createTable("`call` STRING");
    String text = "call system.rollback_to_snapshot; write ordered by; add partition field";

    sql("ALTER TABLE %s SET TBLPROPERTIES (note = '%s')", table, text);
    sql("ALTER TABLE %s ADD COLUMN branch INT", table);

    assertThat(CatalogTest.properties(table)).containsEntry("note", text);
    assertThat(scalar("SELECT '%s' AS call", text)).isEqualTo(text);
    assertThatThrownBy(() -> sql("")).isInstanceOf(ParseException.class);
  }

  @Test
  void badSyntaxIsAParseErrorThatPointsAtTheToken() {
    Map.of(
            "WRITE ORDERED id", "'ORDERED'",
            "CREATE BRANCH b RETAIN 2 WEEKS", "'WEEKS': expected DAYS, HOURS or MINUTES",
            "CREATE TAG t RETAIN 0 DAYS", "'0'",
            "CREATE TAG t WITH SNAPSHOT RETENTION 1 DAYS", "'WITH'",
            "ADD PARTITION FIELD", "end of input",
            "DROP TAG t /* open", "close the comment")
        .forEach(
            (clause, message) ->
                assertThatThrownBy(() -> sql("ALTER TABLE serac.db.any %s", clause))
                    .isInstanceOf(ParseException.class)
                    .hasMessageContainingAll(message, "^^^"));
    assertThatThrownBy(() -> sql("ALTER TABLE db.any WRITE UNORDERED"))
        .hasMessageContaining("spark_catalog, which is not Serac's");
  }

  @Test
  void eachExtensionServesItsOwnCatalog() {
    SparkSession both =
        sessionWith(
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
            "dev.serac.sql.SeracExtensions");
    String table = createTable("id INT");
    sql("INSERT INTO %s VALUES (1)", table);

    both.sql("ALTER TABLE " + table + " CREATE TAG ours");
    both.sql("ALTER TABLE " + apache(table) + " CREATE TAG theirs");

    String call = "CALL %s.system.ancestors_of('" + table.substring("serac.".length()) + "')";
    assertThat(rows(both.sql(call.formatted("serac"))))
        .hasSize(1)
        .isEqualTo(rows(both.sql(call.formatted("apache"))));
    assertThat(column("SELECT name FROM %s.refs", apache(table))).contains("ours", "theirs");
    assertScannedByApache(both.read().format("iceberg").load(apache(table)));
  }

  @Test
  void showPartitionsListsLivePartitionsOfEverySpec() {
    String table = createTable("ts TIMESTAMP, level STRING", "PARTITIONED BY (days(ts), level)");
    sql(
        "INSERT INTO %s VALUES (TIMESTAMP '2026-07-14 10:00:00', 'info'),"
            + " (TIMESTAMP '2026-07-14 11:00:00', NULL), (TIMESTAMP '2026-07-15 10:00:00', 'gone')",
        table);
    sql("DELETE FROM %s WHERE level = 'gone'", table);
    sql("ALTER TABLE %s DROP PARTITION FIELD ts_day", table);
    sql("INSERT INTO %s VALUES (NULL, 'info')", table);

    assertThat(column("SHOW PARTITIONS %s", table))
        .containsExactly(
            "level=info", "ts_day=2026-07-14/level=info", "ts_day=2026-07-14/level=null");
    assertThat(
            column("SHOW PARTITIONS %s PARTITION (LEVEL = 'info', ts_day = '2026-07-14')", table))
        .containsExactly("ts_day=2026-07-14/level=info");
    assertThatThrownBy(() -> sql("SHOW PARTITIONS %s PARTITION (nope = 1)", table))
        .hasMessageContainingAll("nope", "level");
  }

  @Test
  void withoutTheExtensionsChangedRowsStillKeepTheirIds() {
    String table = createTable("id BIGINT, v INT", "TBLPROPERTIES ('format-version' = '3')");
    sql("INSERT INTO %s SELECT id, 0 FROM range(0, 3, 1, 1)", table);
    SparkSession plain = sessionWith();

    plain.sql("UPDATE " + table + " SET v = 1 WHERE id = 1");
    plain.sql(
        "MERGE INTO "
            + table
            + " USING (SELECT 2 AS k) ON id = k WHEN MATCHED THEN UPDATE SET v = 2");

    assertThat(rows("SELECT v, _row_id, _last_updated_sequence_number FROM %s ORDER BY id", table))
        .containsExactly(row(0, 0L, 1L), row(1, 1L, 2L), row(2, 2L, 3L));
  }
}
