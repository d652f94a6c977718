package dev.serac.it.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSession;

/**
 * A row of docs/switching.md, as a scenario and how it ends on each engine.
 *
 * @param row how the row's first cell starts
 * @param apache the result as text, or "fails: " and a part of the error's message
 */
record Difference(String row, Scenario scenario, String apache, String serac) {
  private static final String FAILS = "fails: ";

  interface Scenario {
    Object run(Engine engine) throws Exception;
  }

  /** A scenario that is only SQL, and whose result is that of its last statement. */
  static Scenario sql(String... statements) {
    return engine -> engine.run(statements);
  }

  void check() {
    assertThat(Page.named("docs/switching.md").column("Case"))
        .filteredOn(cell -> cell.startsWith(row))
        .hasSize(1);
    assertAll(row, () -> check(Engine.apache(), apache), () -> check(Engine.serac(), serac));
  }

  private void check(Engine engine, String expected) {
    String outcome;
    SparkSession.setActiveSession(engine.session);
    try {
      outcome = String.valueOf(scenario.run(engine));
    } catch (Exception e) {
      outcome =
          FAILS + Stream.of(ExceptionUtils.getThrowables(e)).map(Throwable::toString).toList();
    } finally {
      SparkSession.clearActiveSession();
    }
    if (expected.startsWith(FAILS)) {
      assertThat(outcome)
          .as(engine.catalog)
          .startsWith(FAILS)
          .contains(expected.substring(FAILS.length()));
    } else {
      assertThat(outcome).as(engine.catalog).isEqualTo(expected);
    }
  }

  @Override
  public String toString() {
    return row;
  }
}
