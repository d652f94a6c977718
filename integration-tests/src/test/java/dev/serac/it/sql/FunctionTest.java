package dev.serac.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class FunctionTest extends SparkTest {
  private static final String VALUES =
      """
      VALUES (-7, -9000000000L, -0.05BD, 'é😀x', X'00FF01', DATE '1969-12-31',
              TIMESTAMP '1969-12-31 23:59:59.999999', TIMESTAMP_NTZ '2026-07-14 10:00:00'),
             (34, 34L, 14.20BD, '', X'', DATE '2017-11-16',
              TIMESTAMP '2017-11-16 22:31:08', TIMESTAMP_NTZ '1900-01-01 00:00:00'),
             (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL) AS v(i, l, d, s, b, day, ts, ntz)""";

  private static String everyCall(String catalog) {
    List<String> calls = new ArrayList<>();
    List.of("i", "l", "d", "s", "b", "day", "ts", "ntz").forEach(c -> calls.add("bucket(16, " + c));
    List.of("i", "l", "d", "s", "b").forEach(c -> calls.add("truncate(2, " + c));
    for (String function : List.of("years(", "months(", "days(")) {
      List.of("day", "ts", "ntz").forEach(c -> calls.add(function + c));
    }
    calls.addAll(List.of("hours(ts", "HOURS(ntz", "bucket(16S, CAST(i AS TINYINT)"));
    calls.replaceAll(call -> catalog + ".system." + call + ")");
    return "SELECT " + String.join(", ", calls) + " FROM " + VALUES;
  }

  @Test
  void resultsEqualApacheIcebergsInterpretedAndCompiled() {
    List<List<Object>> expected = rows(everyCall("apache"));

    assertThat(rows(everyCall("serac"))).isEqualTo(expected);
    withConf(
        "spark.sql.optimizer.excludedRules",
        "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation",
        () -> assertThat(rows(everyCall("serac"))).isEqualTo(expected));
  }

  @Test
  void aCallIsTheSameExpressionWhereverItIsWritten() {
    assertThat(
            rows(
                "SELECT serac.system.truncate(2, id), count(*) FROM range(3)"
                    + " GROUP BY serac.system.truncate(2, id) ORDER BY 1"))
        .containsExactly(row(0L, 2L), row(2L, 1L));
  }

  @Test
  void wrongArgumentsGetTheUsage() {
    assertThatThrownBy(() -> sql("SELECT serac.system.hours(DATE '2026-01-01')"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("hours(value)");
    assertThatThrownBy(() -> rows("SELECT serac.system.bucket(0, 1)"))
        .hasMessageContaining("0 buckets");
    assertThat(column("SHOW USER FUNCTIONS IN serac.system")).hasSize(7);
    assertThat((String) scalar("SELECT serac.system.iceberg_version()")).startsWith("Serac ");
  }

  @Test
  void aConditionOnATransformReachesTheScanAndStaysCompiled() {
    String table = createTable("id BIGINT", "PARTITIONED BY (bucket(4, id))");
    sql("INSERT INTO %s SELECT id FROM range(40)", table);
    String query =
        "SELECT id FROM %s WHERE %s.system.bucket(4, id) = 1 AND %2$s.system.bucket(3, id) < 2";

    Dataset<Row> ours = sql(query, table, "serac");

    assertThat(rows(ours)).containsExactlyInAnyOrderElementsOf(rows(query, "range(40)", "apache"));
    assertThat(scans(ours).get(0).description()).contains("bucket[4](id)");
    assertThat(ours.queryExecution().executedPlan().toString()).contains("*(1) Filter");
  }

  @Test
  void neitherValuesNorPartitionsDependOnTheSessionsZone() {
    String table =
        createTable("ts TIMESTAMP, ntz TIMESTAMP_NTZ", "PARTITIONED BY (days(ts), days(ntz))");
    String instant = "TIMESTAMP '2026-07-14 23:30:00Z'";
    String clock = "TIMESTAMP_NTZ '2026-07-14 00:30:00'";
    withConf(
        "spark.sql.session.timeZone",
        "Asia/Tokyo",
        () -> sql("INSERT INTO %s VALUES (%s, %s)", table, instant, clock));

    withConf(
        "spark.sql.session.timeZone",
        "America/Los_Angeles",
        () -> {
          assertThat(rows("SELECT * FROM %s WHERE ts = %s AND ntz = %s", table, instant, clock))
              .containsExactly(
                  row(
                      Instant.parse("2026-07-14T23:30:00Z"),
                      LocalDateTime.parse("2026-07-14T00:30")));
          assertThat(scalar("SHOW PARTITIONS %s", table))
              .isEqualTo("ts_day=2026-07-14/ntz_day=2026-07-14");
        });
  }
}
