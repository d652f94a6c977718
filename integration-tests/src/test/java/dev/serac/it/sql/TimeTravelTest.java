package dev.serac.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.DataFrameReader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One table: a commit, a tag and a branch on it, a renamed column, and a second commit. */
class TimeTravelTest extends SparkTest {
  private static String table;
  private static long firstId;
  private static Instant firstTime;

  @BeforeAll
  static void makeHistory() {
    table = createTable("old INT");
    sql("INSERT INTO %s VALUES (1)", table);
    sql("ALTER TABLE %s CREATE TAG `Q-1`", table);
    sql("ALTER TABLE %s CREATE BRANCH audit", table);
    List<Object> first =
        rows("SELECT snapshot_id, committed_at FROM %s.snapshots", apache(table)).get(0);
    firstId = (Long) first.get(0);
    firstTime = (Instant) first.get(1);
    sql("ALTER TABLE %s RENAME COLUMN old TO new", table);
    sql("INSERT INTO %s VALUES (2)", table);
  }

  private static DataFrameReader reader() {
    return spark.read().format("serac");
  }

  @Test
  void snapshotsAndTagsReadWithTheirOwnSchema() {
    for (String version :
        List.of(
            " VERSION AS OF " + firstId,
            " FOR SYSTEM_VERSION AS OF 1",
            " VERSION AS OF 'Q-1'",
            " TIMESTAMP AS OF '" + firstTime + "'",
            ".snapshot_id_" + firstId,
            ".at_timestamp_" + firstTime.toEpochMilli(),
            ".`TAG_Q-1`")) {
      assertThat(column("SELECT old FROM %s%s WHERE old > 0", table, version))
          .as(version)
          .containsExactly(1);
    }
  }

  @Test
  void branchesReadWithTheCurrentSchema() {
    assertThat(column("SELECT new FROM %s VERSION AS OF 'audit'", table)).containsExactly(1);
    assertThat(column("SELECT new FROM %s.branch_audit WHERE new > 0", table)).containsExactly(1);
  }

  @Test
  void optionsChooseTheVersionByNameAndByPath() {
    Map.of(
            "snapshot-id",
            Long.toString(firstId),
            "as-of-timestamp",
            Long.toString(firstTime.toEpochMilli()),
            "versionAsOf",
            "1",
            "timestampAsOf",
            firstTime.toString(),
            "tag",
            "Q-1",
            "branch",
            "audit")
        .forEach(
            (option, value) -> {
              var byName = reader().option(option, value).load(table);
              assertThat(byName.columns()).containsExactly(option.equals("branch") ? "new" : "old");
              assertThat(rows(byName)).as(option).containsExactly(row(1));
              assertThat(rows(spark.read().option(option, value).table(table)))
                  .as(option)
                  .containsExactly(row(1));
            });
    assertThat(rows(reader().option("tag", "Q-1").load(folder(table).toString())))
        .containsExactly(row(1));
  }

  @Test
  void aPathIsAFolderOrAMetadataFile() {
    String folder = folder(table).toString();

    assertScannedBySerac(reader().load(folder));
    assertThat(rows(reader().load("file:" + folder + "/")))
        .containsExactlyInAnyOrder(row(1), row(2));
    assertThat(rows(reader().load(folder + "/metadata/v2.metadata.json"))).containsExactly(row(1));
    assertThat(rows(reader().load(folder + "#branch_audit"))).containsExactly(row(1));
    assertThatThrownBy(() -> reader().load(folder + "x")).hasMessageContaining(folder + "x");
  }

  @Test
  void aWrongVersionListsTheValidOnes() {
    assertThatThrownBy(() -> sql("SELECT * FROM %s VERSION AS OF 3", table))
        .hasMessageContainingAll("[1, 2]", "audit", Long.toString(firstId));
    assertThatThrownBy(() -> sql("SELECT * FROM %s.branch_typo", table))
        .hasMessageContainingAll("typo", "audit");
    assertThatThrownBy(() -> sql("SELECT * FROM %s TIMESTAMP AS OF '2001-01-01'", table))
        .hasMessageContaining(firstTime.toString());
    assertThatThrownBy(() -> rows(reader().option("snapshot-id", "1").load(table)))
        .hasMessageContaining("no snapshot 1");
  }

  @Test
  void twoVersionsAtOnceAreRefused() {
    assertThatThrownBy(() -> reader().option("tag", "Q-1").option("branch", "audit").load(table))
        .hasMessageContaining("Choose one");
    assertThatThrownBy(() -> sql("SELECT * FROM %s.branch_audit VERSION AS OF 2", table))
        .hasMessageContaining("Choose one");
    assertThatThrownBy(() -> rows(reader().option("branch", "main").load(table + ".branch_audit")))
        .hasMessageContaining("Choose one");
  }

  @Test
  void thePastCannotBeChanged() {
    for (String statement :
        List.of("INSERT INTO %s VALUES (3)", "DELETE FROM %s", "ALTER TABLE %s ADD COLUMN x INT")) {
      assertThatThrownBy(() -> sql(statement, table + ".`tag_Q-1`"))
          .hasMessageContaining("tag_Q-1");
    }
    assertThat(scalar("SELECT count(*) FROM %s", table)).isEqualTo(2L);
  }
}
