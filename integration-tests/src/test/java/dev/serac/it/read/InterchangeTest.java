package dev.serac.it.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.SparkTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Serac and Apache Iceberg on the same tables. */
class InterchangeTest extends SparkTest {
  private static final String COLUMNS =
      """
      id BIGINT NOT NULL, flag BOOLEAN, n INT, f FLOAT, d DOUBLE, money DECIMAL(9,2), wide DECIMAL(30,4), day DATE,
      ts TIMESTAMP, local TIMESTAMP_NTZ, text STRING, raw BINARY, point STRUCT<x: INT, label: STRING>,
      tags ARRAY<STRING>, scores MAP<STRING, BIGINT>""";

  private static String rowsFrom(int first) {
    return """
        SELECT id, id %% 2 = 0, IF(id %% 5 = 0, NULL, CAST(id - 20 AS INT)), IF(id %% 11 = 0, FLOAT('NaN'), FLOAT(id / 4)), (id + 1) / -8,
          CAST(id - 25.5 AS DECIMAL(9,2)), CAST((id - 30) * 1e20 AS DECIMAL(30,4)), DATE '1969-12-20' + INT(id),
          TIMESTAMP '2026-07-14 00:00:00' + make_dt_interval(0, INT(id)), TIMESTAMP_NTZ '1969-12-31 23:00:00' + make_dt_interval(0, 0, INT(id) * 7),
          IF(id %% 7 = 0, NULL, concat('é😀 a long text of more than 16 ', id)), unhex(repeat('ff', INT(id %% 4)) || '01'),
          IF(id %% 3 = 0, NULL, named_struct('x', INT(id), 'label', IF(id %% 4 = 0, NULL, 'p' || id))),
          IF(id %% 6 = 0, NULL, array('t' || id, NULL)), map('k', id, 'none', NULL)
        FROM range(%d, %d, 1, 1)"""
        .formatted(first, first + 40);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theTwoTakeTurnsWritingOneTable(int formatVersion) {
    String ours =
        createTable(
            COLUMNS,
            "PARTITIONED BY (days(ts), bucket(2, id))",
            "TBLPROPERTIES ('format-version'=" + formatVersion + ")");
    String theirs = apache(ours);
    sql("INSERT INTO %s %s", ours, rowsFrom(0));
    apacheSql("INSERT INTO %s %s", theirs, rowsFrom(40));
    sql("ALTER TABLE %s RENAME COLUMN text TO words", ours);
    sql("INSERT INTO %s %s", ours, rowsFrom(80));
    apacheSql("ALTER TABLE %s ALTER COLUMN n TYPE BIGINT", theirs);
    apacheSql("INSERT INTO %s %s", theirs, rowsFrom(120));
    sql("INSERT INTO %s %s", ours, rowsFrom(160));

    assertScannedBySerac(sql("SELECT * FROM %s", ours));
    assertScannedByApache(sql("SELECT * FROM %s", theirs));
    assertThat(rows("SELECT * FROM %s ORDER BY id", ours))
        .hasSize(200)
        .isEqualTo(rows("SELECT * FROM %s ORDER BY id", theirs));
    String filtered =
        "SELECT id FROM %s WHERE ts >= TIMESTAMP '2026-07-16 03:00:00' AND n < 150 AND point.x > 70 ORDER BY id";
    assertThat(rows(filtered, ours)).isNotEmpty().isEqualTo(rows(filtered, theirs));
    assertThat(scalar("SELECT count(*) FROM %s.snapshots", theirs)).isEqualTo(5L);
    assertThat(rows("SHOW TBLPROPERTIES %s ('format-version')", theirs))
        .containsExactly(row("format-version", "" + formatVersion));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theSameRowsGetTheSameFileStatistics(int formatVersion) {
    String clauses =
        "PARTITIONED BY (days(ts)) TBLPROPERTIES ('format-version'=" + formatVersion + ")";
    String ours = createTable(COLUMNS, clauses);
    String theirs = createTable(COLUMNS, clauses);
    sql("INSERT INTO %s %s", ours, rowsFrom(1));
    apacheSql("INSERT INTO %s %s", apache(theirs), rowsFrom(1));

    String statistics =
        "SELECT partition, record_count, value_counts, null_value_counts, nan_value_counts, lower_bounds, upper_bounds FROM %s.files ORDER BY partition";
    assertThat(rows(statistics, apache(ours)))
        .hasSize(2)
        .isEqualTo(rows(statistics, apache(theirs)));
  }

  @Test
  void nanIsAboveEveryNumber() {
    for (String writer : List.of("serac", "apache")) {
      String table = createTable("d DOUBLE");
      sql(
          "INSERT INTO %s SELECT /*+ COALESCE(1) */ * FROM VALUES (1.0D), (DOUBLE('NaN'))",
          table.replaceFirst("serac", writer));
      assertThat(column("SELECT d FROM %s WHERE d > 5", table)).containsExactly(Double.NaN);
    }
  }

  @Test
  void negativeZeroEqualsZero() {
    for (String writer : List.of("serac", "apache")) {
      String table = createTable("d DOUBLE");
      sql("INSERT INTO %s VALUES (DOUBLE('-0.0'))", table.replaceFirst("serac", writer));
      assertThat(column("SELECT d FROM %s WHERE d >= 0", table)).containsExactly(-0.0);
      assertThat(column("SELECT d FROM %s WHERE d = 0", table)).containsExactly(-0.0);
    }
  }

  @Test
  void theNullPartitionMatchesNoInequality() {
    String table = createTable("p INT, q INT", "PARTITIONED BY (p)");
    sql("INSERT INTO %s VALUES (NULL, 0), (1, 0), (2, 0)", table);
    assertThat(column("SELECT p FROM %s WHERE p <> 1 OR p = 9", table)).containsExactly(2);
    assertThat(column("SELECT p FROM %s WHERE p <> 1 OR q = 2", table)).containsExactly(2);
    assertThat(column("SELECT p FROM %s WHERE p NOT IN (1, NULL)", table)).isEmpty();
  }
}
