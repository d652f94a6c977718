package dev.serac.it.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.SparkTest;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.ColumnStat;
import org.apache.spark.sql.connector.read.LocalScan;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the planner skips, seen through the metrics that the Spark UI shows. */
class PlannerTest extends SparkTest {
  /** Ids 0 to 3999, in four commits of one file and ten pages each, partitioned by thousands. */
  private static String table;

  @BeforeAll
  static void fill() {
    table =
        createTable(
            "id BIGINT, part INT, text STRING, d DOUBLE",
            "PARTITIONED BY (part) TBLPROPERTIES ('write.parquet.page-row-limit'=100)");
    for (int part = 0; part < 4; part++) {
      sql(
          "INSERT INTO %s SELECT id, %d, IF(id %% 4 = 0, NULL, 'text ' || id), IF(id = 7, DOUBLE('NaN'), id + 1) FROM range(%d, %d, 1, 1)",
          table, part, part * 1000, part * 1000 + 1000);
    }
  }

  private static boolean isAnsweredFromMetadata(String query) {
    return scans(sql(query, table)).stream().allMatch(LocalScan.class::isInstance);
  }

  @Test
  void manifestsFilesAndPagesAreSkipped() {
    Dataset<Row> byPartition = sql("SELECT id FROM %s WHERE part = 2", table);
    assertThat(rows(byPartition)).hasSize(1000);
    assertThat(scanMetrics(byPartition))
        .containsAllEntriesOf(
            Map.of(
                "manifests read",
                1L,
                "manifests skipped",
                3L,
                "files read",
                1L,
                "files skipped",
                3L));

    Dataset<Row> byKey = sql("SELECT text FROM %s WHERE id = 1501", table);
    assertThat(rows(byKey)).containsExactly(row("text 1501"));
    assertThat(scanMetrics(byKey))
        .containsAllEntriesOf(Map.of("files skipped", 3L, "pages read", 2L, "pages skipped", 18L));
  }

  @Test
  void exactAggregatesComeFromMetadata() {
    String query = "SELECT count(*), count(text), min(id), max(id), min(d) FROM %s WHERE part >= 2";
    assertThat(isAnsweredFromMetadata(query)).isTrue();
    assertThat(rows(query, table)).containsExactly(row(2000L, 1500L, 2000L, 3999L, 2001.0));
  }

  @Test
  void aggregatesThatMetadataCannotGiveReadTheRows() {
    Map<String, Object> answers =
        Map.of(
            "SELECT max(d) FROM %s",
            Double.NaN,
            "SELECT max(text) FROM %s",
            "text 999",
            "SELECT count(*) FROM %s WHERE id < 10",
            10L,
            "SELECT count(DISTINCT part) FROM %s",
            4L);
    answers.forEach(
        (query, answer) -> {
          assertThat(isAnsweredFromMetadata(query)).as(query).isFalse();
          assertThat(scalar(query, table)).isEqualTo(answer);
        });
    assertThat(rows("SELECT count(*), max(id) FROM %s WHERE part = 9", table))
        .containsExactly(row(0L, null));
  }

  @Test
  void aLimitPlansOnlyEnoughFiles() {
    Dataset<Row> query = sql("SELECT id FROM %s LIMIT 1500", table);
    assertThat(rows(query)).hasSize(1500);
    assertThat(scanMetrics(query)).containsEntry("files read", 2L);
    assertThat(rows("SELECT id FROM %s WHERE id %% 1000 = 5 LIMIT 4", table)).hasSize(4);
  }

  @Test
  void aJoinPrunesFilesOnAColumnThatIsNoPartition() {
    Dataset<Row> query =
        sql(
            "SELECT /*+ BROADCAST(k) */ t.text FROM %s t JOIN (SELECT id * 2 + 2001 AS key FROM range(100) WHERE id < 2) k ON t.id = k.key",
            table);
    assertThat(rows(query)).containsExactlyInAnyOrder(row("text 2001"), row("text 2003"));
    assertThat(scanMetrics(query)).containsEntry("files read", 1L);
  }

  @Test
  void aLongListOfKeysStillPrunes() {
    String keys =
        IntStream.range(0, 5000)
            .mapToObj(i -> "" + (3990 + 2 * i))
            .collect(Collectors.joining(","));
    Dataset<Row> query = sql("SELECT id FROM %s WHERE id IN (%s)", table, keys);
    assertThat(rows(query)).hasSize(5);
    assertThat(scanMetrics(query)).containsEntry("files read", 1L);
  }

  @Test
  void scansThatDifferInFilterOrSnapshotAreNotReused() {
    String totals = "SELECT part, sum(id) AS total FROM %s GROUP BY part";
    assertThat(
            column(
                "SELECT count(total) FROM (%s) UNION ALL SELECT count(total) FROM (%s) UNION ALL SELECT count(total) FROM (%s)",
                totals.formatted(table),
                totals.formatted(table + " WHERE part < 3"),
                totals.formatted(table + " VERSION AS OF 1")))
        .containsExactlyInAnyOrder(4L, 3L, 1L);
  }

  @Test
  void equallyPartitionedTablesJoinWithoutAShuffleOnRequest() {
    String left = createTable("id BIGINT, a STRING", "PARTITIONED BY (bucket(4, id))");
    String right = createTable("id BIGINT, b STRING", "PARTITIONED BY (bucket(4, id))");
    sql("INSERT INTO %s SELECT id, 'a' FROM range(100)", left);
    sql("INSERT INTO %s SELECT id, 'b' FROM range(50, 150)", right);
    for (boolean requested : new boolean[] {false, true}) {
      withConf(
          Map.of(
              "spark.sql.sources.v2.bucketing.enabled",
              "true",
              "spark.sql.autoBroadcastJoinThreshold",
              "-1",
              "spark.sql.iceberg.planning.preserve-data-grouping",
              "" + requested),
          () -> {
            Dataset<Row> join =
                sql("SELECT l.id, a, b FROM %s l JOIN %s r ON l.id = r.id", left, right);
            assertThat(rows(join)).hasSize(50);
            assertThat(join.queryExecution().executedPlan().toString().contains("Exchange"))
                .isEqualTo(!requested);
          });
    }
  }

  @Test
  void theOptimizerSeesSizesAndColumnStatistics() {
    assertThat(
            sql("SELECT id FROM %s WHERE part = 1", table)
                .queryExecution()
                .optimizedPlan()
                .stats()
                .sizeInBytes()
                .toLong())
        .isBetween(8_000L, 20_000L);
    withConf(
        "spark.sql.cbo.enabled",
        "true",
        () -> {
          var plan = sql("SELECT id FROM %s", table).queryExecution().optimizedPlan();
          ColumnStat id = plan.stats().attributeStats().get(plan.output().head()).get();
          assertThat(plan.stats().rowCount().get().toLong()).isEqualTo(4000);
          assertThat(row(id.min().get(), id.max().get(), id.nullCount().get().toLong()))
              .isEqualTo(row(0L, 3999L, 0L));
          assertThat(
                  rows(
                      "SELECT a.id FROM %1$s a JOIN %1$s b ON a.id = b.id WHERE a.d > 3999 AND b.text > 'a'",
                      table))
              .hasSize(2);
        });
  }

  @Test
  void aSplitSizeOptionSetsTheNumberOfTasks() {
    assertThat(
            spark
                .read()
                .option("split-size", "1")
                .option("file-open-cost", "0")
                .table(table)
                .rdd()
                .getNumPartitions())
        .isEqualTo(4);
  }

  @Test
  void theOptimizerEstimatesFiltersOnZonelessTimestamps() {
    String times = createTable("at TIMESTAMP_NTZ");
    sql("INSERT INTO %s VALUES (TIMESTAMP_NTZ '2020-01-01'), (TIMESTAMP_NTZ '2022-01-01')", times);
    String join =
        "SELECT count(*) FROM %1$s a JOIN %1$s b USING (at) WHERE at > TIMESTAMP_NTZ '2021-01-01'";
    withConf("spark.sql.cbo.enabled", "true", () -> assertThat(scalar(join, times)).isEqualTo(1L));
  }

  @Test
  void joinsOnPartitionsFollowPromotionAndNewSpecs() {
    String keys = createTable("id INT, v STRING", "PARTITIONED BY (id)");
    sql("INSERT INTO %s VALUES (1, 'a'), (2, 'b'), (NULL, 'n')", keys);
    sql("ALTER TABLE %s ALTER COLUMN id TYPE BIGINT", keys);
    sql("ALTER TABLE %s ADD PARTITION FIELD bucket(2, v)", keys);
    sql("INSERT INTO %s VALUES (2, 'c')", keys);
    withConf(
        Map.of(
            "spark.sql.sources.v2.bucketing.enabled", "true",
            "spark.sql.sources.v2.bucketing.pushPartValues.enabled", "true",
            "spark.sql.autoBroadcastJoinThreshold", "-1",
            "spark.sql.iceberg.planning.preserve-data-grouping", "true"),
        () -> {
          String join = "SELECT concat(a.v, b.v) FROM %1$s a JOIN %1$s b ON a.id = b.id";
          assertThat(column(join, keys)).containsExactlyInAnyOrder("aa", "bb", "bc", "cb", "cc");
          assertThat(column(join, keys + " VERSION AS OF 1")).containsExactlyInAnyOrder("aa", "bb");
        });
  }

  @Test
  void inputFileNameFollowsATaskFromFileToFile() {
    assertThat(column("SELECT DISTINCT input_file_name() FROM %s", table))
        .hasSize(4)
        .containsExactlyInAnyOrderElementsOf(column("SELECT file_path FROM %s.files", table));
  }

  @Test
  void aQuerySharesOneRowGroupBetweenCoresButACopyMakesOneFile() {
    String table = createTable("id BIGINT, half INT");
    sql("INSERT INTO %s SELECT id, INT(id / 300000) FROM range(0, 600000, 1, 1)", table);
    String copy = createTable("id BIGINT, half INT");
    sql("INSERT INTO %s SELECT * FROM %s", copy, table);

    assertThat(
            rows(
                "SELECT count(DISTINCT task), count(*), sum(id), count_if(id = pos) FROM (SELECT spark_partition_id() task, id, _pos pos FROM %s)",
                table))
        .containsExactly(row(2L, 600_000L, 179_999_700_000L, 600_000L));
    assertThat(column("SELECT record_count FROM %s.files", copy)).containsExactly(600_000L);
  }

  @Test
  void aSmallScanIsGroupedAndSortedWithoutAShuffle() {
    Dataset<Row> query =
        sql(
            "SELECT part, count(DISTINCT id %% 10), sum(id) FROM %s WHERE part < 2 GROUP BY 1 ORDER BY 1 DESC",
            table);

    assertThat(rows(query)).containsExactly(row(1, 10L, 1_499_500L), row(0, 10L, 499_500L));
    assertThat(query.queryExecution().executedPlan().toString()).doesNotContain("Exchange");
    assertThat(rows("SELECT count(*), max(text) FROM %s WHERE part = 9", table))
        .containsExactly(row(0L, null));
  }
}
