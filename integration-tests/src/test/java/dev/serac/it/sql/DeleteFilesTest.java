package dev.serac.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.SparkTest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** DELETE and TRUNCATE that change metadata only. */
class DeleteFilesTest extends SparkTest {
  private static List<Object> lastCommit(String table) {
    return rows(
            "SELECT operation, summary['added-data-files'], summary['added-delete-files']"
                + " FROM %s.snapshots ORDER BY committed_at DESC LIMIT 1",
            apache(table))
        .get(0);
  }

  @Test
  void aNullPartitionSurvivesAConditionThatIsUnknownForIt() {
    String table = createTable("id INT, p INT", "PARTITIONED BY (p)");
    sql("INSERT INTO %s VALUES (1, NULL), (2, 1), (3, 2)", table);

    sql("DELETE FROM %s WHERE p <> 1", table);
    assertThat(column("SELECT p FROM %s ORDER BY id", table)).containsExactly(null, 1);
    assertThat(lastCommit(table)).isEqualTo(row("delete", null, null));

    sql("DELETE FROM %s WHERE p NOT IN (7, NULL)", table);
    sql("DELETE FROM %s WHERE p < 5", table);
    assertThat(column("SELECT id FROM %s", apache(table))).containsExactly(1);
  }

  @Test
  void columnBoundsAndTransformCallsCanDecideToo() {
    String table = createTable("id INT, v STRING", "PARTITIONED BY (truncate(1, v))");
    sql("INSERT INTO %s VALUES (1, 'a1'), (2, 'a2'), (3, 'b1'), (4, 'c1')", table);

    sql("DELETE FROM %s WHERE id <= 2", table);
    sql("DELETE FROM %s WHERE serac.system.truncate(1, v) = 'b'", table);

    assertThat(column("SELECT id FROM %s", table)).containsExactly(4);
    assertThat(lastCommit(table)).isEqualTo(row("delete", null, null));
  }

  @Test
  void truncateEmptiesOnlyTheBranchThatItNames() {
    String table = createTable("id INT");
    sql("INSERT INTO %s VALUES (1)", table);
    sql("ALTER TABLE %s CREATE BRANCH b", table);

    sql("TRUNCATE TABLE %s.branch_b", table);
    assertThat(rows("SELECT * FROM %s.branch_b", table)).isEmpty();
    assertThat(rows("SELECT * FROM %s", table)).hasSize(1);

    sql("TRUNCATE TABLE %s", table);
    assertThat(rows("SELECT * FROM %s", apache(table))).isEmpty();
  }

  @Test
  void theAuditBranchIsReadAndDeletedFromInPlaceOfMain() {
    String table =
        createTable("p INT", "PARTITIONED BY (p) TBLPROPERTIES ('write.wap.enabled' = 'true')");
    sql("INSERT INTO %s VALUES (1), (2)", table);

    withConf(
        "spark.wap.branch",
        "audit",
        () -> {
          sql("DELETE FROM %s WHERE p = 1", table);
          assertThat(column("SELECT p FROM %s", table)).containsExactly(2);
        });

    assertThat(column("SELECT p FROM %s", table)).containsExactlyInAnyOrder(1, 2);
  }
}
