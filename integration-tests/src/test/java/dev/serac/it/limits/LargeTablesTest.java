package dev.serac.it.limits;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.SparkTest;
import dev.serac.manifest.Manifests;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sizes of table that docs/limits.md promises. */
@Tag("external")
class LargeTablesTest extends SparkTest {
  private static final int COLUMNS = 2_000;
  private static final int PARTITIONS = 100_000;
  private static final int SNAPSHOTS = 10_000;
  private static final int CELL_BYTES = 50 << 20;

  private static String eachColumn(IntFunction<String> text) {
    return IntStream.range(0, COLUMNS).mapToObj(text).collect(joining(", "));
  }

  @Test
  void twoThousandColumns() {
    String table = createTable(eachColumn(i -> "c" + i + (i % 2 == 0 ? " BIGINT" : " STRING")));
    String values = eachColumn(i -> i % 2 == 0 ? "id" : "text");
    sql(
        "INSERT INTO %s SELECT %s FROM (SELECT id, 'r' || id AS text FROM range(100))",
        table, values);
    sql("DELETE FROM %s WHERE c1998 >= 50", table);
    sql("UPDATE %s SET c1999 = 'changed' WHERE c0 = 7", table);
    sql("ALTER TABLE %s ADD COLUMN extra INT", table);
    sql("CALL serac.system.rewrite_data_files('%s', options => map('rewrite-all', 'true'))", table);

    List<Object> found = rows("SELECT * FROM %s WHERE c1997 = 'r7'", table).get(0);
    assertThat(found).hasSize(COLUMNS + 1).startsWith(7L, "r7").endsWith(7L, "changed", null);
    assertThat(rows("SELECT count(c1), sum(c1000) FROM %s", table))
        .containsExactly(row(50L, 1225L));
    assertThat(scalar("SELECT max(readable_metrics.c98.upper_bound) FROM %s.files", table))
        .isEqualTo(49L);
    assertSound(table);
  }

  @Test
  void aHundredThousandPartitions() throws IOException {
    String table = createTable("p INT, v BIGINT", "PARTITIONED BY (p)");
    new LargeTable(folder(table)).addPartitions(PARTITIONS);
    Manifests.clearCache();

    assertThat(rows("SELECT * FROM %s WHERE p = 77777", table)).containsExactly(row(77_777, 1L));
    assertThat(rows("SELECT sum(v), sum(p) FROM %s", table))
        .containsExactly(row(100_000L, 4_999_950_000L));
    assertThat(rows("SELECT sum(file_count), max(partition.p) FROM %s.partitions", table))
        .containsExactly(row(100_000L, 99_999));
    assertThat(sql("SHOW PARTITIONS %s", table).count()).isEqualTo(PARTITIONS);

    withConf(
        "spark.sql.sources.partitionOverwriteMode",
        "dynamic",
        () -> sql("INSERT OVERWRITE %s SELECT int(id * 1000), 5 FROM range(100)", table));
    sql("INSERT INTO %s VALUES (3000, 2)", table);
    assertThat(
            rows(
                    "CALL serac.system.rewrite_data_files('%s', options => map('min-input-files', '2'))",
                    table)
                .get(0))
        .startsWith(2, 1);
    sql("DELETE FROM %s WHERE p >= 10000", table);
    sql("DELETE FROM %s WHERE p < 5000 AND v = 5", table);
    assertThat(rows("SELECT count(*), sum(v) FROM %s", table))
        .containsExactly(row(9_996L, 9_990L + 5 * 5 + 2));
  }

  @Test
  void tenThousandSnapshots() throws IOException {
    String table = createTable("p INT, v BIGINT", "PARTITIONED BY (p)");
    new LargeTable(folder(table)).addSnapshots(SNAPSHOTS);
    Manifests.clearCache();

    sql("INSERT INTO %s VALUES (-1, 1)", table);
    sql("DELETE FROM %s WHERE p = 9999", table);
    assertThat(column("SELECT p FROM %s VERSION AS OF 5002", table))
        .containsExactlyInAnyOrder(5001, 5002);
    Instant third = Instant.ofEpochMilli(LargeTable.FIRST_COMMIT_MILLIS + 3500);
    assertThat(column("SELECT p FROM %s TIMESTAMP AS OF '%s'", table, third))
        .containsExactlyInAnyOrder(1, 2, 3);
    assertThat(scalar("SELECT count(*) FROM %s.snapshots", table)).isEqualTo(10_002L);
    assertThat(scalar("SELECT count_if(is_current_ancestor) FROM %s.history", table))
        .isEqualTo(10_002L);
    assertThat(scalar("SELECT count(DISTINCT file_path) FROM %s.all_files", table))
        .isEqualTo(10_001L);
    assertThat(scalar("SELECT count(DISTINCT reference_snapshot_id) FROM %s.all_manifests", table))
        .isEqualTo(10_002L);

    assertThat(rows("CALL serac.system.expire_snapshots('%s', retain_last => 3)", table).get(0))
        .startsWith(9_980L, 0L, 0L, 9_980L, 9_999L);
    assertThat(scalar("SELECT sum(v) FROM %s", table)).isEqualTo(20L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void cellsOfFiftyMegabytes(String format) {
    String table =
        createTable(
            "id BIGINT, text STRING", "TBLPROPERTIES ('write.format.default' = '" + format + "')");
    String cell = "repeat(lpad(string(id), 16, 'x'), " + CELL_BYTES / 16 + ")";
    sql("INSERT INTO %s SELECT id, %s FROM range(0, 3, 1, 1)", table, cell);
    sql("DELETE FROM %s WHERE id = 1", table);
    assertThat(rows("SELECT id, octet_length(text), text = %s FROM %s", cell, table))
        .containsExactlyInAnyOrder(row(0L, CELL_BYTES, true), row(2L, CELL_BYTES, true));
  }
}
