package dev.serac.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Names as users type them: short, in another letter case, or in another script. */
class NamesTest extends SparkTest {
  private final SparkSession session = spark.newSession();
  private final String namespace = newName();

  private List<List<Object>> run(String text, Object... args) {
    return rows(session.sql(text.formatted(args)));
  }

  @BeforeEach
  void useANamespaceWithOneTable() {
    run("CREATE TABLE serac.%s.`été` AS SELECT 1 AS id", namespace);
    run("CREATE TABLE serac.%s.events AS SELECT 1 AS id", namespace);
    run("USE serac.%s", namespace);
  }

  @Test
  void suffixesNeedNoNamespaceAfterUse() throws Exception {
    run("ALTER TABLE events CREATE BRANCH b");
    run("INSERT INTO events.branch_b VALUES (2)");
    session.sql("SELECT 3 AS id").writeTo("events.branch_b").append();
    run("DELETE FROM events.branch_b WHERE id = 1");

    assertThat(run("SELECT id FROM events.branch_b ORDER BY id")).containsExactly(row(2), row(3));
    assertThat(run("SELECT count(*) FROM events.branch_b.files")).containsExactly(row(2L));
    assertThat(run("SELECT record_count FROM events.files VERSION AS OF 1"))
        .containsExactly(row(1L));
    assertThat(run("DESCRIBE events.refs")).contains(row("snapshot_id", "bigint", null));
    assertThat(
            session
                .withActive(() -> session.read().format("serac").load("events.snapshots"))
                .count())
        .isEqualTo(4);
    assertThatThrownBy(() -> run("SELECT * FROM nothing.files"))
        .hasMessageContaining("`nothing`.`files` cannot be found");
  }

  @Test
  void aViewKeepsTheNamespaceThatItWasMadeIn() {
    run("CREATE TEMP VIEW first AS SELECT sum(record_count) FROM events.files");
    String other = newName();
    run("CREATE TABLE serac.%s.events AS SELECT id FROM range(5)", other);
    run("USE serac.%s", other);

    assertThat(run("SELECT * FROM first UNION ALL SELECT sum(record_count) FROM events.files"))
        .containsExactlyInAnyOrder(row(1L), row(5L));
  }

  @Test
  void aNamespaceComesBeforeATableOfItsName() {
    String name = newName();
    run("CREATE TABLE %s (id INT)", name);
    run("CREATE TABLE serac.%s.files AS SELECT 'real' AS kind", name);

    assertThat(run("SELECT * FROM %s.files", name)).containsExactly(row("real"));
    assertThatThrownBy(() -> run("SELECT * FROM %s.history", name))
        .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
  }

  @Test
  void aFileCatalogTakesNamesInAnyLetterCase() {
    String loud = "serac." + namespace.toUpperCase(Locale.ROOT);
    run("INSERT INTO %s.Events VALUES (2)", loud);
    run("ALTER TABLE EVENTS CREATE TAG two");
    run("CREATE TABLE %s.Fresh (id INT)", loud);

    assertThat(run("SELECT count(*) FROM %s.EVENTS.TAG_two", loud)).containsExactly(row(2L));
    assertThat(run("SELECT id FROM `ÉTÉ`")).containsExactly(row(1));
    assertThat(run("CALL system.ancestors_of(' `EVENTS` ')")).hasSize(2);
    assertThat(WAREHOUSE.resolve(namespace).resolve("Fresh")).isDirectory();
    assertThat(run("SHOW TABLES IN %s", loud)).hasSize(3);
    assertThatThrownBy(() -> run("CREATE TABLE EVENTS (id INT)"))
        .hasMessageContaining("ALREADY_EXISTS");
  }

  @Test
  void nothingIsDiscardedUnderAnotherSpelling() {
    for (String statement :
        List.of(
            "DROP TABLE IF EXISTS Events",
            "DROP TABLE Events PURGE",
            "CREATE OR REPLACE TABLE Events (id INT)",
            "DROP NAMESPACE serac." + namespace.toUpperCase(Locale.ROOT) + " CASCADE")) {
      assertThatThrownBy(() -> run(statement)).hasMessageContaining("letter case");
    }
    assertThat(run("SELECT id FROM events")).containsExactly(row(1));
  }

  @Test
  void twinsAreToldApartOnlyByTheirOwnSpellings() {
    run("SET spark.sql.caseSensitive = true");
    run("CREATE TABLE Events AS SELECT 2 AS id");
    assertThatThrownBy(() -> run("SELECT * FROM EVENTS")).hasMessageContaining("NOT_FOUND");
    run("SET spark.sql.caseSensitive = false");

    assertThat(run("SELECT id FROM Events")).containsExactly(row(2));
    assertThat(run("SELECT id FROM events")).containsExactly(row(1));
    assertThatThrownBy(() -> run("SELECT * FROM EVENTS")).hasMessageContaining("[Events, events]");
  }

  @Test
  void cachedDataFollowsAWriteUnderAnotherSpelling() {
    run("CACHE TABLE events");
    try {
      run("INSERT INTO EVENTS VALUES (2)");
      assertThat(run("SELECT sum(id) FROM events")).containsExactly(row(3L));
      run("UPDATE Events SET id = 5 WHERE id = 1");
      assertThat(run("SELECT sum(id) FROM events")).containsExactly(row(7L));
      sql("INSERT INTO apache.%s.events VALUES (1)", namespace);
      run("REFRESH TABLE EVENTS");
      assertThat(run("SELECT sum(id) FROM events")).containsExactly(row(8L));
    } finally {
      session.catalog().clearCache();
    }
  }

  @Test
  void commonSlipsAreExplained() {
    assertThatThrownBy(() -> run("ALTER TABLE events CREATE TAG my-tag"))
        .hasMessageContaining("back-quotes");
    assertThatThrownBy(() -> run("CALL system.ancestors_of('été')"))
        .hasMessageContaining("back-quotes");
    assertThatThrownBy(() -> run("CALL system.ancestors_of(table = 'events')"))
        .hasMessageContaining("Write =>");
    assertThatThrownBy(() -> run("CREATE VIEW v AS SELECT 1"))
        .hasMessageContaining("does not support views");
  }
}
