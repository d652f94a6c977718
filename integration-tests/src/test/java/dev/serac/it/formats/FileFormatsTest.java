package dev.serac.it.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.SparkTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class FileFormatsTest extends SparkTest {
  private static final String VALUES =
      "(%d, 'é', 1.50, TIMESTAMP_NTZ '1500-01-01 00:00:00.000001', array(map('k', named_struct('d', DATE '1200-03-01'))))";

  @Test
  void oneTableMixesFormatsAndWriters() {
    String table =
        createTable(
            "id INT, s STRING, n DECIMAL(20, 2), t TIMESTAMP_NTZ, a ARRAY<MAP<STRING, STRUCT<d: DATE>>>");
    int id = 0;
    for (String format : List.of("orc", "avro", "parquet")) {
      sql("ALTER TABLE %s SET TBLPROPERTIES ('write.format.default' = '%s')", table, format);
      sql("INSERT INTO %s VALUES %s", table, VALUES.formatted(id++));
      apacheSql("INSERT INTO %s VALUES %s", apache(table), VALUES.formatted(id++));
    }

    assertThat(column("SELECT DISTINCT substring_index(_file, '.', -1) FROM %s", table))
        .containsExactlyInAnyOrder("orc", "avro", "parquet");
    String query = "SELECT id, s, n, CAST(t AS STRING), CAST(a AS STRING) FROM %s ORDER BY id";
    assertThat(rows(query, table)).hasSize(6).isEqualTo(rows(apacheSql(query, apache(table))));
    assertThat(rows("SELECT DISTINCT CAST(t AS STRING), CAST(a[0].k.d AS STRING) FROM %s", table))
        .containsExactly(row("1500-01-01 00:00:00.000001", "1200-03-01"));
  }

  @Test
  void aMovedTableKeepsItsDeletes() throws IOException {
    String table =
        createTable("id BIGINT", "TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')");
    sql("INSERT INTO %s SELECT * FROM range(0, 4, 1, 1)", table);
    apacheSql("DELETE FROM %s WHERE id = 2", apache(table));
    Path moved = newFolder().resolve("new place");
    FileUtils.moveDirectory(folder(table).toFile(), moved.toFile());

    Dataset<Row> data =
        spark
            .read()
            .format("serac")
            .option("Moved-From", folder(table).toString())
            .option("moved-to", moved.toString())
            .load(moved.toString());
    assertThat(rows(data)).containsExactly(row(0L), row(1L), row(3L));
  }
}
