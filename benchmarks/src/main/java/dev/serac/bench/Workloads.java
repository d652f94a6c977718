package dev.serac.bench;

import static dev.serac.bench.Engine.DELTA;
import static dev.serac.bench.Engine.ICEBERG;
import static dev.serac.bench.Engine.PARQUET;
import static dev.serac.bench.Engine.SERAC;
import static dev.serac.bench.Engine.SERAC_FOREIGN;
import static dev.serac.bench.Step.execute;
import static dev.serac.bench.Step.perform;
import static dev.serac.bench.Step.query;
import static dev.serac.bench.Workload.Pace.BRIEF;
import static dev.serac.bench.Workload.Pace.CHANGE;
import static dev.serac.bench.Workload.Pace.INSTANT;
import static dev.serac.bench.Workload.Pace.REWRITE;
import static dev.serac.bench.Workload.Pace.STEADY;

import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Everything that is timed. To add a workload, add a value to one of these lists. */
final class Workloads {
  private static final Set<Engine> READERS = Set.of(Engine.values());
  private static final Set<Engine> WRITERS = Set.of(ICEBERG, DELTA, PARQUET, SERAC);
  private static final Set<Engine> TABLE_READERS = Set.of(ICEBERG, DELTA, SERAC, SERAC_FOREIGN);
  private static final Set<Engine> TABLE_WRITERS = Set.of(ICEBERG, DELTA, SERAC);
  private static final Set<Engine> ICEBERG_READERS = Set.of(ICEBERG, SERAC, SERAC_FOREIGN);
  private static final Set<Engine> ICEBERG_WRITERS = Set.of(ICEBERG, SERAC);
  private static final Set<Engine> ON_ICEBERG_FILES = Set.of(ICEBERG, SERAC_FOREIGN);

  private static final Step LINEITEM_DIGEST =
      query(
          """
          SELECT count(*), sum(hash(l_orderkey, l_partkey, l_suppkey, l_linenumber, l_quantity,
            l_extendedprice, l_discount, l_tax, l_returnflag, l_linestatus, l_shipdate,
            l_commitdate, l_receiptdate, l_shipinstruct, l_shipmode, l_comment))
          FROM lineitem""");

  private static final Step EVENTS_DIGEST = query("SELECT count(*), sum(hash(*)) FROM events");

  private static final Step SCAN_ALL =
      perform(s -> s.sql("SELECT * FROM lineitem").write().format("noop").mode("append").save());

  private static final Step TOTALS =
      query("SELECT count(*), sum(l_quantity), sum(l_extendedprice) FROM lineitem");

  private static final Step Q1 =
      query(
          """
          SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
            sum(l_extendedprice * (1 - l_discount)),
            sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
            avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
          FROM lineitem WHERE l_shipdate <= DATE '1998-09-02'
          GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus""");

  private static final Step Q6 =
      query(
          """
          SELECT sum(l_extendedprice * l_discount) FROM lineitem
          WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
            AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24""");

  static final List<Workload> ALL =
      Stream.of(
              writes(),
              scans(),
              changes(),
              maintenance(),
              StatementWorkloads.ALL,
              StreamWorkloads.ALL,
              metadata(),
              objectStore())
          .flatMap(List::stream)
          .toList();

  private Workloads() {}

  private static List<Workload> writes() {
    return List.of(
        new Workload(
                "write.ctas",
                "CREATE TABLE AS SELECT",
                2,
                REWRITE,
                WRITERS,
                Fixtures.EMPTY,
                Fixtures.CREATE_LINEITEM)
            .checkedBy(LINEITEM_DIGEST),
        new Workload(
                "write.partitioned",
                "CREATE TABLE AS SELECT, 7 partitions",
                1.5,
                REWRITE,
                WRITERS,
                Fixtures.EMPTY,
                execute(
                    "CREATE TABLE lineitem PARTITIONED BY (l_shipmode) AS SELECT * FROM source.lineitem"))
            .checkedBy(LINEITEM_DIGEST),
        new Workload(
                "write.one-row",
                "INSERT one row",
                3,
                INSTANT,
                TABLE_WRITERS,
                Fixtures.EVENTS,
                Fixtures.INSERT_EVENT)
            .checkedBy(query("SELECT DISTINCT * FROM events")));
  }

  private static List<Workload> scans() {
    return List.of(
        new Workload(
                "scan.all", "Scan all columns", 1.8, STEADY, READERS, Fixtures.LINEITEM, SCAN_ALL)
            .checkedBy(LINEITEM_DIGEST),
        new Workload("scan.q6", "TPC-H Q6", 2, BRIEF, READERS, Fixtures.LINEITEM, Q6),
        new Workload("scan.q1", "TPC-H Q1", 1, STEADY, READERS, Fixtures.LINEITEM, Q1),
        new Workload(
            "lookup.sorted",
            "Look up a key, sorted column",
            1.5,
            BRIEF,
            READERS,
            Fixtures.LINEITEM,
            lookUp("l_orderkey = 30017")),
        new Workload(
            "lookup.unsorted",
            "Look up a key, unsorted column",
            4,
            STEADY,
            READERS,
            Fixtures.LINEITEM,
            lookUp("l_partkey = 1234")),
        new Workload(
            "scan.nested",
            "Aggregate over struct, list and map",
            2,
            STEADY,
            READERS,
            Fixtures.NESTED,
            query("SELECT sum(item.quantity), sum(rates[1]), sum(ids['supplier']) FROM nested")),
        new Workload(
            "scan.deleted",
            "Aggregate, 6% deleted by vectors",
            2,
            BRIEF,
            TABLE_READERS,
            Fixtures.DELETED,
            TOTALS),
        new Workload(
            "scan.equality-deleted",
            "Aggregate, 6% deleted by equality",
            2,
            STEADY,
            ON_ICEBERG_FILES,
            Fixtures.EQUALITY_DELETED,
            TOTALS),
        new Workload(
            "scan.tiny-files",
            "Aggregate over 300 one-row files",
            3,
            BRIEF,
            ICEBERG_READERS,
            Fixtures.TINY_FILES,
            EVENTS_DIGEST),
        new Workload(
                "scan.orc",
                "Scan all columns, ORC",
                1,
                STEADY,
                ICEBERG_READERS,
                Fixtures.ORC,
                SCAN_ALL)
            .checkedBy(LINEITEM_DIGEST));
  }

  private static List<Workload> changes() {
    return Stream.of(
            new Workload(
                "delete.copy",
                "DELETE 0.01%, copy-on-write",
                3,
                REWRITE,
                TABLE_WRITERS,
                Fixtures.LINEITEM,
                execute(
                    "DELETE FROM lineitem WHERE l_shipdate = DATE '1995-06-17' AND l_linenumber = 1")),
            new Workload(
                "merge.copy",
                "MERGE 1%, copy-on-write",
                3,
                REWRITE,
                TABLE_WRITERS,
                Fixtures.LINEITEM,
                Fixtures.MERGE),
            new Workload(
                "delete.vectors",
                "DELETE 1%, deletion vectors",
                2,
                CHANGE,
                TABLE_WRITERS,
                Fixtures.WITH_VECTORS,
                execute(
                    "DELETE FROM lineitem WHERE l_shipdate BETWEEN DATE '1995-06-01' AND DATE '1995-06-24'")),
            new Workload(
                "merge.vectors",
                "MERGE 1%, deletion vectors",
                2,
                REWRITE,
                TABLE_WRITERS,
                Fixtures.WITH_VECTORS,
                Fixtures.MERGE))
        .map(workload -> workload.checkedBy(LINEITEM_DIGEST))
        .toList();
  }

  private static List<Workload> maintenance() {
    return List.of(
        new Workload(
                "maintain.compact",
                "rewrite_data_files, 60 files",
                4,
                REWRITE,
                TABLE_WRITERS,
                Fixtures.SIXTY_FILES,
                execute("CALL bench.system.rewrite_data_files('db.lineitem')")
                    .except(DELTA, execute("OPTIMIZE lineitem")))
            .checkedBy(LINEITEM_DIGEST),
        new Workload(
                "maintain.sort",
                "rewrite_data_files, sorting a million rows",
                1,
                REWRITE,
                ICEBERG_WRITERS,
                Fixtures.TEN_FILES,
                execute(
                    "CALL bench.system.rewrite_data_files('db.lineitem', 'sort', 'l_shipdate, l_partkey')"))
            .checkedBy(LINEITEM_DIGEST),
        new Workload(
                "maintain.zorder",
                "rewrite_data_files, z-ordering them",
                1,
                REWRITE,
                ICEBERG_WRITERS,
                Fixtures.TEN_FILES,
                execute(
                    "CALL bench.system.rewrite_data_files('db.lineitem', 'sort', 'zorder(l_shipdate, l_partkey)')"))
            .checkedBy(LINEITEM_DIGEST),
        new Workload(
                "maintain.deletes",
                "rewrite_position_delete_files",
                1,
                REWRITE,
                ICEBERG_WRITERS,
                Fixtures.SIX_DELETE_FILES,
                execute("CALL bench.system.rewrite_position_delete_files('db.lineitem')"))
            .checkedBy(LINEITEM_DIGEST),
        new Workload(
                "maintain.expire",
                "expire_snapshots, 300 snapshots",
                10,
                CHANGE,
                ICEBERG_WRITERS,
                Fixtures.HISTORY,
                execute(
                    "CALL bench.system.expire_snapshots('db.events', TIMESTAMP '2999-01-01', 1)"))
            .checkedBy(EVENTS_DIGEST.then(query("SELECT count(*) FROM db.events.snapshots"))),
        new Workload(
                "maintain.orphans",
                "remove_orphan_files, 300 snapshots",
                5,
                CHANGE,
                ICEBERG_WRITERS,
                Fixtures.HISTORY,
                s ->
                    List.of(
                        ""
                            + s.sql("CALL bench.system.remove_orphan_files('db.events')")
                                .collectAsList()
                                .size()))
            .checkedBy(EVENTS_DIGEST),
        onHistory(
            "maintain.manifests",
            "rewrite_manifests",
            "CALL bench.system.rewrite_manifests('db.events')"),
        onHistory(
            "inspect.files",
            "The files table",
            "SELECT count(file_path), sum(record_count), max(readable_metrics.id.upper_bound) FROM db.events.files"),
        onHistory(
            "inspect.all-entries",
            "The all_entries table",
            "SELECT count(DISTINCT data_file.file_path) FROM db.events.all_entries"),
        new Workload(
            "maintain.paths",
            "rewrite_table_path, 300 snapshots",
            1,
            CHANGE,
            ICEBERG_WRITERS,
            Fixtures.HISTORY,
            perform(
                s ->
                    s.sql(
                        "CALL bench.system.rewrite_table_path('db.events', '%s', '/copy')"
                            .formatted(s.folder("events"))))),
        new Workload(
            "maintain.partition-stats",
            "compute_partition_stats, 200 partitions",
            1,
            CHANGE,
            ICEBERG_WRITERS,
            Fixtures.MANY_PARTITIONS,
            execute("CALL bench.system.compute_partition_stats('db.events')")));
  }

  private static Workload onHistory(String name, String subject, String sql) {
    return new Workload(
        name,
        subject + ", 300 snapshots",
        1,
        CHANGE,
        ICEBERG_WRITERS,
        Fixtures.HISTORY,
        sql.startsWith("CALL") ? execute(sql) : query(sql));
  }

  private static List<Workload> metadata() {
    return List.of(
        new Workload(
            "plan.cold",
            "Plan 1 million files, cold",
            1.7,
            CHANGE,
            ON_ICEBERG_FILES,
            Fixtures.MANY_FILES,
            planAnotherValue()),
        new Workload(
            "plan.again",
            "Plan 1 million files, again",
            50,
            STEADY,
            ON_ICEBERG_FILES,
            Fixtures.MANY_FILES,
            planAnotherValue()),
        new Workload(
                "commit.append",
                "Append at 1,000 snapshots",
                5,
                INSTANT,
                ON_ICEBERG_FILES,
                Fixtures.MANY_SNAPSHOTS,
                Fixtures.APPEND_FILE)
            .checkedBy(
                execute("REFRESH TABLE events")
                    .then(
                        query(
                            "SELECT count(*) = max(CAST(summary['total-data-files'] AS INT)), count(*) > 1000 FROM db.events.snapshots"))));
  }

  /** Each run asks for a value in another file, so that no engine can reuse a plan. */
  private static Step planAnotherValue() {
    AtomicLong value = new AtomicLong();
    return s -> List.of("" + s.api("wide").plan("c1", value.addAndGet(TableApi.FILE_ROWS)));
  }

  private static List<Workload> objectStore() {
    return List.of(
        new Workload(
            "s3.select",
            "Look up a key on S3, 20 ms a request",
            2,
            INSTANT,
            ICEBERG_WRITERS,
            Fixtures.EMPTY,
            S3Lake.running(query("SELECT * FROM s3.db.lineitem WHERE l_orderkey = 30017"))),
        new Workload(
                "s3.insert",
                "INSERT one row on S3, 20 ms a request",
                2,
                INSTANT,
                ICEBERG_WRITERS,
                Fixtures.EMPTY,
                S3Lake.running(execute("INSERT INTO s3.db.events VALUES (1, 'info')")))
            .checkedBy(query("SELECT count(*), max(level) FROM s3.db.events")));
  }

  /** The rows are sorted on the driver, to keep a shuffle out of the timing. */
  private static Step lookUp(String condition) {
    Step rows = query("SELECT * FROM lineitem WHERE " + condition);
    return session -> rows.run(session).stream().sorted().toList();
  }
}
