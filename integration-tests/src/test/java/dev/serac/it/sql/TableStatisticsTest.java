package dev.serac.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.theta.HashIterator;
import org.apache.datasketches.theta.Sketches;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.util.ByteBuffers;
import org.junit.jupiter.api.Test;

class TableStatisticsTest extends SparkTest {
  /** Each blob as Apache Iceberg reads it, down to the hashes, so that sketches can be merged. */
  private static List<Object> blobs(String name) throws IOException {
    Table table =
        new HadoopTables(spark.sparkContext().hadoopConfiguration()).load(folder(name).toString());
    assertThat(table.statisticsFiles()).hasSize(1);
    List<Object> blobs = new ArrayList<>();
    try (PuffinReader reader =
        Puffin.read(table.io().newInputFile(table.statisticsFiles().get(0).path())).build()) {
      for (var blob : reader.readAll(reader.fileMetadata().blobs())) {
        var about = blob.first();
        blobs.add(
            row(
                about.type(),
                about.inputFields(),
                about.snapshotId(),
                about.properties(),
                hashes(blob.second())));
      }
    }
    return blobs;
  }

  private static List<Long> hashes(ByteBuffer sketch) {
    List<Long> hashes = new ArrayList<>();
    HashIterator all = Sketches.wrapSketch(Memory.wrap(ByteBuffers.toByteArray(sketch))).iterator();
    while (all.next()) {
      hashes.add(all.get());
    }
    return hashes.stream().sorted().toList();
  }

  @Test
  void sketchesEqualApacheIcebergs() throws IOException {
    String table = newTable();
    sql(
        """
        CREATE TABLE %s TBLPROPERTIES ('write.delete.mode' = 'merge-on-read') AS
        SELECT id, CAST(id %% 7 AS INT) i, id %% 2 = 0 b, CAST(id %% 3 AS FLOAT) f, id / 4 d,
          CAST(id - 9 AS DECIMAL(9, 2)) small, CAST(id AS DECIMAL(30, 1)) large,
          nullif('é' || id %% 5, 'é0') s, date_from_unix_date(CAST(id AS INT)) day, timestamp_seconds(id) ts,
          array(id) nested
        FROM range(0, 40, 1, 2)""",
        table);
    sql("DELETE FROM %s WHERE id = 3", table);
    apacheSql("CALL apache.system.compute_table_stats('%s')", apache(table));
    List<Object> expected = blobs(table);

    assertThat((String) scalar("CALL serac.system.compute_table_stats('%s')", table))
        .endsWith(".stats");

    assertThat(blobs(table)).hasSize(10).isEqualTo(expected);
    sql("CALL serac.system.compute_table_stats('%s', columns => array('I'))", table);
    assertThat(blobs(table)).containsExactly(expected.get(1));
    assertThatThrownBy(
            () -> sql("CALL serac.system.compute_table_stats('%s', NULL, array('nested'))", table))
        .hasMessageContaining("primitive columns");
    assertThat(rows("CALL serac.system.compute_table_stats('%s')", createTable("id INT")))
        .isEmpty();
  }
}
