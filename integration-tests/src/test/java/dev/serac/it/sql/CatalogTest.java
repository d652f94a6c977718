package dev.serac.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.junit.jupiter.api.Test;

class CatalogTest extends SparkTest {
  private static final String FAILING_QUERY =
      "SELECT if(id = 3, raise_error('boom'), id) AS id FROM range(4)";

  static Map<Object, Object> properties(String table) {
    Map<Object, Object> properties = new HashMap<>();
    rows("SHOW TBLPROPERTIES %s", table).forEach(row -> properties.put(row.get(0), row.get(1)));
    return properties;
  }

  @Test
  void namespacesAreCreatedListedAndDropped() {
    String name = newName();
    sql("CREATE NAMESPACE serac.%s", name);
    sql("CREATE NAMESPACE IF NOT EXISTS serac.%s", name);
    sql("CREATE TABLE serac.%s.deeper.t (id INT)", name);

    assertThat(column("SHOW NAMESPACES IN serac")).contains(name);
    assertThat(column("SHOW NAMESPACES IN serac.%s", name)).containsExactly(name + ".deeper");
    assertThat(rows("SHOW TABLES IN serac.%s.deeper", name))
        .containsExactly(row(name + ".deeper", "t", false));
    assertThatThrownBy(() -> sql("CREATE NAMESPACE serac.%s", name))
        .isInstanceOf(NamespaceAlreadyExistsException.class);
    assertThatThrownBy(() -> sql("DROP NAMESPACE serac.%s", name))
        .hasMessageContaining("SCHEMA_NOT_EMPTY");

    sql("DROP NAMESPACE serac.%s CASCADE", name);
    assertThat(column("SHOW NAMESPACES IN serac")).doesNotContain(name);
    assertThatThrownBy(() -> sql("SHOW TABLES IN serac.%s", name))
        .isInstanceOf(NoSuchNamespaceException.class);
  }

  @Test
  void missingAndExistingTablesGiveSparksOwnErrors() {
    String table = createTable("id INT");

    assertThatThrownBy(() -> sql("CREATE TABLE %s (id INT)", table))
        .isInstanceOf(TableAlreadyExistsException.class);
    assertThatThrownBy(() -> sql("SELECT * FROM %s", newTable()))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
    assertThatThrownBy(() -> sql("DROP TABLE %s", newTable()))
        .isInstanceOf(NoSuchTableException.class);
    assertThatThrownBy(() -> sql("CREATE TABLE %s (id INT) USING csv", newTable()))
        .hasMessageContaining("USING csv");
    assertThatThrownBy(() -> sql("CREATE TABLE %s (id INT) PARTITIONED BY (fold(id))", newTable()))
        .hasMessageContaining("fold(id) is not a transform");
  }

  @Test
  void aNewTableIsDescribedAsApacheIcebergDescribesIt() {
    String definition =
        """
        (id BIGINT NOT NULL COMMENT 'key', b TINYINT, v VARCHAR(3), ts TIMESTAMP, n TIMESTAMP_NTZ,
         s STRUCT<a: INT COMMENT 'inner', m: MAP<STRING, ARRAY<DECIMAL(9, 2)>>>)
        USING iceberg PARTITIONED BY (day(ts), truncate(2, v), s.a, bucket(4, id))
        COMMENT 'events' TBLPROPERTIES ('k' = 'v')""";
    String ours = newTable();
    String theirs = apache(newTable());
    sql("CREATE TABLE %s %s", ours, definition);
    sql("CREATE TABLE %s %s", theirs, definition);

    assertThat(rows("DESCRIBE %s", ours)).isEqualTo(rows("DESCRIBE %s", theirs));
    assertThat(rows("DESCRIBE %s", apache(ours))).isEqualTo(rows("DESCRIBE %s", theirs));
    assertThat(properties(ours)).isEqualTo(properties(theirs));
  }

  @Test
  void showCreateTableRoundTrips() {
    String table =
        createTable(
            "id BIGINT NOT NULL, `a b` STRING DEFAULT 'it\\'s' COMMENT 'c', ts TIMESTAMP",
            "PARTITIONED BY (bucket(4, id), hours(ts), bucket(2, `a b`))",
            "COMMENT 'x' TBLPROPERTIES ('format-version' = '3', 'write.format.default' = 'orc')");
    sql("ALTER TABLE %s WRITE ORDERED BY truncate(3, `a b`) DESC, ts NULLS LAST", table);
    sql("ALTER TABLE %s SET IDENTIFIER FIELDS id", table);
    String statement = (String) scalar("SHOW CREATE TABLE %s", table);
    List<List<Object>> description = rows("DESCRIBE %s", table);

    sql("DROP TABLE %s PURGE", table);
    sql(statement);

    assertThat(scalar("SHOW CREATE TABLE %s", table))
        .isEqualTo(statement.replace("LOCATION '", "LOCATION 'file:"));
    assertThat(rows("DESCRIBE %s", table)).isEqualTo(description);
    assertThat(properties(apache(table)))
        .containsEntry("identifier-fields", "[id]")
        .containsKey("sort-order");
  }

  @Test
  void createAsSelectLeavesNothingWhenTheQueryFails() {
    String table = newTable();

    assertThatThrownBy(() -> sql("CREATE TABLE %s USING serac AS %s", table, FAILING_QUERY))
        .hasMessageContaining("boom");

    assertThat(spark.catalog().tableExists(table)).isFalse();
    sql("CREATE TABLE %s USING serac AS SELECT 7 AS id", table);
    assertThat(column("SELECT id FROM %s", apache(table))).containsExactly(7);
  }

  @Test
  void replaceIsAtomicAndKeepsHistory() {
    String table = createTable("id BIGINT, gone STRING");
    sql("INSERT INTO %s VALUES (1, 'old')", table);
    Object first = properties(table).get("current-snapshot-id");

    assertThatThrownBy(() -> sql("REPLACE TABLE %s AS %s", table, FAILING_QUERY))
        .hasMessageContaining("boom");
    assertThat(rows("SELECT * FROM %s", table)).containsExactly(row(1L, "old"));

    sql("CREATE OR REPLACE TABLE %1$s AS SELECT 0.5D AS score, id + 1 AS id FROM %1$s", table);
    assertThat(rows("SELECT * FROM %s", apache(table))).containsExactly(row(0.5, 2L));
    assertThat(rows("SELECT * FROM %s VERSION AS OF %s", table, first))
        .containsExactly(row(1L, "old"));

    sql("REPLACE TABLE %s (other DATE)", table);
    assertThat(rows("SELECT other FROM %s", table)).isEmpty();
  }

  @Test
  void propertiesAreSetAndUnsetAndTheFormatVersionOnlyRises() {
    String table = createTable("id INT", "TBLPROPERTIES ('format-version' = '1', 'a' = '1')");
    sql("ALTER TABLE %s SET TBLPROPERTIES ('format-version' = '2', 'b' = '2')", table);
    sql("ALTER TABLE %s UNSET TBLPROPERTIES ('a')", table);

    assertThat(properties(apache(table)))
        .containsEntry("format-version", "2")
        .containsEntry("b", "2")
        .doesNotContainKey("a");
    assertThatThrownBy(
            () -> sql("ALTER TABLE %s SET TBLPROPERTIES ('format-version' = '1')", table))
        .hasMessageContaining("older version");
    assertThatThrownBy(() -> sql("ALTER TABLE %s SET TBLPROPERTIES ('sort-order' = 'id')", table))
        .hasMessageContaining("WRITE ORDERED BY");
  }

  @Test
  void purgeDeletesTheDataFiles() {
    String table = createTable("id INT");
    sql("INSERT INTO %s VALUES (1)", table);
    Path file = Path.of((String) scalar("SELECT _file FROM %s", table));
    assertThat(file).exists();

    assertThatThrownBy(() -> sql("DROP TABLE %s.branch_main PURGE", table))
        .hasMessageContaining("branch_main");
    sql("DROP TABLE %s PURGE", table);

    assertThat(file).doesNotExist();
    assertThat(spark.catalog().tableExists(table)).isFalse();
  }

  @Test
  void filesCanStillBeQueriedByPathWhileTheCatalogIsCurrent() {
    String folder = newFolder().toString();
    spark.range(1).write().parquet(folder);
    SparkSession session = spark.newSession();
    session.sql("USE serac");

    assertThat(rows(session.sql("SELECT * FROM parquet.`" + folder + "`")))
        .containsExactly(row(0L));
  }

  @Test
  void catalogOptionsGiveTheNamespaceAndTableProperties() {
    SparkSession session = spark.newSession();
    session.conf().set("spark.sql.catalog.tuned", "dev.serac.spark.SeracCatalog");
    Map.of(
            "TYPE", "hadoop",
            "warehouse", WAREHOUSE.toString(),
            "default-namespace", "db",
            "table-default.mixedCase", "default",
            "table-default.a", "default",
            "table-override.b", "override",
            "use-nullable-query-schema", "false")
        .forEach((key, value) -> session.conf().set("spark.sql.catalog.tuned." + key, value));
    String name = newName();
    session.sql("USE tuned");
    session.sql("CREATE TABLE " + name + " TBLPROPERTIES (a = 'own', b = 'own') AS SELECT 1 AS id");

    assertThat(properties("serac.db." + name))
        .containsAllEntriesOf(Map.of("mixedCase", "default", "a", "own", "b", "override"));
    assertThat(session.table(name).schema().apply("id").nullable()).isFalse();
  }
}
