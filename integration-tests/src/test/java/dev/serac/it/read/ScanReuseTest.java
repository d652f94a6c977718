package dev.serac.it.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.SparkTest;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.junit.jupiter.api.Test;

/** Spark gives scans that are equal one result, so only those with the same rows may be. */
class ScanReuseTest extends SparkTest {
  private final String table = createTable("a INT, b INT");

  private Scan scan(String query) {
    return scans(sql(query, table)).get(0);
  }

  @Test
  void scansDifferByColumnsFilterAndSnapshot() {
    sql("INSERT INTO %s VALUES (1, 2)", table);
    Scan first = scan("SELECT a FROM %s");

    assertThat(first)
        .isEqualTo(scan("SELECT a FROM %s"))
        .isNotEqualTo(scan("SELECT b FROM %s"))
        .isNotEqualTo(scan("SELECT a FROM %s WHERE a > 0"));
    sql("INSERT INTO %s VALUES (3, 4)", table);
    assertThat(first).isNotEqualTo(scan("SELECT a FROM %s"));
  }

  @Test
  void aNewTableOfTheSameNameIsAnother() {
    Scan first = scan("SELECT a FROM %s");
    sql("DROP TABLE %s PURGE", table);
    sql("CREATE TABLE %s (a INT, b INT) USING serac", table);

    assertThat(first).isNotEqualTo(scan("SELECT a FROM %s"));
  }

  @Test
  void aRuntimeFilterMakesAnotherBatch() {
    sql("INSERT INTO %s VALUES (1, 2)", table);

    assertThat(batchWhereAIs(1))
        .isEqualTo(batchWhereAIs(1))
        .isNotEqualTo(batchWhereAIs(2))
        .isNotEqualTo(scan("SELECT a FROM %s").toBatch());
  }

  private Batch batchWhereAIs(int value) {
    var scan = (SupportsRuntimeV2Filtering) scan("SELECT a FROM %s");
    Expression[] operands = {Expressions.column("a"), Expressions.literal(value)};
    scan.filter(new Predicate[] {new Predicate("IN", operands)});
    return scan.toBatch();
  }
}
