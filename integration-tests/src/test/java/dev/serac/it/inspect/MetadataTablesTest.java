package dev.serac.it.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.inspect.MetadataTable;
import dev.serac.it.SparkTest;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both libraries describe tables that Apache Iceberg wrote. */
class MetadataTablesTest extends SparkTest {
  /** Has two specs, position deletes from version 2, a deletion vector and a tag. */
  private static String table;

  @BeforeAll
  static void writeHistory() {
    table = newTable();
    String theirs = apache(table);
    apacheSql(
        """
        CREATE TABLE %s (id BIGINT, ts TIMESTAMP, b BINARY, m DECIMAL(20, 2), s STRUCT<d: DOUBLE>,
          l ARRAY<STRUCT<x: STRING>>, kv MAP<STRING, INT>)
        USING iceberg PARTITIONED BY (months(ts), b) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')
        """,
        theirs);
    String insert =
        """
        INSERT INTO %s SELECT id, IF(id %% 2 = 0, TIMESTAMP '2026-07-14 10:00:00', NULL), X'01FF', -id,
          named_struct('d', IF(id = 2, double('NaN'), id)), array(named_struct('x', 'é')), map('k', 1)
        FROM range(%d, %d, 1, 1)
        """;
    apacheSql(insert, theirs, 0, 8);
    apacheSql("ALTER TABLE %s CREATE TAG first RETAIN 2 DAYS", theirs);
    apacheSql("DELETE FROM %s WHERE id = 2", theirs);
    apacheSql("ALTER TABLE %s REPLACE PARTITION FIELD b WITH bucket(2, id)", theirs);
    apacheSql("ALTER TABLE %s SET TBLPROPERTIES ('format-version' = '3')", theirs);
    apacheSql(insert, theirs, 10, 20);
    apacheSql("DELETE FROM %s WHERE id IN (3, 5)", theirs);
    apacheSql("DELETE FROM %s WHERE id >= 10 AND ts IS NULL", theirs);
  }

  private static void assertSameAnswer(String query, String name) {
    Dataset<Row> ours = sql(query, name);
    Dataset<Row> theirs = apacheSql(query, apache(name));
    List<List<Object>> expected = rows(theirs);

    assertScannedBySerac(ours);
    assertThat(ours.schema().catalogString()).isEqualTo(theirs.schema().catalogString());
    assertThat(DataType.equalsStructurally(ours.schema(), theirs.schema(), false)).isTrue();
    assertThat(expected).isNotEmpty();
    assertThat(rows(ours)).containsExactlyInAnyOrderElementsOf(expected);
  }

  @ParameterizedTest
  @EnumSource
  void hasTheSameColumnsAndRows(MetadataTable kind) {
    assertSameAnswer("SELECT * FROM %s", table + "." + kind);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM %s.FILES WHERE partition.ts_month = 678 AND content = 0",
        "SELECT file_path, readable_metrics.`s.d`.nan_value_count FROM %s.files WHERE readable_metrics.id.upper_bound < 9",
        "SELECT status, data_file.record_count FROM %s.entries WHERE data_file.partition.id_bucket_2 IS NULL",
        "SELECT partition.b, file_count FROM %s.partitions VERSION AS OF 'first'",
        "SELECT partition.b, pos FROM %s.position_deletes WHERE partition.ts_month = 678",
        "SELECT count(*) FROM %s.position_deletes WHERE pos > 0 AND row IS NULL",
        "SELECT pos FROM %s.position_deletes WHERE content_offset > 0 AND file_path LIKE '%%.parquet'"
      })
  void answersNarrowQueriesAlike(String query) {
    assertSameAnswer(query, table);
  }

  @Test
  void executorsPlanTheSameScanAsTheDriver() {
    withConf(
        "spark.sql.iceberg.data-planning-mode",
        "distributed",
        () -> assertSameAnswer("SELECT id FROM %s WHERE id > 1", table));
  }

  @Test
  void aSmallOneIsGroupedAndSortedWithoutAShuffle() {
    String small = createTable("id INT");
    sql("INSERT INTO %s VALUES (1)", small);
    sql("INSERT INTO %s VALUES (2)", small);
    Dataset<Row> query =
        sql("SELECT record_count, count(*) FROM %s.files GROUP BY 1 ORDER BY 1", small);
    assertThat(rows(query)).containsExactly(row(1L, 2L));
    assertThat(query.queryExecution().executedPlan().toString()).doesNotContain("Exchange");
  }

  @Test
  void selectsOneFieldOfThePartitionSummaries() {
    assertThat(
            rows(
                "SELECT partition_summaries.upper_bound FROM %s.manifests VERSION AS OF 'first'",
                table))
        .containsExactly(row(List.of("2026-07", "Af8=")));
  }

  @Test
  void aTableThatWasNeverPartitionedHasNoPartitionColumn() {
    String plain = newTable();
    apacheSql(
        "CREATE TABLE %s USING iceberg TBLPROPERTIES ('format-version' = '1') AS SELECT 1 AS id",
        apache(plain));

    assertSameAnswer("SELECT * FROM %s.partitions", plain);
    assertSameAnswer("SELECT * FROM %s.entries", plain);
  }

  @Test
  void isFoundByPathAndTravelsByOption() {
    Dataset<Row> files =
        spark.read().format("serac").option("tag", "first").load(folder(table) + "#files");

    assertScannedBySerac(files);
    assertThat(rows(files.select("record_count"))).containsExactly(row(4L), row(4L));
  }

  @Test
  void tablesOfAllSnapshotsRefuseTimeTravel() {
    assertThatThrownBy(() -> rows("SELECT * FROM %s.all_files VERSION AS OF 'first'", table))
        .hasMessageContaining("all_files spans every snapshot");
  }

  @Test
  void cannotBeWrittenOrDropped() {
    assertThatThrownBy(() -> sql("DELETE FROM %s.refs", table))
        .hasMessageContaining("does not support");
    assertThatThrownBy(() -> sql("DROP TABLE %s.files", table)).hasMessageContaining("files");
    assertThat(scalar("SELECT count(*) FROM %s", table)).isEqualTo(10L);
  }
}
