package dev.serac.it.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeedTest extends StreamTest {
  private static List<List<Object>> view(String table, String arguments) {
    Object view = scalar("CALL serac.system.create_changelog_view('%s', %s)", table, arguments);
    return rows("SELECT id, v, _change_type, _change_ordinal FROM %s", view);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2 | copy-on-write | identifier_columns => array('ID')",
        "2 | merge-on-read | identifier_columns => array('id')",
        "3 | copy-on-write | compute_updates => true",
        "3 | merge-on-read | compute_updates => true"
      })
  void pairsUpdatesAndLeavesOutCarriedRows(int version, String mode, String pairing) {
    String table =
        createTable(
            "id INT, v STRING",
            "TBLPROPERTIES ('format-version' = %d, 'write.update.mode' = '%s', 'write.delete.mode' = '%s')"
                .formatted(version, mode, mode));
    sql("INSERT INTO %s VALUES (1, 'a'), (2, 'b'), (3, 'c')", table);
    String start = "options => map('start-snapshot-id', '%d'), ".formatted(head(table));
    sql("UPDATE %s SET v = 'B' WHERE id = 2", table);
    sql("DELETE FROM %s WHERE id = 3", table);

    assertThat(view(table, start + pairing))
        .containsExactlyInAnyOrder(
            row(2, "b", "UPDATE_BEFORE", 0),
            row(2, "B", "UPDATE_AFTER", 0),
            row(3, "c", "DELETE", 1));
    assertThat(view(table, "net_changes => true"))
        .containsExactlyInAnyOrder(row(1, "a", "INSERT", 0), row(2, "B", "INSERT", 1));
    assertThat(
            rows(
                "SELECT _commit_snapshot_id FROM %s.changes WHERE id = 3 AND _change_type = 'DELETE'",
                table))
        .containsExactly(row(head(table)));
  }

  @Test
  void refusesToGuessAtUpdates() {
    String table = createTable("id INT, v STRING");
    sql("INSERT INTO %s VALUES (1, 'a'), (1, 'b')", table);
    sql("UPDATE %s SET v = upper(v)", table);
    assertThatThrownBy(() -> view(table, "identifier_columns => array('id')"))
        .hasMessageContaining("several rows with the identifier {1}");
    assertThatThrownBy(() -> view(table, "compute_updates => true"))
        .hasMessageContaining("Give identifier_columns");
    assertThatThrownBy(() -> view(table, "identifier_columns => array('key')"))
        .hasMessageContaining("no column key");
  }

  /** Its files are too large to be compared on the driver. */
  @Test
  void comparesALargeRewriteOnExecutors() {
    String table = createTable("id BIGINT, a BIGINT, b BIGINT");
    sql(
        "INSERT INTO %s SELECT id, xxhash64(id), xxhash64(-id, 1) FROM range(0, 300000, 1, 1)",
        table);
    long start = head(table);
    sql("UPDATE %s SET a = 0 WHERE id %% 100000 = 7", table);
    Dataset<Row> feed = spark.read().option("start-snapshot-id", start).table(table + ".changes");
    assertThat(rows(feed.groupBy("_change_type").sum("id")))
        .containsExactlyInAnyOrder(row("DELETE", 300_021L), row("INSERT", 300_021L));
  }

  @Test
  void theExamplePipelineRuns() throws Exception {
    Path classes = Files.createDirectories(newFolder());
    Path source = Path.of(System.getProperty("serac.root"), "examples/ChangePipeline.java");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", classes.toString(), source.toString()))
        .isZero();
    String namespace = "serac." + newName();
    try (var loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      loader
          .loadClass("ChangePipeline")
          .getMethod("run", SparkSession.class, String.class, Path.class)
          .invoke(null, spark, namespace, newFolder());
    }
    assertThat(rows("SELECT * FROM %s.balances", namespace))
        .containsExactlyInAnyOrder(row("ada", 70L), row("bo", 50L), row("cy", 5L));
    assertThat(rows("SELECT * FROM %s.audit", namespace))
        .containsExactlyInAnyOrder(
            row("ada", 100L, "INSERT"),
            row("bo", 50L, "INSERT"),
            row("ada", 100L, "DELETE"),
            row("ada", 70L, "INSERT"),
            row("cy", 5L, "INSERT"));
  }

  @Test
  void repeatedRowsCancelOneForOneAndTheSignOfZeroIsAChange() {
    String table = createTable("k INT, d DOUBLE", "TBLPROPERTIES ('format-version' = 2)");
    String values =
        "(1, 0D), (NULL, NULL), (NULL, NULL), (2, double('NaN')), (3, 1D), (3, 1D), (4, 1D)";
    sql("INSERT INTO %s SELECT /*+ COALESCE(1) */ * FROM VALUES %s", table, values);
    long start = head(table);
    sql("UPDATE %s SET d = if(k = 1, -d, d), k = if(k = 4, 3, k) WHERE k IN (1, 4)", table);

    Dataset<Row> feed = spark.read().option("start-snapshot-id", start).table(table + ".changes");
    assertThat(rows(feed.select("k", "d", "_change_type")))
        .containsExactlyInAnyOrder(
            row(1, 0.0, "DELETE"),
            row(1, -0.0, "INSERT"),
            row(4, 1.0, "DELETE"),
            row(3, 1.0, "INSERT"));
  }
}
