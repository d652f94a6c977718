package dev.serac.it.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.SparkTest;
import org.junit.jupiter.api.Test;

/** Where answering from metadata, or leaving rows unread, would be wrong. */
class ShortcutTest extends SparkTest {
  @Test
  void aFilterThatDecidesOnlyTheNewerSpecStillTestsOlderRows() {
    String table = createTable("p INT, v INT");
    sql("INSERT INTO %s SELECT /*+ COALESCE(1) */ * FROM VALUES (1, 1), (2, 2)", table);
    sql("ALTER TABLE %s ADD PARTITION FIELD p", table);
    sql("INSERT INTO %s VALUES (1, 3), (2, 4)", table);

    assertThat(column("SELECT v FROM %s WHERE p = 1", table)).containsExactlyInAnyOrder(1, 3);
    assertThat(scalar("SELECT count(*) FROM %s WHERE p = 1", table)).isEqualTo(2L);
  }

  @Test
  void aTermThatCannotBePushedIsNotDroppedFromANegationOrADelete() {
    String table = createTable("p INT, v STRING", "PARTITIONED BY (p)");
    sql("INSERT INTO %s VALUES (1, 'ax'), (1, 'b'), (2, 'cx')", table);

    assertThat(column("SELECT v FROM %s WHERE NOT (p = 1 AND v LIKE '%%x')", table))
        .containsExactlyInAnyOrder("b", "cx");
    assertThat(column("SELECT v FROM %s WHERE p = 2 OR v LIKE '%%x'", table))
        .containsExactlyInAnyOrder("ax", "cx");
    sql("DELETE FROM %s WHERE p = 1 AND v LIKE '%%x'", table);
    assertThat(column("SELECT v FROM %s", table)).containsExactlyInAnyOrder("b", "cx");
  }

  @Test
  void aRequiredFieldOfANullStructIsNullAndAnEmptyListIsNot() {
    String table = createTable("id INT, s STRUCT<x: INT NOT NULL>, l ARRAY<INT>");
    sql(
        "INSERT INTO %s SELECT id, if(id = 0, NULL, named_struct('x', 7)), if(id = 0, array(), NULL) FROM range(0, 2, 1, 1)",
        table);

    assertThat(column("SELECT id FROM %s WHERE s.x IS NULL", table)).containsExactly(0);
    assertThat(column("SELECT id FROM %s WHERE l IS NOT NULL", table)).containsExactly(0);
    assertThat(scalar("SELECT count(s.x) FROM %s", table)).isEqualTo(1L);
    sql("DELETE FROM %s WHERE s.x = 7", table);
    assertThat(column("SELECT id FROM %s", table)).containsExactly(0);
  }

  @Test
  void aggregatesSeeDeletedRowsAndFilesWithoutStatistics() {
    String table =
        createTable("id BIGINT", "TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')");
    String query = "SELECT min(id), max(id), count(id) FROM %s";
    sql("INSERT INTO %s SELECT * FROM range(0, 3, 1, 1)", table);
    sql("DELETE FROM %s WHERE id = 0", table);
    assertThat(rows(query, table)).containsExactly(row(1L, 2L, 2L));

    sql("INSERT OVERWRITE %s VALUES (5)", table);
    sql("ALTER TABLE %s SET TBLPROPERTIES ('write.metadata.metrics.default' = 'none')", table);
    sql("INSERT INTO %s VALUES (9), (NULL)", table);
    assertThat(rows(query, table)).containsExactly(row(5L, 9L, 2L));
  }

  @Test
  void copyOnWriteWithASubqueryKeepsEachUnmatchedRowOnceAndItsNulls() {
    String table =
        createTable(
            "id BIGINT, v INT DEFAULT 7",
            "TBLPROPERTIES ('format-version' = 3, 'write.update.mode' = 'copy-on-write', 'write.parquet.page-row-limit' = 10, 'write.parquet.row-group-size-bytes' = 100)");
    sql("INSERT INTO %s SELECT id, NULL FROM range(0, 1000, 1, 2)", table);

    sql("UPDATE %s SET v = 1 WHERE id < 5 AND id IN (SELECT id * 2 FROM range(2))", table);
    assertThat(rows("SELECT count(*), count(DISTINCT id), count(v), sum(v) FROM %s", table))
        .containsExactly(row(1000L, 1000L, 2L, 2L));
  }
}
