package dev.serac.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.junit.jupiter.api.Test;

class FreshnessTest extends SparkTest {
  @Test
  void statementsFramesAndViewsSeeAnotherEnginesCommit() {
    String table = createTable("id INT");
    String view = newName();
    Dataset<Row> frame = spark.table(table);
    frame.createOrReplaceTempView(view);
    assertThat(frame.count()).isZero();

    sql("INSERT INTO %s VALUES (1)", apache(table));

    assertThat(frame.count()).isOne();
    assertThat(column("SELECT id FROM %s", view)).containsExactly(1);
    assertThat(column("SELECT id FROM %s", table)).containsExactly(1);
  }

  @Test
  void framesLoadedAtDifferentTimesReadOneSnapshotTogether() {
    String table = createTable("id INT");
    Dataset<Row> before = spark.table(table);
    sql("INSERT INTO %s VALUES (1)", table);

    assertThat(rows(before.union(spark.table(table)))).containsExactly(row(1), row(1));
    assertThat(rows(before)).containsExactly(row(1));
  }

  @Test
  void aCachedTableFollowsWritesProceduresAndRefresh() {
    String table = createTable("id INT");
    sql("INSERT INTO %s VALUES (1)", table);
    Object first = scalar("SELECT snapshot_id FROM %s.snapshots", apache(table));
    sql("CACHE TABLE %s", table);
    try {
      sql("INSERT INTO %s VALUES (2)", table);
      assertThat(column("SELECT id FROM %s", table)).containsExactlyInAnyOrder(1, 2);
      assertThat(spark.table(table).queryExecution().optimizedPlan())
          .isInstanceOf(InMemoryRelation.class);

      sql("CALL serac.system.rollback_to_snapshot('%s', %d)", table, first);
      assertThat(column("SELECT id FROM %s", table)).containsExactly(1);

      sql("INSERT INTO %s VALUES (3)", apache(table));
      sql("REFRESH TABLE %s", table);
      assertThat(column("SELECT id FROM %s", table)).containsExactlyInAnyOrder(1, 3);
    } finally {
      spark.catalog().clearCache();
    }
  }

  @Test
  void aCachedColumnIsNotMistakenForItsNamesake() {
    String table = createTable("id INT, c INT");
    sql("INSERT INTO %s VALUES (1, 2)", table);
    sql("CACHE TABLE %s", table);
    try {
      sql("ALTER TABLE %s DROP COLUMN c", table);
      sql("ALTER TABLE %s ADD COLUMN c INT", table);
      assertThat(rows("SELECT * FROM %s", table)).containsExactly(row(1, null));
    } finally {
      spark.catalog().clearCache();
    }
  }

  @Test
  void aFrameSurvivesANewColumnButNotAChangedOne() {
    String table = createTable("id INT");
    Dataset<Row> frame = spark.table(table);
    sql("ALTER TABLE %s ADD COLUMN v STRING FIRST", table);
    sql("INSERT INTO %s VALUES ('a', 1)", table);
    assertThat(rows(frame.select("id"))).containsExactly(row(1));

    sql("ALTER TABLE %s ALTER COLUMN id TYPE BIGINT", table);
    assertThatThrownBy(() -> rows(frame.select("id")))
        .hasMessageContainingAll(table, "id", "again");
  }

  @Test
  void aFrameDoesNotReadAnotherTableThatTookTheName() {
    String table = createTable("id INT");
    Dataset<Row> frame = spark.table(table);
    sql("DROP TABLE %s PURGE", table);
    sql("CREATE TABLE %s AS SELECT 1 AS id", apache(table));

    assertThatThrownBy(frame::count).hasMessageContaining("dropped and created again");
    assertThat(column("SELECT id FROM %s", table)).containsExactly(1);
  }
}
