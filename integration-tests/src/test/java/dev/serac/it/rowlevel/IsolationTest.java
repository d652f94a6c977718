package dev.serac.it.rowlevel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One statement is planned, another commits, and then the first one runs. */
class IsolationTest extends SparkTest {
  private static final String UPSERT =
      "MERGE INTO %%s t USING (SELECT %dL AS id, 'merged' AS state) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

  private static volatile Runnable midQuery;

  /** Ids 0 to 4 in one file, and 10 to 14 in another. */
  private static String table(String mode, int version, String isolation) {
    StringBuilder properties = new StringBuilder("'format-version'=" + version);
    for (String command : List.of("delete", "update", "merge")) {
      properties.append(
          ", 'write.%1$s.mode'='%2$s', 'write.%1$s.isolation-level'='%3$s'"
              .formatted(command, mode, isolation));
    }
    String table = createTable("id BIGINT, state STRING", "TBLPROPERTIES (" + properties + ")");
    sql("INSERT INTO %s SELECT id, 'old' FROM range(0, 20, 1, 2) WHERE id %% 10 < 5", table);
    return table;
  }

  private static Runnable planned(String statement, String table) {
    try {
      SparkPlan plan =
          spark
              .sessionState()
              .executePlan(
                  spark.sessionState().sqlParser().parsePlan(statement.formatted(table)),
                  CommandExecutionMode.SKIP())
              .executedPlan();
      return plan::executeCollect;
    } catch (ParseException e) {
      throw new AssertionError(e);
    }
  }

  private static void assertRejected(String table, String first, String meanwhile) {
    Runnable run = planned(first, table);
    sql(meanwhile, table);
    List<List<Object>> before = rows("SELECT * FROM %s", table);
    Object other = scalar("SELECT snapshot_id FROM %s.refs", table);
    assertThatThrownBy(run::run)
        .as("%s after %s", first, meanwhile)
        .hasMessageContaining(other.toString());
    assertThat(rows("SELECT * FROM %s", table)).containsExactlyInAnyOrderElementsOf(before);
  }

  private static void assertBothLand(String table, String first, String meanwhile) {
    Runnable run = planned(first, table);
    sql(meanwhile, table);
    run.run();
  }

  static Stream<Arguments> modes() {
    return Stream.of("serializable", "snapshot")
        .flatMap(
            isolation ->
                Stream.of(
                    Arguments.of("copy-on-write", 2, isolation),
                    Arguments.of("merge-on-read", 2, isolation),
                    Arguments.of("merge-on-read", 3, isolation)));
  }

  @ParameterizedTest
  @MethodSource("modes")
  void changesToOneRowConflictAndNameTheOtherCommit(String mode, int version, String isolation) {
    String table = table(mode, version, isolation);
    assertRejected(
        table, "DELETE FROM %s WHERE id = 1", "UPDATE %s SET state = 'new' WHERE id = 1");
    assertRejected(
        table, "UPDATE %s SET state = 'new' WHERE id = 2", "DELETE FROM %s WHERE id = 2");
    assertRejected(table, UPSERT.formatted(3), UPSERT.formatted(3));
  }

  @ParameterizedTest
  @MethodSource("modes")
  void changesToDisjointFilesBothLand(String mode, int version, String isolation) {
    String table = table(mode, version, isolation);
    assertBothLand(table, UPSERT.formatted(1), UPSERT.formatted(11));
    assertBothLand(
        table, "DELETE FROM %s WHERE id = 12", "UPDATE %s SET state = 'new' WHERE id = 2");
    assertThat(rows("SELECT * FROM %s WHERE id %% 10 IN (1, 2)", table))
        .containsExactlyInAnyOrder(row(1L, "merged"), row(2L, "new"), row(11L, "merged"));
  }

  @ParameterizedTest
  @MethodSource("modes")
  void newRowsThatMayMatchConflictOnlyWhenSerializable(String mode, int version, String isolation) {
    String table = table(mode, version, isolation);
    String update = "UPDATE %s SET state = 'new' WHERE id IN (4, 5)";
    assertBothLand(table, "DELETE FROM %s WHERE id = 0", "INSERT INTO %s VALUES (99, 'far')");
    if (isolation.equals("serializable")) {
      assertRejected(table, update, "INSERT INTO %s VALUES (5, 'late')");
    } else {
      assertBothLand(table, update, "INSERT INTO %s VALUES (5, 'late')");
      assertThat(column("SELECT state FROM %s WHERE id IN (4, 5) ORDER BY id", table))
          .containsExactly("new", "late");
    }
  }

  @Test
  void twoInsertOnlyMergesOfOneKeyDoNotBothLand() {
    String table = table("copy-on-write", 2, "serializable");
    String insert =
        "MERGE INTO %%s t USING (SELECT %dL AS id, 'new' AS state) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *";
    assertRejected(table, insert.formatted(7), insert.formatted(7));
    assertBothLand(table, insert.formatted(8), insert.formatted(9));
    assertThat(column("SELECT id FROM %s WHERE state = 'new'", table))
        .containsExactlyInAnyOrder(7L, 8L, 9L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"static", "dynamic"})
  void anOverwriteThatReadItsOwnTableKeepsAConcurrentAppend(String overwriteMode) {
    String table = table("copy-on-write", 2, "serializable");
    withConf(
        "spark.sql.sources.partitionOverwriteMode",
        overwriteMode,
        () -> {
          assertRejected(
              table,
              "INSERT OVERWRITE %1$s SELECT id, upper(state) FROM %1$s",
              "INSERT INTO %s VALUES (99, 'late')");
          assertBothLand(
              table,
              "INSERT OVERWRITE %s VALUES (1, 'only')",
              "INSERT INTO %s VALUES (98, 'late')");
        });
    assertThat(rows("SELECT * FROM %s", table)).containsExactly(row(1L, "only"));
  }

  @Test
  void aReplaceThatReadItsOwnTableKeepsAConcurrentAppend() {
    String table = createTable("id BIGINT");
    sql("INSERT INTO %s VALUES (1)", table);
    midQuery =
        () -> CompletableFuture.runAsync(() -> sql("INSERT INTO %s VALUES (2)", table)).join();
    spark
        .udf()
        .register(
            "interrupted",
            (UDF1<Long, Long>)
                id -> {
                  midQuery.run();
                  return id;
                },
            DataTypes.LongType);

    assertThatThrownBy(
            () ->
                sql(
                    "REPLACE TABLE %1$s USING serac AS SELECT interrupted(id) AS id FROM %1$s",
                    table))
        .hasMessageContaining("added rows");
    assertThat(column("SELECT id FROM %s", table)).containsExactlyInAnyOrder(1L, 2L);
    sql("REPLACE TABLE %1$s USING serac AS SELECT id * 10 AS id FROM %1$s", table);
    assertThat(column("SELECT id FROM %s", table)).containsExactlyInAnyOrder(10L, 20L);
  }
}
