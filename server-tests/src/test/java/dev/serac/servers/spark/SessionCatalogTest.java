package dev.serac.servers.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.servers.Servers;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("external")
class SessionCatalogTest extends ServerSparkTest {
  private static final String APACHE =
      addCatalog(
          "org.apache.iceberg.spark.SparkCatalog",
          Map.of("type", "hive", "cache-enabled", "false"));

  private final String db = Servers.newName();

  @BeforeEach
  void createDatabase() {
    sql("CREATE DATABASE %s", db);
    sql("USE spark_catalog.%s", db);
  }

  @Test
  void icebergAndOtherTablesLiveTogether() {
    sql("CREATE TABLE plain USING parquet AS SELECT 1 AS id, 'plain' AS a");
    sql(
        "CREATE TABLE ice USING serac PARTITIONED BY (bucket(2, id)) AS SELECT id, 'ice' AS b FROM plain");
    sql("CREATE VIEW both AS SELECT a, b FROM plain JOIN ice USING (id)");
    sql("UPDATE ice SET b = 'new'");
    sql("INSERT INTO %s.%s.ice VALUES (2, 'apache')", APACHE, db);

    assertThat(sql("SELECT * FROM both")).containsExactly("plain new");
    assertThat(sql("SELECT b FROM ice")).containsExactlyInAnyOrder("new", "apache");
    assertThat(sql("SELECT b FROM ice VERSION AS OF 1")).containsExactly("ice");
    assertThat(sql("SELECT count(*) FROM spark_catalog.%s.ice.snapshots", db)).containsExactly("3");
    assertThat(sql("SHOW TABLES")).hasSize(3);
    assertThatThrownBy(() -> sql("SELECT * FROM missing"))
        .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
  }

  @Test
  void eachKindIsAlteredRenamedAndDroppedByItsOwner() {
    for (String provider : new String[] {"parquet", "serac"}) {
      sql("CREATE TABLE t (id INT) USING %s", provider);
      sql("ALTER TABLE t ADD COLUMN name STRING");
      sql("ALTER TABLE t RENAME TO u");
      sql("INSERT INTO u VALUES (1, '%s')", provider);
      assertThat(sql("SELECT * FROM u")).containsExactly("1 " + provider);
      sql("DROP TABLE u PURGE");
      assertThat(sql("SHOW TABLES")).isEmpty();
    }
  }

  @Test
  void anotherFormatsTableIsNeverReplacedOrShadowed() {
    sql("CREATE TABLE t USING parquet AS SELECT 1 AS id");

    assertThatThrownBy(() -> sql("CREATE TABLE t (id INT) USING serac"))
        .hasMessageContaining("ALREADY_EXISTS");
    assertThatThrownBy(() -> sql("CREATE OR REPLACE TABLE t USING serac AS SELECT 2 AS id"))
        .hasMessageContaining("migrate");
    assertThat(sql("SELECT * FROM t")).containsExactly("1");
  }

  @Test
  void aManagedHiveTableIsSnapshottedAndMigratedInPlace() {
    for (String format : new String[] {"parquet", "orc", "avro"}) {
      sql("CREATE TABLE t_%s (userId INT) PARTITIONED BY (day DATE) STORED AS %1$s", format);
      sql("INSERT INTO t_%s PARTITION (day = '2026-07-14') VALUES (1)", format);

      sql("CALL system.snapshot('t_%s', 'copy_%1$s')", format);
      assertThat(sql("CALL system.migrate('t_%s', drop_backup => true)", format))
          .containsExactly("1");
      sql("INSERT INTO %s.%s.t_%s VALUES (2, NULL)", APACHE, db, format);

      assertThat(sql("SELECT * FROM copy_%s", format)).containsExactly("1 2026-07-14");
      assertThat(sql("SELECT * FROM %s.%s.t_%s ORDER BY 1", APACHE, db, format))
          .containsExactly("1 2026-07-14", "2 null");
    }
    assertThat(sql("SHOW TABLES")).hasSize(6);
  }

  @Test
  void noPageOrListingShowsACatalogsSecrets() throws IOException {
    SPARK.conf().set("spark.sql.catalog.later.s3.sse.key", SECRET);
    assertThat(String.join("\n", sql("SET"))).contains("later.s3.sse.key").doesNotContain(SECRET);

    String ui = "http://127.0.0.1:" + URI.create(SPARK.sparkContext().uiWebUrl().get()).getPort();
    try (InputStream page = URI.create(ui + "/environment/").toURL().openStream()) {
      assertThat(new String(page.readAllBytes(), StandardCharsets.UTF_8))
          .contains("unused.header.Authorization")
          .doesNotContain(SECRET);
    }
  }
}
