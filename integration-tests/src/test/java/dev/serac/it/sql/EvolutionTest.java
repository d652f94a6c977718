package dev.serac.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EvolutionTest extends SparkTest {
  private static final String VERSION_3 = "TBLPROPERTIES ('format-version' = '3')";

  private static void alter(String table, String... clauses) {
    for (String clause : clauses) {
      sql("ALTER TABLE %s %s", table, clause);
    }
  }

  @Test
  void aDroppedColumnsValuesDoNotReturnWithItsName() {
    String table = createTable("id INT, c STRING");
    sql("INSERT INTO %s VALUES (1, 'old')", table);
    alter(table, "DROP COLUMN c", "DROP COLUMN IF EXISTS c", "ADD COLUMN c STRING");

    assertThat(rows("SELECT * FROM %s WHERE c IS NULL", table)).containsExactly(row(1, null));
  }

  @Test
  void valuesFiltersAndPropertiesFollowSwappedNames() {
    String table =
        createTable("a INT, b INT", "TBLPROPERTIES ('write.metadata.metrics.column.a' = 'full')");
    sql("INSERT INTO %s VALUES (1, 2)", table);
    alter(table, "RENAME COLUMN a TO x", "RENAME COLUMN b TO a", "RENAME COLUMN x TO b");

    assertThat(rows("SELECT a, b FROM %s WHERE a = 2", table)).containsExactly(row(2, 1));
    assertThat(rows("SELECT a, b FROM %s VERSION AS OF 1 WHERE a = 1", table))
        .containsExactly(row(1, 2));
    assertThat(CatalogTest.properties(table))
        .containsEntry("write.metadata.metrics.column.b", "full")
        .doesNotContainKey("write.metadata.metrics.column.a");
  }

  @Test
  void everyAlterColumnFormReachesNestedFields() {
    String table =
        createTable(
            "id INT NOT NULL, s STRUCT<a: FLOAT, z: INT>, l ARRAY<STRUCT<x: INT>>,"
                + " m MAP<STRING, STRUCT<d: DECIMAL(4, 1)>>");
    sql("INSERT INTO %s VALUES (1, (0.5F, 9), array(struct(2)), map('k', struct(1.5)))", table);
    alter(
        table,
        "ALTER COLUMN id DROP NOT NULL",
        "ALTER COLUMN ID TYPE BIGINT",
        "ALTER COLUMN s.a TYPE DOUBLE",
        "ALTER COLUMN s.a COMMENT 'widened'",
        "ADD COLUMNS (s.b STRING FIRST, l.element.y DATE, n INT AFTER id)",
        "DROP COLUMN s.z",
        "ALTER COLUMN l.element.x AFTER y",
        "RENAME COLUMN m.value.d TO e",
        "ALTER COLUMN m.value.e TYPE DECIMAL(20, 1)",
        "ALTER COLUMN m FIRST");

    assertThat(spark.table(table).schema().toDDL())
        .isEqualTo(
            "m MAP<STRING, STRUCT<e: DECIMAL(20,1)>>,id BIGINT,n INT,"
                + "s STRUCT<b: STRING, a: DOUBLE COMMENT 'widened'>,l ARRAY<STRUCT<y: DATE, x: INT>>");
    assertThat(rows("SELECT * FROM %s", table))
        .isEqualTo(rows("SELECT * FROM %s", apache(table)))
        .containsExactly(
            row(
                Map.of("k", row(new BigDecimal("1.5"))),
                1L,
                null,
                row(null, 0.5),
                List.of(row(null, 2))));
  }

  @Test
  void changesThatOldFilesCannotFollowAreRefused() {
    String table = createTable("id INT, p INT, m MAP<INT, INT>", "PARTITIONED BY (p)");

    assertThatThrownBy(() -> alter(table, "ALTER COLUMN id TYPE STRING"))
        .hasMessageContaining("from int to string");
    assertThatThrownBy(() -> alter(table, "ADD COLUMN r INT NOT NULL"))
        .hasMessageContaining("required column r");
    assertThatThrownBy(() -> alter(table, "ALTER COLUMN m.key TYPE BIGINT"))
        .hasMessageContaining("keys");
    assertThatThrownBy(() -> alter(table, "DROP COLUMN p")).hasMessageContaining("partition");
    assertThatThrownBy(() -> alter(table, "ADD COLUMN d INT DEFAULT 1"))
        .hasMessageContaining("version");
    assertThat(spark.table(table).columns()).containsExactly("id", "p", "m");
  }

  @Test
  void oldRowsKeepTheInitialDefaultAndNewRowsTakeTheWriteDefault() {
    String table = createTable("id INT, tag STRING DEFAULT concat('a', 'b')", VERSION_3);
    sql("WITH one AS (SELECT 1) INSERT INTO %s (id) SELECT * FROM one", table);
    alter(table, "ADD COLUMN n BIGINT NOT NULL DEFAULT 5", "ALTER COLUMN n SET DEFAULT 6");
    sql("INSERT INTO %s VALUES (2, DEFAULT, DEFAULT)", table);
    alter(table, "ALTER COLUMN tag DROP DEFAULT");
    sql("INSERT INTO %s BY NAME SELECT 3 AS ID", table);

    assertThat(rows("SELECT * FROM %s ORDER BY id", table))
        .isEqualTo(rows("SELECT * FROM %s ORDER BY id", apache(table)))
        .containsExactly(row(1, "ab", 5L), row(2, "ab", 6L), row(3, null, 6L));

    String copy = newTable();
    sql("CREATE TABLE %s AS SELECT * FROM %s WHERE n = 5", copy, table);
    assertThat(rows("SELECT * FROM %s", copy)).containsExactly(row(1, "ab", 5L));
  }

  @Test
  void aTimestampDefaultIsAFixedInstant() {
    // In New York this is the second 01:30 of the day.
    String table =
        createTable("id INT, ts TIMESTAMP DEFAULT TIMESTAMP '2026-11-01 06:30:00Z'", VERSION_3);
    withConf(
        "spark.sql.session.timeZone",
        "America/New_York",
        () -> sql("INSERT INTO %s (id) VALUES (1)", table));

    assertThat(scalar("SELECT ts FROM %s", table)).isEqualTo(Instant.parse("2026-11-01T06:30:00Z"));
    assertThatThrownBy(() -> alter(table, "ALTER COLUMN ts SET DEFAULT current_timestamp()"))
        .hasMessageContaining("one fixed value");
  }

  @Test
  void projectingOnlyANewChildKeepsItsParentsNullness() {
    String table = createTable("id INT, s STRUCT<a: INT>");
    sql("INSERT INTO %s VALUES (1, struct(1)), (2, NULL)", table);
    alter(table, "ADD COLUMN s.b INT");

    assertThat(rows("SELECT s.b, s IS NULL FROM %s ORDER BY id", table))
        .containsExactly(row(null, false), row(null, true));
  }

  @Test
  void aTableStaysReadableAfterAPartitionFieldAndItsColumnAreDropped() {
    for (int version = 1; version <= 2; version++) {
      String table =
          createTable(
              "id INT, p STRING",
              "PARTITIONED BY (p) TBLPROPERTIES ('format-version' = '" + version + "')");
      sql("INSERT INTO %s VALUES (1, 'a')", table);
      alter(table, "WRITE ORDERED BY p", "WRITE UNORDERED", "DROP PARTITION FIELD p");
      alter(table, "DROP COLUMN p");
      sql("INSERT INTO %s VALUES (2)", table);

      assertThat(column("SELECT id FROM %s ORDER BY id", table)).containsExactly(1, 2);
      assertThat(rows("SELECT _partition FROM %s WHERE id = 1", table)).hasSize(1);
    }
  }

  @Test
  void filtersFindRowsUnderEachSpecAndAfterPromotion() {
    String table = createTable("id INT, p INT", "PARTITIONED BY (bucket(4, id))");
    sql("INSERT INTO %s VALUES (7, 1), (8, 2)", table);
    alter(table, "ALTER COLUMN id TYPE BIGINT", "REPLACE PARTITION FIELD id_bucket WITH p");
    sql("INSERT INTO %s VALUES (7, 2)", table);

    assertThat(column("SELECT p FROM %s WHERE id = 7 ORDER BY p", table)).containsExactly(1, 2);
    assertThat(column("SELECT id FROM %s WHERE p = 2 ORDER BY id", table)).containsExactly(7L, 8L);
  }

  @Test
  void aDottedNameIsNotANestedField() {
    String table = createTable("`a.b` INT, a STRUCT<b: INT>");
    sql("INSERT INTO %s VALUES (1, struct(2))", table);

    assertThat(rows("SELECT `a.b`, a.b FROM %s WHERE a.b = 2 AND `a.b` = 1", table))
        .containsExactly(row(1, 2));
  }

  @Test
  void letterCaseIsFoldedAlikeInEveryLocale() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr"));
    try {
      String table = createTable("id INT, title STRING");
      alter(table, "add partition field IDENTITY(TITLE)", "write ordered by ID");

      assertThat(CatalogTest.properties(table)).containsEntry("sort-order", "id ASC NULLS FIRST");
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  void aTableThatAcceptsAnySchemaStillTakesValuesUpdatesAndMerges() {
    String table =
        createTable(
            "id BIGINT, v STRING", "TBLPROPERTIES ('write.spark.accept-any-schema' = 'true')");
    sql("INSERT INTO %s VALUES (1, 'a')", table);
    sql("SELECT 2L AS id, 'b' AS v, true AS extra")
        .write()
        .format("serac")
        .option("mergeSchema", "true")
        .mode("append")
        .save(table);
    sql("VALUES (3, 'c', false)").write().insertInto(table);
    sql("UPDATE %s SET v = 'z' WHERE id = 1", table);
    sql("MERGE INTO %s USING (SELECT 2 AS k) ON id = k WHEN MATCHED THEN UPDATE SET id = 4", table);

    assertThat(rows("SELECT * FROM %s ORDER BY id", table))
        .containsExactly(row(1L, "z", null), row(3L, "c", false), row(4L, "b", true));
  }

  @Test
  void replacingATableNeverGivesAnOldIdToANewColumn() {
    String table = createTable("id INT, gone STRING");
    sql("INSERT INTO %s VALUES (1, 'old')", table);
    alter(table, "CREATE BRANCH kept");

    sql("REPLACE TABLE %s (id INT)", table);
    sql("REPLACE TABLE %s (id INT, gone STRING)", table);

    assertThat(rows("SELECT * FROM %s.branch_kept", table)).containsExactly(row(1, null));
  }

  @Test
  void aPromotionThatWouldMoveRowsToOtherPartitionsIsRefused() {
    String table = createTable("d DATE", "PARTITIONED BY (bucket(4, d))", VERSION_3);

    assertThatThrownBy(() -> alter(table, "ALTER COLUMN d TYPE TIMESTAMP_NTZ"))
        .hasMessageContaining("d_bucket");
  }

  @Test
  void aPromotedPartitionIsStillOnePartition() throws Exception {
    String table = createTable("p INT, v STRING", "PARTITIONED BY (p)");
    sql("INSERT INTO %s VALUES (1, 'int'), (2, 'int')", table);
    alter(table, "ALTER COLUMN p TYPE BIGINT");

    sql("SELECT 1L AS p, 'long' AS v").writeTo(table).overwritePartitions();

    assertThat(rows("SELECT * FROM %s ORDER BY p", table))
        .containsExactly(row(1L, "long"), row(2L, "int"));
  }
}
