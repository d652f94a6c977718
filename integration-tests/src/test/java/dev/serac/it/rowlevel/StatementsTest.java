package dev.serac.it.rowlevel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.QueryPlanningTrackerCallback;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;

/** The clauses of DELETE, UPDATE and MERGE, and what each leaves in the table. */
class StatementsTest extends SparkTest {
  private static final AtomicLong CALLS = new AtomicLong();

  private static String properties(String mode, int version) {
    return "TBLPROPERTIES ('format-version'=%d, 'write.delete.mode'='%2$s', 'write.update.mode'='%2$s', 'write.merge.mode'='%2$s')"
        .formatted(version, mode);
  }

  /** Ids from 0, in files of 100. */
  private static String numbers(int files, String mode, int version) {
    String table = createTable("id BIGINT, state STRING", properties(mode, version));
    sql("INSERT INTO %s SELECT id, 'old' FROM range(0, %d, 1, %d)", table, files * 100, files);
    return table;
  }

  @SuppressWarnings("unchecked")
  private static Map<String, String> lastSummary(String table) {
    return (Map<String, String>)
        scalar(
            "SELECT map_concat(summary, map('operation', operation)) FROM %1$s.snapshots JOIN %1$s.refs USING (snapshot_id) WHERE name = 'main'",
            table);
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void everyClauseOfMergeIsAppliedAndCounted(String mode) {
    String table = createTable("id INT, point STRUCT<x: INT, y: INT>", properties(mode, 2));
    sql("INSERT INTO %s SELECT INT(id), struct(INT(id), 0) FROM range(0, 6, 1, 1)", table);
    withConf(
        "spark.sql.iceberg.snapshot-property.job",
        "nightly",
        () ->
            sql(
                """
        WITH source AS (SELECT id FROM range(4) UNION ALL SELECT 9)
        MERGE INTO %s t USING source s ON s.id = t.id
        WHEN MATCHED AND t.id = 0 THEN DELETE
        WHEN MATCHED AND t.id < 3 THEN UPDATE SET point.y = (SELECT max(id) FROM range(8))
        WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)
        WHEN NOT MATCHED BY SOURCE AND t.id = 4 THEN UPDATE SET point = NULL
        WHEN NOT MATCHED BY SOURCE THEN DELETE""",
                table));

    assertThat(rows("SELECT * FROM %s", table))
        .containsExactlyInAnyOrder(
            row(1, row(1, 7)), row(2, row(2, 7)), row(3, row(3, 0)), row(4, null), row(9, null));
    assertThat(lastSummary(table))
        .containsAllEntriesOf(
            Map.of(
                "operation",
                "overwrite",
                "job",
                "nightly",
                "rows-inserted",
                "1",
                "rows-updated",
                "3",
                "rows-deleted",
                "2"));
  }

  @Test
  void eachModeAndVersionWritesItsOwnKindOfFile() {
    Map<String, List<Object>> expected =
        Map.of(
            numbers(1, "copy-on-write", 2),
            List.of(),
            numbers(1, "merge-on-read", 2),
            List.of("PARQUET"),
            numbers(1, "merge-on-read", 3),
            List.of("PUFFIN"));
    expected.forEach(
        (table, formats) -> {
          sql("DELETE FROM %s WHERE id = 1", table);
          sql("DELETE FROM %s WHERE id IN (SELECT id FROM range(3))", table);
          assertThat(column("SELECT file_format FROM %s.delete_files", table)).isEqualTo(formats);
          assertThat(scalar("SELECT count(*) FROM %s", table)).isEqualTo(97L);
          assertThat(lastSummary(table))
              .containsEntry("rows-deleted", "2")
              .containsEntry("total-data-files", "1");
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void aFileThatLosesEveryRowIsSimplyDropped(String mode) {
    String table = numbers(2, mode, 3);
    sql("DELETE FROM %s WHERE id DIV 100 = 1", table);
    assertThat(lastSummary(table))
        .containsAllEntriesOf(
            Map.of("operation", "delete", "total-data-files", "1", "total-delete-files", "0"))
        .doesNotContainKey("added-data-files");
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void anUpdateKeepsRowIdsAndAdvancesOnlyItsOwnRows(String mode) {
    String table = numbers(1, mode, 3);
    sql("UPDATE %s SET state = 'new' WHERE id = 1", table);
    sql(
        "MERGE INTO %s t USING (SELECT id, 'merged' AS state FROM VALUES (2), (500) v(id)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
        table);
    String lineage =
        "SELECT id, IF(id = 500, _row_id >= 100, _row_id = id), _last_updated_sequence_number FROM %s WHERE id IN (0, 1, 2, 500) ORDER BY id";
    assertThat(rows(lineage, table))
        .containsExactly(
            row(0L, true, 1L), row(1L, true, 2L), row(2L, true, 3L), row(500L, true, 3L))
        .isEqualTo(rows(apacheSql(lineage, apache(table))));
  }

  @Test
  void aSortedTableStaysSorted() {
    String table = createTable("id BIGINT, state STRING");
    sql("ALTER TABLE %s WRITE ORDERED BY id DESC", table);
    sql("INSERT INTO %s SELECT id, 'old' FROM range(200)", table);
    sql("UPDATE %s SET id = id * 3 + 1000 WHERE id %% 7 = 0", table);
    assertThat(column("SELECT DISTINCT sort_order_id FROM %s.files", table)).containsExactly(1);
    assertThat(
            column(
                "SELECT DISTINCT coalesce(id < lag(id) OVER (PARTITION BY _file ORDER BY _pos), true) FROM %s",
                table))
        .containsExactly(true);
  }

  @Test
  void aBranchChangesAlone() {
    String table = numbers(1, "copy-on-write", 2);
    sql("ALTER TABLE %s CREATE BRANCH audit", table);
    sql("DELETE FROM %s WHERE id >= 50", table);
    sql("UPDATE %s.branch_audit SET state = 'new' WHERE id = 70", table);
    sql(
        "MERGE INTO %s.branch_audit t USING (SELECT * FROM range(71, 73)) s ON t.id = s.id WHEN MATCHED THEN DELETE",
        table);
    assertThat(rows("SELECT count(*), count_if(state = 'new') FROM %s.branch_audit", table))
        .containsExactly(row(98L, 1L));
    assertThat(rows("SELECT count(*), count_if(state = 'new') FROM %s", table))
        .containsExactly(row(50L, 0L));
    assertThatThrownBy(
            () ->
                sql(
                    "UPDATE %s.snapshot_id_%d SET id = 1",
                    table, scalar("SELECT snapshot_id FROM %s.refs WHERE name = 'main'", table)))
        .hasMessageContaining("branch");
  }

  @Test
  void mergeOpensOnlyTheFilesThatHoldItsKeys() throws Exception {
    String table = numbers(20, "copy-on-write", 2);
    List<Object> others =
        column("SELECT DISTINCT _file FROM %s WHERE id DIV 100 NOT IN (3, 17)", table);
    for (Object file : others) {
      Files.delete(Path.of(file.toString().replaceFirst("^file:", "")));
    }
    sql(
        "MERGE INTO %s t USING (SELECT * FROM VALUES (301), (1799), (5000) v(id)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET state = 'new' WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)",
        table);
    assertThat(others).hasSize(18);
    assertThat(lastSummary(table))
        .containsAllEntriesOf(
            Map.of(
                "rows-updated",
                "2",
                "rows-inserted",
                "1",
                "deleted-data-files",
                "2",
                "added-data-files",
                "2"));
  }

  @Test
  void nullSafeAndCastKeysMatchAsInSql() {
    String table = createTable("id INT, state STRING");
    sql("INSERT INTO %s VALUES (NULL, 'old'), (1, 'old'), (2, 'old')", table);
    sql(
        "MERGE INTO %s t USING (SELECT * FROM VALUES (NULL), (1L), (4294967298L) v(id)) s ON t.id <=> s.id WHEN MATCHED THEN UPDATE SET state = 'new'",
        table);
    assertThat(rows("SELECT * FROM %s", table))
        .containsExactlyInAnyOrder(row(null, "new"), row(1, "new"), row(2, "old"));
  }

  @Test
  void aKeyIsNotComputedForRowsThatAnotherConditionRulesOut() {
    String table = numbers(1, "copy-on-write", 2);
    withConf(
        "spark.sql.ansi.enabled",
        "true",
        () ->
            sql(
                "MERGE INTO %s t USING (SELECT /*+ REPARTITION(2) */ * FROM VALUES ('7', true), ('seven', false) v(id, numeric)) s ON s.numeric AND t.id = BIGINT(s.id) WHEN MATCHED THEN UPDATE SET state = 'new'",
                table));
    assertThat(column("SELECT id FROM %s WHERE state = 'new'", table)).containsExactly(7L);
  }

  @Test
  void aLargeSourceIsReadOnceAndLeavesNothingBehind() {
    String table = numbers(1, "merge-on-read", 3);
    sql("ALTER TABLE %s WRITE ORDERED BY id", table);
    spark
        .udf()
        .register(
            "counted",
            functions
                .udf((UDF1<Long, Long>) id -> id + 0 * CALLS.incrementAndGet(), DataTypes.LongType)
                .asNondeterministic());
    sql(
        "MERGE INTO %s t USING (SELECT counted(id) AS id, uuid() || uuid() AS state FROM range(0, 50000, 1, 1)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
        table);
    assertThat(CALLS).hasValue(50_000);
    assertThat(rows("SELECT count(*), count(DISTINCT state) FROM %s", table))
        .containsExactly(row(50_000L, 50_000L));
    assertThat(folder(table).resolve("metadata/scratch")).isEmptyDirectory();
  }

  @Test
  void aDoubleMatchIsReportedAndChangesNothing() {
    String table = numbers(1, "copy-on-write", 2);
    assertThatThrownBy(
            () ->
                sql(
                    "MERGE INTO %s t USING (SELECT * FROM VALUES (1), (1) v(id)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET state = 'new'",
                    table))
        .hasMessageContaining("MERGE_CARDINALITY_VIOLATION");
    assertThat(scalar("SELECT count(*) FROM %s.snapshots", table)).isEqualTo(1L);
  }

  @Test
  void mergeEvolvesTheSchemaInTheSameCommitOnRequest() {
    String table =
        createTable(
            "id INT, kept STRING, point STRUCT<x: INT>",
            "TBLPROPERTIES ('write.spark.accept-any-schema'=true)");
    sql("INSERT INTO %s VALUES (1, 'a', struct(1)), (2, 'b', struct(2))", table);
    String merge =
        "MERGE INTO %s t USING (SELECT id, named_struct('y', 5) AS point, 'new' AS added FROM range(2, 4)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
    assertThatThrownBy(() -> sql(merge, table)).hasMessageContaining("kept");

    withConf(
        "spark.sql.iceberg.merge-schema",
        "true",
        () -> {
          sql(merge, table);
          sql(
              "MERGE INTO %s t USING (SELECT 1 AS id, 0.5D AS score, 'x' AS unused) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET t.score = s.score",
              table);
          sql("UPDATE %s SET kept = upper(kept) WHERE id = 1", table);
        });
    assertThat(rows("SELECT * FROM %s", table))
        .containsExactlyInAnyOrder(
            row(1L, "A", row(1, null), null, 0.5),
            row(2L, "b", row(2, 5), "new", null),
            row(3L, null, row(null, 5), "new", null));
    assertThat(scalar("SELECT count(*) FROM %s.metadata_log_entries", table)).isEqualTo(5L);
  }

  @Test
  void aRetriedMergeLandsOnce() {
    String table = numbers(1, "copy-on-write", 2);
    for (String version : List.of("1", "1", "2", "1")) {
      withConf(
          Map.of("spark.sql.iceberg.txnAppId", "loader", "spark.sql.iceberg.txnVersion", version),
          () ->
              sql(
                  "MERGE INTO %s t USING (SELECT * FROM range(1)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET state = state || '+'",
                  table));
    }
    assertThat(scalar("SELECT state FROM %s WHERE id = 0", table)).isEqualTo("old++");
  }

  @Test
  void aCachedTableSeesEveryChange() {
    String table = numbers(1, "copy-on-write", 2);
    String merge =
        "MERGE INTO %s t USING (SELECT * FROM range(%d)) s ON t.id = s.id WHEN MATCHED THEN DELETE";
    sql("CACHE TABLE %s", table);
    sql(merge, table, 10);
    assertThat(scalar("SELECT count(state) FROM %s", table)).isEqualTo(90L);
    withConf("spark.sql.iceberg.merge-schema", "true", () -> sql(merge, table, 20));
    assertThat(scalar("SELECT count(state) FROM %s", table)).isEqualTo(80L);
    sql("DELETE FROM %s WHERE _pos < 5", table);
    assertThat(scalar("SELECT count(state) FROM %s", table)).isEqualTo(75L);
    sql("UNCACHE TABLE %s", table);
  }

  @Test
  void aStatementThatMatchesNothingCommitsNothing() {
    String table = numbers(1, "copy-on-write", 2);
    sql("UPDATE %s SET state = 'new' WHERE id %% 1000 = 999", table);
    sql("DELETE FROM %s WHERE id = 999", table);
    sql(
        "MERGE INTO %s t USING (SELECT * FROM range(5) WHERE false) s ON t.id = s.id WHEN MATCHED THEN DELETE",
        table);
    assertThat(scalar("SELECT count(*) FROM %s.snapshots", table)).isEqualTo(1L);
  }

  @Test
  void anAuditedStatementThatMatchesNothingCanStillBePublished() {
    String table = createTable("id BIGINT", "TBLPROPERTIES ('write.wap.enabled'=true)");
    sql("INSERT INTO %s VALUES (1)", table);
    Runnable update = () -> sql("UPDATE %s SET id = 0 WHERE id = 2", table);
    withConf("spark.wap.id", "quiet-day", update);
    withConf("spark.wap.branch", "audit", update);
    assertThat(column("SELECT summary['wap.id'] FROM %s.snapshots", table)).contains("quiet-day");
    assertThat(column("SELECT id FROM %s.branch_audit", table)).containsExactly(1L);
  }

  @Test
  void anEmptySourceLeavesEveryRowNotMatchedBySource() {
    String table = numbers(1, "copy-on-write", 2);
    sql(
        "MERGE INTO %s t USING %s s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED BY SOURCE AND t.id > 0 THEN DELETE",
        table, createTable("id BIGINT"));
    assertThat(column("SELECT id FROM %s", table)).containsExactly(0L);
  }

  @Test
  void aMergeHasOneCurrentTimeAndIsAnalyzedOnce() {
    String table = numbers(1, "copy-on-write", 2);
    List<LogicalPlan> analyzed = new ArrayList<>();
    QueryPlanningTrackerCallback listener =
        new QueryPlanningTrackerCallback() {
          @Override
          public void analyzed(QueryPlanningTracker tracker, LogicalPlan plan) {
            analyzed.add(plan);
          }

          @Override
          public void readyForExecution(QueryPlanningTracker tracker) {}
        };
    spark.sql(
        "MERGE INTO %s t USING (SELECT 1 AS id, now() AS at) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET state = string(s.at = now())"
            .formatted(table),
        new Object[0],
        new QueryPlanningTracker(Option.apply(listener)));
    assertThat(scalar("SELECT state FROM %s WHERE id = 1", table)).isEqualTo("true");
    assertThat(analyzed).hasSize(1);
  }

  @Test
  void aCachedSourceIsNotComputedAgain() {
    String table = numbers(1, "copy-on-write", 2);
    sql("CACHE TABLE stamped AS SELECT 1 AS id, string(now()) AS state");
    sql("MERGE INTO %s t USING stamped s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *", table);
    assertThat(scalar("SELECT state FROM %s WHERE id = 1", table))
        .isEqualTo(scalar("SELECT state FROM stamped"));
    spark.catalog().dropTempView("stamped");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void anUpdateCanNameMetadataColumns(int version) {
    String table = numbers(1, "merge-on-read", version);
    sql(
        "MERGE INTO %s t USING (SELECT 7 AS at) s ON t._pos = s.at WHEN MATCHED THEN UPDATE SET state = 'merged'",
        table);
    sql("UPDATE %s SET state = string(_pos) WHERE _pos = 5", table);
    assertThat(rows("SELECT * FROM %s WHERE state <> 'old'", table))
        .containsExactlyInAnyOrder(row(5L, "5"), row(7L, "merged"));
  }

  @Test
  void evolutionCastsWhatItCannotWidenAndTellsFieldsFromColumns() {
    String table = createTable("id INT, score DOUBLE, point STRUCT<x: INT>");
    sql("INSERT INTO %s VALUES (1, 0, struct(1))", table);
    withConf(
        "spark.sql.iceberg.merge-schema",
        "true",
        () ->
            sql(
                "WITH s AS (SELECT 1 AS id, 0.5 AS score, 9 AS x) MERGE INTO %s t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET score = s.score, point.x = s.x",
                table));
    assertThat(rows("SELECT * FROM %s", table)).containsExactly(row(1, 0.5, row(9)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void rowsUnderAnEqualityDeleteStayDeleted(String mode) throws Exception {
    String table = numbers(1, mode, 2);
    String keys = createTable("id BIGINT");
    sql("INSERT INTO %s SELECT * FROM range(1, 3, 1, 1)", keys);
    List<Object> file = rows("SELECT file_path, file_size_in_bytes FROM %s.files", keys).get(0);
    Spark3Util.loadIcebergTable(spark, apache(table))
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                .ofEqualityDeletes(1)
                .withPath((String) file.get(0))
                .withFileSizeInBytes((long) file.get(1))
                .withRecordCount(2)
                .build())
        .commit();
    sql(
        "MERGE INTO %s t USING (SELECT * FROM range(2, 4)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET state = 'new' WHEN NOT MATCHED THEN INSERT (id, state) VALUES (s.id, 'back')",
        table);
    assertThat(rows("SELECT * FROM %s WHERE id < 4", table))
        .containsExactlyInAnyOrder(row(0L, "old"), row(2L, "back"), row(3L, "new"));
  }
}
