package dev.serac.it.write;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Outcome;
import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.it.SparkTest;
import dev.serac.spark.table.SeracTable;
import dev.serac.spark.write.SeracWriteBuilder;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameWriterV2;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.LogicalWriteInfoImpl;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Serac writes, and Apache Iceberg says what was written. */
class WriteTest extends SparkTest {
  private static final String ANY_SCHEMA = "TBLPROPERTIES ('write.spark.accept-any-schema'='true')";
  private static final String EVERY_TYPE =
      """
      SELECT id, id % 3 = 0 AS flag, IF(id % 7 = 0, NULL, CAST(id AS INT)) AS i,
        CAST(id / 4 AS FLOAT) AS f, IF(id = 5, DOUBLE('NaN'), -id / 3) AS d,
        CAST(id - 9 AS DECIMAL(9, 2)) AS small, CAST(id * id AS DECIMAL(18, 3)) AS medium,
        IF(id % 5 = 0, NULL, CAST((id - 99) * 1e19 AS DECIMAL(38, 10))) AS large,
        DATE_FROM_UNIX_DATE(CAST(id - 9 AS INT)) AS day, TIMESTAMP_MICROS(id - 9) AS ts,
        REPEAT('é😀', CAST(id % 12 AS INT)) AS s, CAST(CAST(id AS STRING) AS BINARY) AS bytes,
        IF(id % 4 = 0, NULL, NAMED_STRUCT('x', NULLIF(id % 3, 0),
          'inner', IF(id % 5 = 0, NULL, NAMED_STRUCT('t', CONCAT('t', id), 'l', ARRAY(id))))) AS st,
        IF(id % 6 = 0, NULL, SLICE(ARRAY(ARRAY(true, NULL), NULL, ARRAY()), 1, CAST(id % 4 AS INT))) AS ll,
        ARRAY_REPEAT(NULLIF(CAST(id % 9 AS INT), 0), CAST(id % 70 AS INT)) AS ints,
        IF(id % 3 = 0, MAP(), MAP('a', NAMED_STRUCT('w', CAST(id AS DECIMAL(20, 0))), 'b', NULL)) AS m
      FROM RANGE(0, 2500, 1, 1)""";

  @Test
  void everyTypeIsWrittenWithTheRowsAndStatisticsOfApacheIceberg() {
    String ours = newTable();
    String theirs = apache(newTable());
    sql("CREATE TABLE " + ours + " USING serac AS " + EVERY_TYPE);
    sql("CREATE TABLE " + theirs + " USING iceberg AS " + EVERY_TYPE);

    assertThat(rows("SELECT * FROM %s", apache(ours))).isEqualTo(rows(EVERY_TYPE));
    String vectorized = "SELECT id, flag, i, f, d, small, medium, large, day, ts, s, bytes FROM %s";
    assertThat(rows(vectorized, apache(ours))).isEqualTo(rows(vectorized, theirs));
    String statistics =
        "SELECT value_counts, null_value_counts, nan_value_counts, lower_bounds, upper_bounds, sort_order_id FROM %s.files";
    assertThat(rows(statistics, apache(ours))).isEqualTo(rows(statistics, theirs));
    String size = "SELECT sum(file_size_in_bytes) FROM %s.files";
    assertThat((Long) scalar(size, apache(ours)))
        .isLessThan((long) scalar(size, theirs) * 103 / 100);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void apacheIcebergsVectorizedReaderFollowsAChunkFromDictionaryToPlain(String pageVersion) {
    String query =
        """
        SELECT n, INT(n) i, DOUBLE(n) d, STRING(n) s, CAST(n AS DECIMAL(9, 1)) small,
          CAST(-n AS DECIMAL(30, 1)) large, n > 1 flag
        FROM (SELECT CASE WHEN id % 7 = 0 OR id DIV 100 = 2 THEN NULL WHEN id < 400 THEN id % 3 ELSE id END n
          FROM RANGE(0, 1500, 1, 1))""";
    String table = newTable();
    sql(
        "CREATE TABLE %s USING serac TBLPROPERTIES ('write.parquet.page-row-limit'='100', 'write.parquet.dict-size-bytes'='600', 'write.parquet.page-version'='%s') AS %s",
        table, pageVersion, query);

    assertThat(sql("SELECT * FROM %s", apache(table)).queryExecution().executedPlan().toString())
        .contains("ColumnarToRow");
    assertThat(rows("SELECT * FROM %s", apache(table))).isEqualTo(rows(query));
    assertThat(rows("SELECT * FROM parquet.`%s/data`", folder(table))).isEqualTo(rows(query));
  }

  @Test
  void anAbortKeepsTheFilesOfACommitWhoseOutcomeIsUnknown() throws Exception {
    String name = createTable("id BIGINT", "TBLPROPERTIES ('commit.status-check.num-retries'='0')");
    var relation =
        (DataSourceV2Relation) spark.table(name).queryExecution().analyzed().collectLeaves().head();
    Table table = ((SeracTable) relation.table()).source(CaseInsensitiveStringMap.empty()).table();
    Table cutOff =
        Table.loaded(
            unreachableAfterSwap(table.catalog()), table.name(), table.storage(), table.metadata());
    BatchWrite write =
        new SeracWriteBuilder(
                cutOff,
                null,
                new LogicalWriteInfoImpl(
                    "q",
                    relation.schema(),
                    CaseInsensitiveStringMap.empty(),
                    Optional.empty(),
                    Optional.empty()))
            .build()
            .toBatch();
    DataWriter<InternalRow> task = write.createBatchWriterFactory(() -> 1).createWriter(0, 0);
    task.write(new GenericInternalRow(new Object[] {7L}));
    WriterCommitMessage[] messages = {task.commit()};

    assertThatThrownBy(() -> write.commit(messages))
        .isInstanceOfSatisfying(
            SeracException.class,
            e -> assertThat(e.kind()).isEqualTo(SeracException.Kind.COMMIT_UNKNOWN));
    write.abort(messages);

    assertThat(ids(name)).containsExactly(7L);
  }

  @Test
  void eachPartitionGetsOneFile() {
    String table =
        createTable("id BIGINT, ts TIMESTAMP", "PARTITIONED BY (days(ts), bucket(2, id))");
    sql(
        "INSERT INTO %s SELECT id, TIMESTAMP_SECONDS(id * 3600 - 86400) FROM RANGE(0, 48, 1, 4)",
        table);

    assertThat(
            rows(
                "SELECT STRING(partition.ts_day), count(*), sum(record_count) FROM %s.files GROUP BY 1",
                apache(table)))
        .containsExactlyInAnyOrder(row("1969-12-31", 2L, 24L), row("1970-01-01", 2L, 24L));
  }

  @Test
  void aWriteOrderSortsTheRowsAndIsRecorded() throws Exception {
    String table = createTable("id BIGINT");
    apacheSql("ALTER TABLE %s WRITE ORDERED BY id DESC NULLS LAST", apache(table));
    sql("INSERT INTO %s VALUES (2), (NULL), (3), (1)", table);

    assertThat(column("SELECT id FROM %s", apache(table))).containsExactly(3L, 2L, 1L, null);
    sql("SELECT 9L id")
        .writeTo(table)
        .option("use-table-distribution-and-ordering", "false")
        .append();
    assertThat(column("SELECT sort_order_id FROM %s.files", apache(table)))
        .containsExactlyInAnyOrder(1, 0);
  }

  @Test
  void overwritesReplaceWhatTheyName() throws Exception {
    String table = createTable("id INT, p STRING", "PARTITIONED BY (p)");
    sql("INSERT INTO %s VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, NULL)", table);

    sql("INSERT OVERWRITE %s PARTITION (p = 'a') VALUES (5)", table);
    assertThat(ids(table)).containsExactly(2, 3, 4, 5);
    sql("SELECT 6 id, 'b' p").writeTo(table).overwritePartitions();
    assertThat(ids(table)).containsExactly(3, 4, 5, 6);
    sql("SELECT 7 id, 'c' p").writeTo(table).overwrite(expr("p <> 'a'"));
    assertThat(ids(table)).containsExactly(4, 5, 7);
    sql("SELECT 8 id, 'c' p")
        .writeTo(table)
        .option("Overwrite-Mode", "Dynamic")
        .overwrite(expr("true"));
    assertThat(ids(table)).containsExactly(4, 5, 8);
    sql("INSERT OVERWRITE %s VALUES (9, 'z')", table);
    assertThat(ids(table)).containsExactly(9);
  }

  @Test
  void aDynamicOverwriteOfAnHourKeepsTheRestOfAnOlderDay() throws Exception {
    String table = createTable("id BIGINT, ts TIMESTAMP", "PARTITIONED BY (days(ts))");
    sql("INSERT INTO %s SELECT id, TIMESTAMP_SECONDS(id * 1800) FROM RANGE(6)", table);
    apacheSql("ALTER TABLE %s REPLACE PARTITION FIELD ts_day WITH hours(ts)", apache(table));

    sql("SELECT 9L id, TIMESTAMP_SECONDS(3601) ts").writeTo(table).overwritePartitions();

    assertThat(ids(table)).containsExactly(0L, 1L, 4L, 5L, 9L);
  }

  @Test
  void anOverwriteByFilterKeepsTheOtherRowsOfAFile() throws Exception {
    String table = createTable("id INT");
    sql("INSERT INTO %s SELECT NULLIF(id, 0) FROM RANGE(0, 4, 1, 1)", table);

    sql("SELECT 9 id").writeTo(table).overwrite(expr("id <> 2"));

    assertThat(ids(table)).containsExactly(null, 2, 9);
  }

  @Test
  void aSerializableOverwriteDoesNotEraseAnAppendItDidNotSee() throws Exception {
    String table = createTable("id INT, p INT", "PARTITIONED BY (p)");
    sql("INSERT INTO %s VALUES (1, 1)", table);
    long seen = (long) scalar("SELECT snapshot_id FROM %s.snapshots", apache(table));
    sql("INSERT INTO %s VALUES (2, 2)", table);
    IntFunction<DataFrameWriterV2<Row>> writer =
        p ->
            sql("SELECT 9 id, %d p", p)
                .writeTo(table)
                .option("isolation-level", "serializable")
                .option("validate-from-snapshot-id", "" + seen);

    assertThatThrownBy(() -> writer.apply(2).overwritePartitions())
        .isInstanceOf(SeracException.class);
    assertThatThrownBy(() -> writer.apply(2).overwrite(expr("p = 2")))
        .isInstanceOf(SeracException.class);
    assertThat(dataFiles(table)).hasSize(2);
    writer.apply(1).overwritePartitions();
    assertThat(ids(table)).containsExactly(2, 9);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void aPlainCopyOfAColumnarScanSkipsRows(String format) {
    String folder = newFolder().toString();
    sql(EVERY_TYPE).write().format(format).save(folder);
    String files = format + ".`" + folder + "`";
    String first = newTable();
    sql("CREATE TABLE %s USING serac AS SELECT * FROM %s", first, files);
    String second = newTable();
    // A dropped column gives the nested fields other ids than they have in the first table.
    sql("CREATE TABLE %s USING serac AS SELECT 0 AS spare, * FROM %s WHERE false", second, first);
    sql("ALTER TABLE %s DROP COLUMN spare", second);

    for (String source : List.of(files, first)) {
      var insert = sql("INSERT OVERWRITE %s SELECT * FROM %s", second, source);
      assertThat(insert.queryExecution().executedPlan().toString()).contains("VectorsToWriter");
      assertThat(rows("SELECT * FROM %s", apache(second)))
          .isEqualTo(rows("SELECT * FROM %s", files));
    }
  }

  @Test
  void aPlainCopyOfMoreColumnsThanSparkGeneratesCodeForSkipsRowsToo() {
    String wide =
        IntStream.range(0, 120)
            .mapToObj(i -> "IF(id %% 5 = %1$d %% 5, id + %1$d, NULL) AS c%1$d".formatted(i))
            .collect(Collectors.joining(", ", "SELECT ", " FROM RANGE(0, 20, 1, 1)"));
    String folder = newFolder().toString();
    sql("%s", wide).write().parquet(folder);
    String table = newTable();
    sql("CREATE TABLE %s USING serac AS SELECT * FROM parquet.`%s` LIMIT 0", table, folder);

    var insert = sql("INSERT INTO %s SELECT * FROM parquet.`%s`", table, folder);

    assertThat(insert.queryExecution().executedPlan().toString()).contains("VectorsToWriter");
    assertThat(rows("SELECT * FROM %s", apache(table))).isEqualTo(rows("%s", wide));
  }

  @Test
  void aFewLiteralRowsAreAppendedWithNoJobAndRefreshTheCache() {
    String table = createTable("id INT, p INT", "PARTITIONED BY (p)");
    sql("CACHE TABLE %s", table);

    var insert = sql("INSERT INTO %s VALUES (1, 1), (2, 2), (3, 1)", table);

    var plan = ((CommandResultExec) insert.queryExecution().executedPlan()).commandPhysicalPlan();
    assertThat(plan.nodeName()).isEqualTo("LocalAppend");
    assertThat(plan.metrics().apply("files written").value()).isEqualTo(2);
    assertThat(column("SELECT id FROM %s", table)).containsExactlyInAnyOrder(1, 2, 3);
    assertThat(ids(table)).containsExactly(1, 2, 3);
    sql("UNCACHE TABLE %s", table);
  }

  @Test
  void anEmptyDynamicOverwriteChangesNothing() throws Exception {
    String table = createTable("id INT");
    sql("INSERT INTO %s VALUES (1)", table);
    sql("SELECT 2 id WHERE false").writeTo(table).overwritePartitions();

    assertThat(ids(table)).containsExactly(1);
  }

  @Test
  void aFailedWriteLeavesNoFileAndNoSnapshot() throws IOException {
    String table = createTable("id BIGINT NOT NULL");

    assertThatThrownBy(
            () -> sql("INSERT INTO %s SELECT NULLIF(id, 2999) FROM RANGE(0, 3000, 1, 1)", table))
        .hasStackTraceContaining("Null value");

    assertThat(dataFiles(table)).isEmpty();
    assertThat(rows("SELECT * FROM %s.snapshots", apache(table))).isEmpty();
  }

  @Test
  void mergeSchemaChangesTheSchemaInTheCommitThatAddsTheRows() throws Exception {
    String table = createTable("id INT NOT NULL, s STRUCT<a: FLOAT>, kept STRING", ANY_SCHEMA);
    sql("SELECT 1Y AS ID").writeTo(table).append();
    String wider = "SELECT NAMED_STRUCT('b', 'x', 'a', 0.5D) s, 'new' extra, %s id";

    assertThatThrownBy(() -> sql(wider, "2").writeTo(table).append())
        .hasMessageContaining("mergeSchema");
    assertThatThrownBy(
            () -> sql(wider, "BIGINT(NULL)").writeTo(table).option("mergeSchema", "true").append())
        .hasStackTraceContaining("null to the required column id");
    assertThat(spark.table(table).columns()).containsExactly("id", "s", "kept");

    sql(wider, "2L").writeTo(table).option("mergeSchema", "true").append();
    assertThat(rows("SELECT * FROM %s ORDER BY id", apache(table)))
        .containsExactly(row(1L, null, null, null), row(2L, row(0.5, "x"), null, "new"));
    assertThat(scalar("SELECT count(*) FROM %s.metadata_log_entries", apache(table))).isEqualTo(3L);
  }

  @Test
  void optionsChooseTheFilesAndLabelTheSnapshot() {
    String table = createTable("id BIGINT");
    withConf(
        Map.of(
            "spark.sql.iceberg.snapshot-property.team",
            "etl",
            "spark.sql.iceberg.snapshot-property.Run",
            "0"),
        () ->
            spark
                .range(0, 2048, 1, 1)
                .write()
                .option("snapshot-property.Run", "7")
                .option("target-file-size-bytes", 1)
                .option("compression-codec", "uncompressed")
                .insertInto(table));

    assertThat(rows("SELECT summary.team, summary['Run'] FROM %s.snapshots", apache(table)))
        .containsExactly(row("etl", "7"));
    assertThat(column("SELECT file_size_in_bytes > 8 * record_count FROM %s.files", apache(table)))
        .containsExactly(true, true);
  }

  @Test
  void aTransactionVersionLandsOnce() throws Exception {
    String table = createTable("id INT");
    for (int version : new int[] {1, 1, 3, 2}) {
      sql("SELECT %d id", version)
          .writeTo(table)
          .option("txnAppId", "job")
          .option("txnVersion", "" + version)
          .append();
    }

    assertThat(ids(table)).containsExactly(1, 3);
    assertThat(dataFiles(table)).hasSize(2);
    assertThatThrownBy(() -> sql("SELECT 4 id").writeTo(table).option("txnAppId", "job").append())
        .hasMessageContaining("txnVersion");
  }

  @Test
  void branchesAndStagedWritesLeaveMainAlone() {
    String table = createTable("id INT", "TBLPROPERTIES ('write.wap.enabled'='true')");
    sql("INSERT INTO %s VALUES (1)", table);

    withConf("spark.wap.branch", "audit", () -> sql("INSERT INTO %s VALUES (2)", table));
    sql("INSERT INTO %s.branch_audit VALUES (3)", table);
    withConf("spark.wap.id", "w1", () -> sql("INSERT INTO %s VALUES (4)", table));

    assertThat(ids(table)).containsExactly(1);
    assertThat(ids(table + ".branch_audit")).containsExactly(1, 2, 3);
    Object staged =
        scalar(
            "SELECT snapshot_id FROM %s.snapshots WHERE summary['wap.id'] = 'w1'", apache(table));
    assertThat(ids(table + " VERSION AS OF " + staged)).containsExactly(1, 4);
  }

  @Test
  void theSparkUiShowsWhatWasWritten() throws Exception {
    String table = createTable("id BIGINT");
    var plan =
        sql("INSERT INTO %s SELECT id FROM RANGE(0, 10, 1, 2)", table)
            .queryExecution()
            .executedPlan();

    var metrics = ((CommandResultExec) plan).commandPhysicalPlan().metrics();
    assertThat(metrics.apply("files written").value()).isEqualTo(2);
    assertThat(metrics.apply("rows written").value()).isEqualTo(10);
    assertThat(metrics.apply("bytes written").value())
        .isEqualTo(scalar("SELECT sum(file_size_in_bytes) FROM %s.files", apache(table)));
  }

  /** A catalog that applies one swap, loses the reply, and cannot be reached again. */
  private static Catalog unreachableAfterSwap(Catalog real) {
    AtomicBoolean lost = new AtomicBoolean();
    InvocationHandler handler =
        (proxy, method, args) -> {
          if (lost.get() && !method.getName().equals("name")) {
            throw SeracException.io("reach", "the catalog", new IOException());
          }
          Object result = method.invoke(real, args);
          lost.compareAndSet(false, result instanceof Outcome);
          return result instanceof Outcome ? new Outcome.Unknown(new IOException()) : result;
        };
    return (Catalog)
        Proxy.newProxyInstance(
            Catalog.class.getClassLoader(), new Class<?>[] {Catalog.class}, handler);
  }

  private static List<Object> ids(String table) {
    return column("SELECT id FROM %s ORDER BY id", apache(table));
  }

  private static List<Path> dataFiles(String table) throws IOException {
    try (Stream<Path> files = Files.walk(folder(table))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
  }

  @Test
  void theFirstDataFrameWriterCreatesAppendsAndOverwritesPartitions() {
    String table = newTable();
    sql("VALUES (1, 'a'), (2, 'b') AS v(id, p)")
        .write()
        .format("serac")
        .partitionBy("p")
        .saveAsTable(table);
    sql("SELECT 'c' p, 3 id").write().format("serac").mode("append").saveAsTable(table);
    sql("SELECT 4, 'a'")
        .write()
        .mode("overwrite")
        .option("partitionOverwriteMode", "dynamic")
        .insertInto(table);

    assertThat(ids(table)).containsExactly(2, 3, 4);
  }

  @Test
  void aReplacedTableCanStillBeWrittenUnderItsOldSpec() throws Exception {
    String table = createTable("id INT, p STRING", "PARTITIONED BY (p)");
    sql("INSERT INTO %s VALUES (1, 'a')", table);

    sql("SELECT 2 id, 'b' p").writeTo(table).createOrReplace();
    sql("SELECT 3 id, 'c' p").writeTo(table).option("output-spec-id", "0").append();

    assertThat(rows("SELECT id, _spec_id FROM %s", apache(table)))
        .containsExactlyInAnyOrder(row(2, 1), row(3, 0));
  }

  @Test
  void aTableSavedAtARelativePathRecordsAbsoluteOnes() {
    Path folder = newFolder();
    String relative = Path.of("").toAbsolutePath().relativize(folder).toString();

    sql("SELECT 1 id").write().format("serac").save(relative);
    sql("SELECT 2 id").write().format("serac").mode("append").save(relative);

    assertThat(rows(spark.read().format("serac").load(relative).select("_file")))
        .hasSize(2)
        .allSatisfy(row -> assertThat((String) row.get(0)).startsWith(folder + "/data/"));
  }
}
