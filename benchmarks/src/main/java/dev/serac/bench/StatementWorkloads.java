package dev.serac.bench;

import static dev.serac.bench.Step.execute;
import static dev.serac.bench.Step.perform;
import static dev.serac.bench.Step.query;

import dev.serac.bench.Workload.Pace;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Row;

/** DDL, and the procedures that import files, count values or move branches. */
final class StatementWorkloads {
  private static final Step IMPORTED_DIGEST = query("SELECT count(*), sum(hash(*)) FROM imported");

  private static final Fixture STAGED =
      Fixtures.HISTORY.derive(
          "staged",
          execute("ALTER TABLE events SET TBLPROPERTIES ('write.wap.enabled' = 'true')")
              .then(execute("SET spark.wap.id = audit"))
              .then(execute("INSERT INTO events SELECT * FROM events ORDER BY id LIMIT 1"))
              .then(execute("RESET spark.wap.id")));

  static final List<Workload> ALL =
      List.of(
          workload(
                  "statement.ddl",
                  "8 DDL statements, 300 snapshots",
                  Pace.BRIEF,
                  Fixtures.HISTORY,
                  perform(StatementWorkloads::alterAndRevert))
              .checkedBy(query("SELECT count(*), sum(hash(*)) FROM events")),
          workload(
                  "statement.snapshots",
                  "6 snapshot procedures, 300 snapshots",
                  Pace.BRIEF,
                  Fixtures.HISTORY,
                  perform(StatementWorkloads::moveMainAndBack))
              .checkedBy(query("SELECT count(*) FROM events")),
          workload(
                  "statement.publish",
                  "publish_changes and register_table, 300 snapshots",
                  Pace.CHANGE,
                  STAGED,
                  perform(StatementWorkloads::publishAndRegister))
              .checkedBy(IMPORTED_DIGEST),
          workload(
                  "statement.add-files",
                  "add_files, 300 files",
                  Pace.CHANGE,
                  Fixtures.TINY_FILES,
                  execute("CREATE TABLE imported (id BIGINT, level STRING)")
                      .then(onFiles("CALL system.add_files('db.imported', '`parquet`.`%s`')")))
              .checkedBy(IMPORTED_DIGEST),
          workload(
                  "statement.snapshot",
                  "snapshot, 300 files",
                  Pace.CHANGE,
                  Fixtures.TINY_FILES,
                  onFiles(
                          "CREATE TABLE spark_catalog.default.files (id BIGINT, level STRING) USING parquet LOCATION '%s'")
                      .then(
                          query(
                              "CALL system.snapshot('spark_catalog.default.files', 'bench.db.imported')")))
              .checkedBy(IMPORTED_DIGEST),
          workload(
                  "statement.table-stats",
                  "compute_table_stats, 4 columns",
                  Pace.REWRITE,
                  Fixtures.LINEITEM,
                  execute(
                      "CALL system.compute_table_stats(table => 'db.lineitem', columns => array('l_orderkey', 'l_quantity', 'l_shipdate', 'l_shipmode'))"))
              .checkedBy(query("SELECT count(*) FROM lineitem")));

  private StatementWorkloads() {}

  private static Workload workload(
      String name, String title, Pace pace, Fixture fixture, Step action) {
    return new Workload(
        name, title, 1, pace, Set.of(Engine.ICEBERG, Engine.SERAC), fixture, action);
  }

  /** A statement about the folder that holds the data files of the table {@code events}. */
  private static Step onFiles(String sql) {
    return perform(session -> session.sql(sql.formatted(session.folder("events").resolve("data"))));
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

  private static void publishAndRegister(Session session) {
    session.sql("CALL system.publish_changes('db.events', 'audit')");
    List<Row> versions =
        session.sql("SELECT file FROM db.events.metadata_log_entries").collectAsList();
    session.sql(
        "CALL system.register_table('db.imported', '%s')"
            .formatted(versions.get(versions.size() - 1).getString(0)));
  }

  private static void moveMainAndBack(Session session) {
    session.sql("ALTER TABLE events CREATE OR REPLACE TAG head");
    List<Row> ancestors = session.sql("CALL system.ancestors_of('db.events')").collectAsList();
    List.of(
            "rollback_to_snapshot('db.events', " + ancestors.get(1).getLong(0) + ")",
            "cherrypick_snapshot('db.events', " + ancestors.get(0).getLong(0) + ")",
            "set_current_snapshot('db.events', " + ancestors.get(9).getLong(0) + ")",
            "rollback_to_timestamp('db.events', TIMESTAMP '2999-01-01')",
            "fast_forward('db.events', 'main', 'head')")
        .forEach(call -> session.sql("CALL system." + call));
  }
}
