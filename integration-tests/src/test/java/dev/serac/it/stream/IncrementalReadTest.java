package dev.serac.it.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class IncrementalReadTest extends StreamTest {
  private static Dataset<Row> read(String table, Map<String, Object> options) {
    var reader = spark.read().format("serac");
    options.forEach((name, value) -> reader.option(name, value.toString()));
    return reader.load(table);
  }

  private static List<Object> ids(String table, Map<String, Object> options) {
    return rows(read(table, options)).stream().map(row -> row.get(0)).sorted().toList();
  }

  @Test
  void readsOnlyWhatTheRangeAdded() {
    String table = createTable("id BIGINT");
    insert(table, 0, 2);
    long first = head(table);
    insert(table, 2, 4);
    long second = head(table);
    sql("CALL serac.system.rewrite_data_files('%s', options => map('rewrite-all', 'true'))", table);
    insert(table, 4, 5);
    List<Object> times =
        column("SELECT unix_millis(committed_at) FROM %s.snapshots ORDER BY 1", table);

    assertThat(ids(table, Map.of("START-snapshot-id", first))).containsExactly(2L, 3L, 4L);
    assertThat(ids(table, Map.of("start-snapshot-id", first, "end-snapshot-id", second)))
        .containsExactly(2L, 3L);
    assertThat(ids(table, Map.of("start-timestamp", times.get(0), "end-timestamp", times.get(1))))
        .containsExactly(2L, 3L);
    Dataset<Row> later = read(table, Map.of("start-snapshot-id", second));
    assertThat(rows(later.selectExpr("count(*)", "min(id)"))).containsExactly(row(1L, 4L));
    assertThat(rows(read(table, Map.of("start-snapshot-id", first)).where("id = 3").limit(1)))
        .containsExactly(row(3L));
    assertThatThrownBy(
            () -> ids(table, Map.of("start-snapshot-id", second, "end-snapshot-id", first)))
        .hasMessageContaining("not an ancestor");
  }

  @Test
  void neverSkipsADeleteOrAGapSilently() {
    String table = createTable("id BIGINT");
    insert(table, 0, 2);
    long first = head(table);
    sql("DELETE FROM %s WHERE id = 0", table);
    long delete = head(table);
    insert(table, 2, 3);

    assertThatThrownBy(() -> ids(table, Map.of("start-snapshot-id", first)))
        .hasMessageContainingAll(
            "snapshot " + delete, "streaming-skip-delete-snapshots", "changes");
    assertThat(
            ids(table, Map.of("start-snapshot-id", first, "streaming-skip-delete-snapshots", true)))
        .containsExactly(2L);

    expire(table);
    assertThat(ids(table, Map.of("start-snapshot-id", delete))).containsExactly(2L);
    assertThatThrownBy(() -> ids(table, Map.of("start-snapshot-id", first)))
        .hasMessageContainingAll("snapshot " + first, "has expired");
    assertThatThrownBy(() -> ids(table, Map.of("start-timestamp", 0)))
        .hasMessageContaining("has expired");
    assertThat(rows("SELECT id, _change_type FROM %s.changes", table))
        .containsExactlyInAnyOrder(row(1L, "INSERT"), row(2L, "INSERT"));
  }

  @Test
  void aTimeMeansWhatMainShowedThen() {
    String table = createTable("id BIGINT");
    insert(table, 0, 1);
    long first = head(table);
    sql("ALTER TABLE %s CREATE BRANCH audit", table);
    insert(table + ".branch_audit", 1, 2);
    Object beforePublishing =
        scalar("SELECT max(unix_millis(committed_at)) FROM %s.snapshots", table);
    sql("CALL serac.system.fast_forward('%s', 'main', 'audit')", table);

    assertThat(ids(table, Map.of("end-timestamp", beforePublishing))).containsExactly(0L);
    assertThat(ids(table, Map.of("start-timestamp", beforePublishing))).containsExactly(1L);
    assertThat(ids(table + ".branch_audit", Map.of("start-timestamp", beforePublishing))).isEmpty();

    Object beforeRollback =
        scalar("SELECT max(unix_millis(made_current_at)) FROM %s.history", table);
    sql("CALL serac.system.rollback_to_snapshot('%s', %d)", table, first);
    assertThatThrownBy(() -> ids(table + ".changes", Map.of("start-timestamp", beforeRollback)))
        .hasMessageContaining("rolled back");
  }
}
