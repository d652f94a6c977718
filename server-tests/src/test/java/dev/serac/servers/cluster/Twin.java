package dev.serac.servers.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** A table of {@code id, part, note}, beside a query of plain Spark that gives the same rows. */
final class Twin {
  final String name;
  private final Application spark;
  private String expected = rows(0, 0, "");

  /** Creates the empty table, with the clauses that follow {@code USING}. */
  Twin(Application spark, String name, String clauses) throws IOException {
    this.spark = spark;
    this.name = "local.db." + name;
    spark.run(
        "CREATE TABLE %s (id BIGINT, part BIGINT, note STRING) USING iceberg %s"
            .formatted(this.name, clauses));
  }

  /** A query of a range of ids, in two tasks. */
  static String rows(int from, int to, String note) {
    return "SELECT id, id %% 3 AS part, '%s' || id AS note FROM range(%d, %d, 1, 2)"
        .formatted(note, from, to);
  }

  /** Notes that some rows were added in another way. */
  void expectAlso(String rows) {
    expected += " UNION ALL " + rows;
  }

  /** Notes that some rows were removed in another way. */
  void expectNo(String condition) {
    expected = "SELECT * FROM (%s) WHERE NOT (%s)".formatted(expected, condition);
  }

  Application.Outcome insert(int from, int to) throws IOException {
    expectAlso(rows(from, to, "inserted"));
    return spark.run("INSERT INTO %s %s".formatted(name, rows(from, to, "inserted")));
  }

  void delete(String condition) throws IOException {
    expectNo(condition);
    spark.run("DELETE FROM %s WHERE %s".formatted(name, condition));
  }

  void update(String condition) throws IOException {
    expected =
        "SELECT id, part, IF(%s, upper(note), note) AS note FROM (%s)"
            .formatted(condition, expected);
    spark.run("UPDATE %s SET note = upper(note) WHERE %s".formatted(name, condition));
  }

  /** Upserts a range of ids, but for every seventh, which it deletes. */
  Application.Outcome merge(int from, int to) throws IOException {
    String source = rows(from, to, "merged");
    expectNo("id >= %d AND id < %d".formatted(from, to));
    expectAlso(source + " WHERE id % 7 != 0");
    return spark.run(
        """
        MERGE INTO %s t USING (%s) s ON t.id = s.id
        WHEN MATCHED AND s.id %% 7 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET *
        WHEN NOT MATCHED AND s.id %% 7 != 0 THEN INSERT *"""
            .formatted(name, source));
  }

  /** Checks that a query gives exactly the rows that the table should have. */
  void assertRowsOf(String query) throws IOException {
    assertThat(spark.run(query).rows().stream().sorted().toList())
        .isNotEmpty()
        .isEqualTo(spark.run(expected).rows().stream().sorted().toList());
  }

  /** Checks the rows, and then every file and invariant. */
  void assertRight() throws IOException {
    assertRowsOf("SELECT * FROM " + name);
    assertThat(
            spark.run("CALL local.system.check_table('%s', deep => true)".formatted(name)).rows())
        .noneMatch(finding -> finding.startsWith("error"));
  }
}
