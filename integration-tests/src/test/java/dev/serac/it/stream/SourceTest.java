package dev.serac.it.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.streaming.StreamingQueryWrapper;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;

class SourceTest extends StreamTest {
  private final Path checkpoint = newFolder();

  private static DataStreamReader files(int count) {
    return spark.readStream().option("streaming-max-files-per-micro-batch", count);
  }

  @Test
  void startsWithTheWholeTableAndOutlivesExpiry() throws Exception {
    String table =
        createTable("id BIGINT", "TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')");
    sql("INSERT INTO %s VALUES 0, 1", table);
    insert(table, 2, 4);
    sql("DELETE FROM %s WHERE id = 0", table);
    expire(table);
    List<List<List<Object>>> batches = batches(files(2).table(table), checkpoint);
    assertThat(batches).hasSize(2);
    assertThat(batches.stream().flatMap(List::stream))
        .containsExactlyInAnyOrder(row(1L), row(2L), row(3L));

    sql("CALL serac.system.rewrite_data_files('%s', options => map('rewrite-all', 'true'))", table);
    expire(table);
    insert(table, 4, 7);
    Dataset<Row> byRows =
        spark
            .readStream()
            .format("serac")
            .option("streaming-max-rows-per-micro-batch", 2)
            .load(table);
    assertThat(batches(byRows, checkpoint))
        .containsExactly(List.of(row(4L), row(5L)), List.of(row(6L)));

    insert(table, 7, 8);
    insert(table, 8, 9);
    expire(table);
    assertThatThrownBy(() -> drain(byRows, checkpoint))
        .hasMessageContainingAll("has expired", "new checkpoint");
  }

  @Test
  void deliversWhatComesBeforeAnOverwriteAndThenStops() throws Exception {
    String table = createTable("id BIGINT");
    insert(table, 0, 1);
    insert(table, 1, 2);
    Object time = scalar("SELECT unix_millis(max(committed_at)) FROM %s.snapshots", table);
    sql("INSERT OVERWRITE %s VALUES 9", table);
    long overwrite = head(table);
    insert(table, 2, 3);
    DataStreamReader reader = spark.readStream().option("stream-from-timestamp", time.toString());
    List<List<Object>> seen = new ArrayList<>();
    VoidFunction2<Dataset<Row>, Long> collect = (batch, id) -> seen.addAll(rows(batch));

    assertThatThrownBy(
            () -> finish(writer(reader.table(table), checkpoint).foreachBatch(collect).start()))
        .hasMessageContainingAll("snapshot " + overwrite, "streaming-skip-overwrite-snapshots");
    assertThat(seen).containsExactly(row(1L));
    reader.option("streaming-skip-overwrite-snapshots", true);
    assertThat(drain(reader.table(table), checkpoint)).containsExactly(2L);

    sql("CALL serac.system.rollback_to_snapshot('%s', %d)", table, overwrite);
    assertThatThrownBy(() -> drain(reader.table(table), checkpoint))
        .hasMessageContaining("rolled back");
  }

  @Test
  void followsABranchWhileItRuns() throws Exception {
    String table = createTable("id BIGINT");
    insert(table, 0, 1);
    sql("ALTER TABLE %s CREATE BRANCH audit", table);
    String seen = newName();
    StreamingQuery query =
        spark
            .readStream()
            .table(table + ".branch_audit")
            .writeStream()
            .format("memory")
            .queryName(seen)
            .start();
    try {
      query.processAllAvailable();
      insert(table, 1, 2);
      insert(table + ".branch_audit", 2, 3);
      query.processAllAvailable();
      assertThat(ids(seen)).containsExactly(0L, 2L);

      sql("ALTER TABLE %s ADD COLUMN other INT", table);
      sql("ALTER TABLE %s DROP COLUMN id", table);
      assertThatThrownBy(query::awaitTermination).hasMessageContaining("Column id");
    } finally {
      query.stop();
    }
  }

  @Test
  void prunesColumnsAndFiles() throws Exception {
    String table = createTable("id BIGINT, unread STRING, p INT", "PARTITIONED BY (p)");
    sql("INSERT INTO %s VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3)", table);
    String seen = newName();
    Dataset<Row> stream =
        spark.readStream().table(table).where("p = 2 AND hash(id) <> 0").select("id");
    StreamingQuery query =
        finish(writer(stream, checkpoint).format("memory").queryName(seen).start());

    assertThat(rows("SELECT * FROM %s", seen)).containsExactly(row(2L));
    assertThat(query.recentProgress()[0].numInputRows()).isEqualTo(1);
    assertThat(
            ((StreamingQueryWrapper) query)
                .streamingQuery()
                .lastExecution()
                .executedPlan()
                .toString())
        .contains("MicroBatchScan")
        .doesNotContain("unread");
  }

  @Test
  void aStreamThatIsUsedTwiceGivesEachUseItsOwnColumns() throws Exception {
    String table = createTable("a INT, b INT");
    sql("INSERT INTO %s VALUES (1, 2)", table);
    Dataset<Row> stream = spark.readStream().table(table);
    Dataset<Row> both = stream.select("a").repartition(2).union(stream.select("b").repartition(2));
    assertThat(drain(both, checkpoint)).containsExactlyInAnyOrder(1, 2);
  }

  /** The table's manifests merge, so that positions have gaps. */
  @Test
  void resumesApacheIcebergsCheckpointInsideASnapshotAndHandsItBack() throws Exception {
    String table =
        createTable("id BIGINT", "TBLPROPERTIES ('commit.manifest.min-count-to-merge' = '2')");
    insert(apache(table), 0, 3);
    insert(apache(table), 3, 8);
    List<Object> seen = new ArrayList<>();
    VoidFunction2<Dataset<Row>, Long> dying =
        (batch, id) -> {
          if (id == 2) {
            throw new IllegalStateException("killed");
          }
          rows(batch).forEach(seen::addAll);
        };
    assertThatThrownBy(
            () ->
                finish(
                    writer(files(2).table(apache(table)), checkpoint).foreachBatch(dying).start()))
        .hasMessageContaining("killed");
    assertThat(seen).hasSize(4);

    seen.addAll(drain(files(3).table(table), checkpoint));
    insert(table, 8, 10);
    seen.addAll(drain(files(3).table(apache(table)), checkpoint));
    assertThat(seen).containsExactlyInAnyOrderElementsOf(ids(table));
  }

  @Test
  void replaysTheFirstBatchThatApacheIcebergPlanned() throws Exception {
    String table = createTable("id BIGINT");
    insert(table, 0, 1);
    insert(table, 1, 2);
    Object time = scalar("SELECT unix_millis(max(committed_at)) FROM %s.snapshots", table);
    DataStreamReader reader = spark.readStream().option("stream-from-timestamp", time.toString());
    assertThat(drain(reader.table(apache(table)), checkpoint)).containsExactly(1L);
    forgetCommit(checkpoint, 0);
    assertThat(drain(spark.readStream().table(table), checkpoint)).containsExactly(1L);
  }

  @Test
  void aStreamFromATimeGetsACommitThatWasPublishedAfterIt() throws Exception {
    String table = createTable("id BIGINT");
    insert(table, 0, 1);
    sql("ALTER TABLE %s CREATE BRANCH audit", table);
    insert(table + ".branch_audit", 1, 2);
    long written = (long) scalar("SELECT max(unix_millis(committed_at)) FROM %s.snapshots", table);
    sql("CALL serac.system.fast_forward('%s', 'main', 'audit')", table);

    Dataset<Row> stream =
        spark.readStream().option("stream-from-timestamp", written + 1).table(table);
    assertThat(drain(stream, newFolder())).containsExactly(1L);
  }
}
