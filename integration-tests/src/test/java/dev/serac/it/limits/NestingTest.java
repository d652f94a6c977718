package dev.serac.it.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NestingTest extends SparkTest {
  private static String nested(String open, String inner, String close, int levels) {
    return open.repeat(levels - 1) + inner + close.repeat(levels - 1);
  }

  @Test
  void columnsNestAHundredLevelsDeepAndNoMore() {
    String table = createTable("a " + nested("STRUCT<a: ", "INT", ">", 100));
    for (String format : new String[] {"parquet", "orc", "avro"}) {
      sql("ALTER TABLE %s SET TBLPROPERTIES ('write.format.default' = '%s')", table, format);
      String json = nested("{\"a\":", "7", "}", 100);
      sql(
          "INSERT INTO %s SELECT from_json('%s', '%s')",
          table, json, nested("STRUCT<a: ", "INT", ">", 100));
    }
    assertThat(column("SELECT to_json(a) FROM %s", table))
        .hasSize(3)
        .containsOnly(nested("{\"a\":", "7", "}", 100));
    assertThatThrownBy(() -> createTable("a " + nested("STRUCT<a: ", "INT", ">", 101)))
        .hasMessageContaining("Column a is nested more than 100 levels deep");
  }

  /** Each chain is long enough to be rewritten, which Spark does not do to a view of the rows. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "n = %d; OR",
        "n <> %d; AND",
        "d = %d; OR",
        "(n <> %d OR d > 150); AND",
        "n = %d AND d < 150; OR"
      })
  void longChainsKeepTheirAnswers(String term, String operator) {
    String source =
        "(SELECT id, nullif(int(id), 3) AS n, if(id = 1, -0.0D, id) AS d FROM range(700))";
    String table = newTable();
    sql("CREATE TABLE %s USING serac AS %s", table, source);
    String chain =
        IntStream.range(0, 300)
            .mapToObj(i -> term.formatted(2 * i))
            .collect(Collectors.joining(" " + operator + " "));
    List<Object> expected = column("SELECT id FROM %s WHERE %s", source, chain);
    assertThat(column("SELECT id FROM %s WHERE %s", table, chain))
        .containsExactlyInAnyOrderElementsOf(expected);
    sql("DELETE FROM %s WHERE %s", table, chain);
    assertThat(column("SELECT id FROM %s", table))
        .hasSize(700 - expected.size())
        .doesNotContainAnyElementsOf(expected);
  }

  @Test
  void sparkEvaluatesWhatIsTooDeepForAFilter() {
    String table = newTable();
    sql("CREATE TABLE %s USING serac AS SELECT id, -id AS other FROM range(300)", table);
    Column condition = functions.col("id").equalTo(299);
    for (int i = 0; i < 105; i++) {
      condition = condition.and(functions.col("other").notEqual(i + 1));
      condition = condition.or(functions.col("id").equalTo(i));
    }
    assertThat(spark.table(table).where(condition).count()).isEqualTo(106);
  }
}
