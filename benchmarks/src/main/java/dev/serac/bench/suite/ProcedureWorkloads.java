package dev.serac.bench.suite;

import static dev.serac.bench.engine.Step.execute;
import static dev.serac.bench.engine.Step.perform;
import static dev.serac.bench.engine.Step.query;
import static dev.serac.bench.suite.Fixtures.LINEITEM_DIGEST;
import static dev.serac.bench.suite.Pace.CHANGE;
import static dev.serac.bench.suite.Pace.REWRITE;

import dev.serac.bench.engine.Engine;
import dev.serac.bench.engine.Fixture;
import dev.serac.bench.engine.Session;
import dev.serac.bench.engine.Step;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RuntimeConfig;

/** The procedures that have no target of their own. */
final class ProcedureWorkloads {
  private static final Step IMPORTED_DIGEST = Fixtures.digest("imported");
  private static final Step EVENTS_DIGEST = Fixtures.digest("events");

  private static final Step CREATE_PARQUET_TABLE =
      onFiles(
          "CREATE TABLE spark_catalog.default.files (id BIGINT, level STRING) USING parquet LOCATION '%s'");

  private static final Fixture UPDATED =
      Fixtures.SAMPLE.derive(
          "updated", execute("UPDATE lineitem SET l_tax = 0.5 WHERE l_quantity = 1"));

  private static final Fixture STAGED =
      Fixtures.HISTORY.derive(
          "staged",
          execute("ALTER TABLE events SET TBLPROPERTIES ('write.wap.enabled' = 'true')")
              .then(execute("SET spark.wap.id = audit"))
              .then(execute("INSERT INTO events SELECT * FROM events ORDER BY id LIMIT 1"))
              .then(execute("RESET spark.wap.id")));

  static final List<Workload> ALL =
      Stream.of(rewrites(), upkeep(), snapshots(), imports()).flatMap(List::stream).toList();

  private ProcedureWorkloads() {}

  private static List<Workload> rewrites() {
    return List.of(
        workload(
                "maintain.sort",
                "rewrite_data_files, sorting a million rows",
                REWRITE,
                Fixtures.TEN_FILES,
                call("rewrite_data_files('db.lineitem', 'sort', 'l_shipdate, l_partkey')"))
            .checkedBy(LINEITEM_DIGEST),
        workload(
                "maintain.zorder",
                "rewrite_data_files, z-ordering them",
                REWRITE,
                Fixtures.TEN_FILES,
                call("rewrite_data_files('db.lineitem', 'sort', 'zorder(l_shipdate, l_partkey)')"))
            .checkedBy(LINEITEM_DIGEST),
        workload(
                "maintain.deletes",
                "rewrite_position_delete_files",
                REWRITE,
                Fixtures.SIX_DELETE_FILES,
                call("rewrite_position_delete_files('db.lineitem')"))
            .checkedBy(LINEITEM_DIGEST),
        workload(
                "maintain.manifests",
                "rewrite_manifests, 300 snapshots",
                CHANGE,
                Fixtures.HISTORY,
                call("rewrite_manifests('db.events')"))
            .checkedBy(EVENTS_DIGEST),
        workload(
            "maintain.paths",
            "rewrite_table_path, 300 snapshots",
            CHANGE,
            Fixtures.HISTORY,
            s ->
                call("rewrite_table_path('db.events', '%s', '/copy')".formatted(s.folder("events")))
                    .run(s)));
  }

  private static List<Workload> upkeep() {
    Step fiveCalls =
        Stream.of(
                "rewrite_data_files",
                "rewrite_position_delete_files",
                "rewrite_manifests",
                "expire_snapshots",
                "remove_orphan_files")
            .map(procedure -> call(procedure + "('db.events')"))
            .reduce(Step.NOTHING, Step::then);
    return List.of(
        workload(
                "maintain.all",
                "maintain, against its five calls, 300 snapshots",
                CHANGE,
                Fixtures.HISTORY,
                call("maintain('db.events')").except(Engine.ICEBERG, fiveCalls))
            .checkedBy(EVENTS_DIGEST.then(query("SELECT count(*) FROM db.events.files"))),
        new Workload(
            "maintain.check",
            "check_table, 300 snapshots",
            1,
            CHANGE,
            Set.of(Engine.SERAC),
            Fixtures.HISTORY,
            call("check_table('db.events')")),
        workload(
            "maintain.partition-stats",
            "compute_partition_stats, 200 partitions",
            CHANGE,
            Fixtures.MANY_PARTITIONS,
            call("compute_partition_stats('db.events')")),
        workload(
            "maintain.table-stats",
            "compute_table_stats, 4 columns",
            REWRITE,
            Fixtures.LINEITEM,
            call(
                "compute_table_stats(table => 'db.lineitem', columns => array('l_orderkey', 'l_quantity', 'l_shipdate', 'l_shipmode'))")));
  }

  private static List<Workload> snapshots() {
    return List.of(
        workload(
            "snapshots.ancestors",
            "ancestors_of, 300 snapshots",
            Pace.QUERY,
            Fixtures.HISTORY,
            s ->
                List.of(
                    "" + s.sql("CALL system.ancestors_of('db.events')").collectAsList().size())),
        workload(
                "snapshots.move",
                "6 snapshot procedures, 300 snapshots",
                Pace.COMMIT,
                Fixtures.HISTORY,
                perform(ProcedureWorkloads::moveMainAndBack))
            .checkedBy(EVENTS_DIGEST),
        workload(
                "snapshots.publish",
                "publish_changes and register_table, 300 snapshots",
                CHANGE,
                STAGED,
                perform(ProcedureWorkloads::publishAndRegister))
            .checkedBy(IMPORTED_DIGEST),
        workload(
            "snapshots.changelog",
            "create_changelog_view, pairing updates",
            REWRITE,
            UPDATED,
            s ->
                StreamWorkloads.readFeed(
                    s, ", identifier_columns => array('l_orderkey', 'l_linenumber')")));
  }

  private static List<Workload> imports() {
    return List.of(
        workload(
                "import.add-files",
                "add_files, 300 files",
                CHANGE,
                Fixtures.TINY_FILES,
                onFiles("CALL system.add_files('db.imported', '`parquet`.`%s`')"))
            .setUpBy(execute("CREATE TABLE imported (id BIGINT, level STRING)"))
            .checkedBy(IMPORTED_DIGEST),
        workload(
                "import.snapshot",
                "snapshot, 300 files",
                CHANGE,
                Fixtures.TINY_FILES,
                query("CALL system.snapshot('spark_catalog.default.files', 'bench.db.imported')"))
            .setUpBy(CREATE_PARQUET_TABLE)
            .checkedBy(IMPORTED_DIGEST),
        workload(
                "import.migrate",
                "migrate, 300 files",
                CHANGE,
                Fixtures.TINY_FILES,
                query("CALL spark_catalog.system.migrate('spark_catalog.default.files')"))
            .setUpBy(CREATE_PARQUET_TABLE.then(perform(ProcedureWorkloads::replaceSessionCatalog)))
            .checkedBy(Fixtures.digest("spark_catalog.default.files")));
  }

  private static Workload workload(
      String name, String title, Pace pace, Fixture fixture, Step action) {
    return new Workload(name, title, 1, pace, Engines.ICEBERG_WRITERS, fixture, action);
  }

  private static Step call(String procedure) {
    return execute("CALL system." + procedure);
  }

  /** A migrated table stays where it is, which a file catalog would not allow. */
  private static void replaceSessionCatalog(Session session) {
    String catalog = "spark.sql.catalog.spark_catalog";
    RuntimeConfig conf = session.conf();
    conf.set(catalog, conf.get("spark.sql.catalog.bench").replace("Catalog", "SessionCatalog"));
    conf.set(catalog + ".type", "jdbc");
    conf.set(catalog + ".uri", "jdbc:sqlite:" + session.folder("catalog.db"));
    conf.set(catalog + ".warehouse", session.folder("migrated").toString());
    session.sql("SELECT * FROM spark_catalog.default.files");
  }

  /** A statement about the folder that holds the data files of the table {@code events}. */
  private static Step onFiles(String sql) {
    return perform(session -> session.sql(sql.formatted(session.folder("events").resolve("data"))));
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
