package dev.serac.bench.suite;

import static dev.serac.bench.engine.Step.execute;
import static dev.serac.bench.engine.Step.perform;
import static dev.serac.bench.engine.Step.query;
import static dev.serac.bench.engine.Step.scan;
import static dev.serac.bench.suite.Engines.ICEBERG_READERS;
import static dev.serac.bench.suite.Engines.ICEBERG_WRITERS;
import static dev.serac.bench.suite.Engines.TABLE_WRITERS;
import static org.apache.spark.sql.functions.expr;

import dev.serac.bench.engine.Fixture;
import dev.serac.bench.engine.Session;
import dev.serac.bench.engine.Step;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;

/** Whatever else a user does to a table. The only target is to be no slower than the peers. */
final class OperationWorkloads {
  private static final Step UPDATE_ALL = execute("UPDATE lineitem SET l_quantity = l_quantity + 1");

  private static final Step MERGE_ALL =
      Fixtures.SAMPLE_SOURCE.then(
          execute(
              """
              MERGE INTO lineitem t USING source.sample s
              ON t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber
              WHEN MATCHED THEN UPDATE SET l_quantity = s.l_quantity + 1, l_comment = s.l_comment"""));

  private static final Fixture SAMPLE_WITH_VECTORS =
      Fixtures.SAMPLE.derive("sample-vectors", Fixtures.ENABLE_VECTORS);

  static final List<Workload> ALL =
      Stream.of(changes(), reads(), definitions(), InspectionWorkloads.ALL, ProcedureWorkloads.ALL)
          .flatMap(List::stream)
          .toList();

  private OperationWorkloads() {}

  private static List<Workload> changes() {
    return List.of(
        change(
            "write.dataframe",
            "Append a DataFrame with computed columns",
            Fixtures.SAMPLE,
            Fixtures.SAMPLE_SOURCE.then(perform(OperationWorkloads::appendDataFrame))),
        change("update.all.copy", "UPDATE 100%, copy-on-write", Fixtures.SAMPLE, UPDATE_ALL),
        change(
            "update.all.vectors", "UPDATE 100%, deletion vectors", SAMPLE_WITH_VECTORS, UPDATE_ALL),
        change("merge.all.copy", "MERGE 100%, copy-on-write", Fixtures.SAMPLE, MERGE_ALL),
        change(
            "merge.all.vectors", "MERGE 100%, deletion vectors", SAMPLE_WITH_VECTORS, MERGE_ALL));
  }

  private static Workload change(String name, String title, Fixture fixture, Step action) {
    return new Workload(name, title, 1, Pace.REWRITE, TABLE_WRITERS, fixture, action)
        .checkedBy(Fixtures.LINEITEM_DIGEST);
  }

  private static void appendDataFrame(Session session) throws IOException {
    try {
      session
          .sql("SELECT * FROM source.sample")
          .withColumn("l_orderkey", expr("-l_orderkey"))
          .withColumn("l_extendedprice", expr("l_extendedprice * (1 - l_discount)"))
          .writeTo("lineitem")
          .append();
    } catch (NoSuchTableException e) {
      throw new IOException(e);
    }
  }

  private static List<Workload> reads() {
    return List.of(
        new Workload(
                "scan.orc",
                "Scan all columns, ORC",
                1,
                Pace.LONG_QUERY,
                ICEBERG_READERS,
                Fixtures.ORC,
                scan("SELECT * FROM lineitem"))
            .checkedBy(Fixtures.LINEITEM_DIGEST),
        new Workload(
            "cold.query",
            "The first query in a new JVM",
            1,
            Pace.COLD,
            Engines.WRITERS,
            Fixtures.SAMPLE,
            TargetWorkloads.Q6));
  }

  private static List<Workload> definitions() {
    return List.of(
        new Workload(
            "ddl.create",
            "CREATE, ALTER, DESCRIBE, SHOW and DROP",
            1,
            Pace.COMMIT,
            TABLE_WRITERS,
            Fixtures.EMPTY,
            execute("CREATE TABLE events (id BIGINT, level STRING)")
                .then(execute("ALTER TABLE events ADD COLUMN extra INT"))
                .then(execute("ALTER TABLE events SET TBLPROPERTIES ('team' = 'data')"))
                .then(query("DESCRIBE TABLE events"))
                .then(query("SHOW TABLES"))
                .then(execute("DROP TABLE events"))),
        new Workload(
                "ddl.alter",
                "8 ALTER TABLE statements, 300 snapshots",
                1,
                Pace.COMMIT,
                ICEBERG_WRITERS,
                Fixtures.HISTORY,
                perform(OperationWorkloads::alterAndRevert))
            .checkedBy(Fixtures.digest("events")));
  }

  private static void alterAndRevert(Session session) {
    List.of(
            "ADD COLUMN extra INT",
            "DROP COLUMN extra",
            "ADD PARTITION FIELD level",
            "DROP PARTITION FIELD level",
            "WRITE ORDERED BY id",
            "WRITE UNORDERED",
            "CREATE BRANCH audit",
            "DROP BRANCH audit")
        .forEach(clause -> session.sql("ALTER TABLE events " + clause));
  }
}
