package dev.serac.it.maintain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The compaction procedures through SQL, beside Apache Iceberg's. */
class CompactionTest extends SparkTest {
  private static final String COLUMNS = "id BIGINT, part INT, name STRING";
  private static final String MERGE_ON_READ = "'write.delete.mode' = 'merge-on-read'";

  /** Six files in each of two partitions, whose ids overlap. */
  private static String twelveFiles(String properties) {
    return withTwelveFiles(partitioned(properties));
  }

  private static String partitioned(String properties) {
    return createTable(
        COLUMNS,
        "PARTITIONED BY (part)",
        "TBLPROPERTIES ('write.distribution-mode' = 'none', " + properties + ")");
  }

  private static String withTwelveFiles(String table) {
    sql(
        "INSERT INTO %s SELECT id * 37 %% 120, id %% 2, concat('n', id) FROM range(0, 120, 1, 6)",
        table);
    return table;
  }

  private static List<Object> call(String procedure, String table, String arguments) {
    return rows("CALL serac.system.%s(table => '%s'%s)", procedure, table, arguments).get(0);
  }

  private static List<Object> callApache(String procedure, String table, String arguments) {
    String name = apache(table);
    String catalog = name.substring(0, name.indexOf('.'));
    return rows(apacheSql(
            "CALL %s.system.%s(table => '%s'%s)", catalog, procedure, name, arguments))
        .get(0);
  }

  /** Rows, history and files, as Apache Iceberg sees them. */
  private static List<Object> state(String table) {
    String name = apache(table);
    return List.of(
        rows(apacheSql("SELECT * FROM %s ORDER BY id", name)),
        rows(apacheSql("SELECT operation FROM %s.snapshots ORDER BY committed_at", name)),
        rows(
            apacheSql(
                "SELECT content, partition.part, record_count FROM %s.files ORDER BY 1, 2, 3",
                name)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ", where => 'part = 1 AND id > 3'",
        ", strategy => 'SORT', sort_order => 'name DESC'"
      })
  void rewritesDataAsApacheIcebergDoes(String arguments) {
    String ours = twelveFiles("'format-version' = '3', " + MERGE_ON_READ);
    String theirs = twelveFiles("'format-version' = '3', " + MERGE_ON_READ);
    List.of(ours, theirs)
        .forEach(table -> apacheSql("DELETE FROM %s WHERE id %% 7 = 0", apache(table)));
    String lineage = "SELECT id, _row_id, _last_updated_sequence_number FROM %s ORDER BY id";
    List<List<Object>> before = rows(lineage, ours);

    List<Object> preview = call("rewrite_data_files", ours, arguments + ", dry_run => true");
    List<Object> result = call("rewrite_data_files", ours, arguments);
    assertThat(result).isEqualTo(callApache("rewrite_data_files", theirs, arguments));
    assertThat(preview.subList(0, 3)).isEqualTo(result.subList(0, 3));
    assertThat(state(ours)).isEqualTo(state(theirs));
    assertThat(rows(apacheSql(lineage, apache(ours)))).isEqualTo(before);
    assertSound(ours);
    apacheSql("DELETE FROM %s WHERE id = 1", apache(ours));
    assertThat(scalar("SELECT count(*) FROM %s", ours)).isEqualTo(before.size() - 1L);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void rewritesPositionDeletesAsApacheIcebergDoes(int version) {
    List<String> tables =
        List.of(
            twelveFiles(MERGE_ON_READ + ", 'write.delete.granularity' = 'partition'"),
            twelveFiles(MERGE_ON_READ + ", 'write.delete.granularity' = 'partition'"));
    for (String table : tables) {
      apacheSql("DELETE FROM %s WHERE id %% 7 = 0", apache(table));
      apacheSql("DELETE FROM %s WHERE id %% 11 = 0", apache(table));
      sql("ALTER TABLE %s SET TBLPROPERTIES ('format-version' = '%d')", table, version);
    }
    String arguments = ", options => map('min-input-files', '2')";
    assertThat(call("rewrite_position_delete_files", tables.get(0), arguments).subList(0, 2))
        .isEqualTo(
            callApache("rewrite_position_delete_files", tables.get(1), arguments).subList(0, 2))
        .doesNotContain(0);
    assertThat(state(tables.get(0))).isEqualTo(state(tables.get(1)));
  }

  @Test
  void aLargeTableIsSortedThroughSparksShuffle() {
    String table = createTable("id BIGINT, noise BINARY");
    sql(
        "INSERT INTO %s SELECT hash(id), unhex(sha2(string(id), 512)) FROM range(0, 150000, 1, 3)",
        table);
    String digest = "SELECT count(*), sum(hash(id, noise)) FROM " + table;
    List<List<Object>> before = rows(digest);
    String arguments = ", sort_order => 'id', options => map('target-file-size-bytes', '3500000')";

    assertThat(call("rewrite_data_files", table, arguments).subList(0, 2)).containsExactly(3, 3);
    assertThat(rows(digest)).isEqualTo(before);
    assertThat(
            scalar(
                """
                SELECT count_if(id < previous) FROM (
                  SELECT id, lag(id) OVER (PARTITION BY _file ORDER BY _pos) AS previous FROM %s)""",
                table))
        .isEqualTo(0L);
    assertThat(call("rewrite_data_files", table, arguments).get(0)).isEqualTo(0);
  }

  @Test
  void maintainDoesWhatIsNeededOnce() {
    String table = twelveFiles("'history.expire.max-snapshot-age-ms' = '0'");
    String maintain = "CALL serac.system.maintain('%s', %s)";
    assertThat(rows(maintain, table, true).get(0).subList(0, 3))
        .containsExactly("rewrite_data_files", "needed", 12L);
    assertThat(rows(maintain, table, false))
        .filteredOn(step -> step.get(1).equals("done"))
        .extracting(step -> step.get(0))
        .contains("rewrite_data_files", "expire_snapshots");
    assertThat(rows(maintain, table, false))
        .hasSize(5)
        .allMatch(step -> step.get(1).equals("not needed"));
    assertThat(rows(apacheSql("SELECT count(*), count(DISTINCT _file) FROM %s", apache(table))))
        .containsExactly(row(120L, 2L));
  }

  @Test
  void aTableCanAskForMaintenanceAfterCommitsWhichNeverFailsThem() {
    String files = "SELECT count(*), count(DISTINCT _file) FROM %s";
    String every = "'serac.maintain.every-commits' = '1'";
    assertThat(rows(files, twelveFiles(every))).containsExactly(row(120L, 2L));

    // Only another engine would store such a value.
    String broken = partitioned(every);
    apacheSql(
        "ALTER TABLE %s SET TBLPROPERTIES ('serac.maintain.max-bytes' = 'lots')", apache(broken));
    assertThat(rows(files, withTwelveFiles(broken))).containsExactly(row(120L, 12L));
  }

  @Test
  void refusesArgumentsThatItCannotHonour() {
    String table = createTable("id BIGINT, tags ARRAY<INT>");
    assertThatThrownBy(() -> call("rewrite_data_files", table, ", strategy => 'sort'"))
        .hasMessageContaining("has no sort order");
    assertThatThrownBy(
            () -> call("rewrite_data_files", table, ", sort_order => 'zorder(id, tags)'"))
        .hasMessageContaining("Cannot sort by identity of tags");
    assertThatThrownBy(
            () -> call("rewrite_data_files", table, ", options => map('min-files', '2')"))
        .hasMessageContainingAll("min-files", "min-input-files");
    assertThatThrownBy(() -> call("rewrite_data_files", table, ", where => 'size(tags) > id'"))
        .hasMessageContaining("size(tags) > id");
    assertThatThrownBy(() -> call("rewrite_data_files", table, ", branch => 'nowhere'"))
        .hasMessageContaining("nowhere");
  }
}
