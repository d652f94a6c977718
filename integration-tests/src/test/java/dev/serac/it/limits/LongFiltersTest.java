package dev.serac.it.limits;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.SparkTest;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each term names an even id. The table has every 25th id, and some beyond the last term. */
@Tag("external")
class LongFiltersTest extends SparkTest {
  private static final int TERMS = 10_000;

  /** Spark takes most of a minute to compile 10,000 terms that make no list. */
  private static final int COMPILED_TERMS = Integer.getInteger("serac.filter.terms", 500);

  private static final int STEP = 25;
  private static final int END = 3 * TERMS;

  private static String chain(int terms, String separator, LongFunction<String> term) {
    return LongStream.range(0, terms).map(i -> 2 * i).mapToObj(term).collect(joining(separator));
  }

  private static long sumOfIds(int step, int end) {
    return LongStream.iterate(0, id -> id < end, id -> id + step).sum();
  }

  private static long sumOfNamed(int terms) {
    return sumOfIds(2 * STEP, 2 * terms);
  }

  private static String create() {
    String table = newTable();
    sql(
        "CREATE TABLE %s USING serac AS SELECT id, 'n' || id AS name FROM range(0, %d, %d)",
        table, END, STEP);
    return table;
  }

  private static void check(String condition, long sum) {
    String table = create();
    assertThat(scalar("SELECT sum(id) FROM %s WHERE %s", table, condition)).isEqualTo(sum);
    sql("DELETE FROM %s WHERE %s", table, condition);
    assertThat(scalar("SELECT sum(id) FROM %s", table)).isEqualTo(sumOfIds(STEP, END) - sum);
  }

  @Test
  void aList() {
    check("name IN (" + chain(TERMS, ", ", id -> "'n" + id + "'") + ")", sumOfNamed(TERMS));
  }

  @Test
  void alternatives() {
    check(
        chain(TERMS, " OR ", id -> id % 4 == 0 ? "id = " + id : "name = 'n" + id + "'"),
        sumOfNamed(TERMS));
  }

  @Test
  void conjuncts() {
    check(chain(TERMS, " AND ", id -> "id <> " + id), sumOfIds(STEP, END) - sumOfNamed(TERMS));
  }

  @Test
  void alternativesThatMakeNoList() {
    check(
        chain(COMPILED_TERMS, " OR ", "id = %d AND name = 'n%1$d'"::formatted),
        sumOfNamed(COMPILED_TERMS));
  }

  @Test
  void conjunctsThatMakeNoList() {
    check(
        chain(COMPILED_TERMS, " AND ", "name NOT LIKE 'n%d'"::formatted),
        sumOfIds(STEP, END) - sumOfNamed(COMPILED_TERMS));
  }

  @Test
  void tenThousandOfThoseDoNotOverflowTheOptimizersStack() {
    String condition = chain(TERMS, " AND ", "name NOT LIKE 'n%d'"::formatted);
    assertScannedBySerac(sql("SELECT id FROM %s WHERE %s", create(), condition));
  }

  @Test
  void aJoinKeyAfterHundredsOfTermsStillJoins() {
    Dataset<Row> query =
        sql(
            "SELECT count(*) FROM %1$s a, %1$s b WHERE %2$s AND a.id = b.id",
            create(), chain(300, " AND ", id -> "a.name NOT LIKE 'x_" + id + "'"));

    assertThat(rows(query)).containsExactly(row((long) END / STEP));
    assertThat(query.queryExecution().executedPlan().toString()).contains("HashJoin");
  }
}
