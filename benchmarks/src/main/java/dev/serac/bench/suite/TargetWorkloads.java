package dev.serac.bench.suite;

import static dev.serac.bench.engine.Engine.DELTA;
import static dev.serac.bench.engine.Step.execute;
import static dev.serac.bench.engine.Step.perform;
import static dev.serac.bench.engine.Step.query;
import static dev.serac.bench.engine.Step.scan;
import static dev.serac.bench.suite.Engines.ICEBERG_READERS;
import static dev.serac.bench.suite.Engines.ICEBERG_WRITERS;
import static dev.serac.bench.suite.Engines.ON_ICEBERG_FILES;
import static dev.serac.bench.suite.Engines.READERS;
import static dev.serac.bench.suite.Engines.TABLE_READERS;
import static dev.serac.bench.suite.Engines.TABLE_WRITERS;
import static dev.serac.bench.suite.Engines.WRITERS;
import static dev.serac.bench.suite.Fixtures.LINEITEM_DIGEST;
import static dev.serac.bench.suite.Pace.CHANGE;
import static dev.serac.bench.suite.Pace.COMMIT;
import static dev.serac.bench.suite.Pace.QUERY;
import static dev.serac.bench.suite.Pace.REWRITE;

import dev.serac.bench.engine.S3Lake;
import dev.serac.bench.engine.Step;
import dev.serac.bench.engine.TableApi;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The workloads for which Serac has a stated target. */
final class TargetWorkloads {
  private static final Step EVENTS_DIGEST = Fixtures.digest("events");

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

  static final String Q6_FILTER =
      """
      l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
        AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24""";

  static final Step Q6 =
      query("SELECT sum(l_extendedprice * l_discount) FROM lineitem WHERE " + Q6_FILTER);

  static final List<Workload> ALL =
      Stream.of(
              writes(),
              scans(),
              changes(),
              maintenance(),
              StreamWorkloads.ALL,
              metadata(),
              objectStore())
          .flatMap(List::stream)
          .flatMap(workload -> Stream.concat(Stream.of(workload), Floors.of(workload)))
          .toList();

  private TargetWorkloads() {}

  private static List<Workload> writes() {
    return List.of(
        new Workload(
                "write.ctas",
                "CREATE TABLE AS SELECT",
                2,
                REWRITE,
                WRITERS,
                Fixtures.EMPTY,
                execute("CREATE TABLE lineitem AS SELECT * FROM source.lineitem"))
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
                COMMIT,
                TABLE_WRITERS,
                Fixtures.EVENTS,
                Fixtures.INSERT_EVENT)
            .checkedBy(query("SELECT DISTINCT * FROM events")));
  }

  private static List<Workload> scans() {
    return List.of(
        new Workload(
                "scan.all",
                "Scan all columns",
                1.8,
                QUERY,
                READERS,
                Fixtures.LINEITEM,
                scan("SELECT * FROM lineitem"))
            .checkedBy(LINEITEM_DIGEST),
        new Workload("scan.q6", "TPC-H Q6", 2, QUERY, READERS, Fixtures.LINEITEM, Q6),
        new Workload("scan.q1", "TPC-H Q1", 1, QUERY, READERS, Fixtures.LINEITEM, Q1),
        new Workload(
            "lookup.sorted",
            "Look up a key, sorted column",
            1.5,
            QUERY,
            READERS,
            Fixtures.LINEITEM,
            lookUp("l_orderkey = 30017")),
        new Workload(
            "lookup.unsorted",
            "Look up a key, unsorted column",
            4,
            QUERY,
            READERS,
            Fixtures.LINEITEM,
            lookUp("l_partkey = 1234")),
        new Workload(
            "scan.nested",
            "Aggregate over struct, list and map",
            2,
            QUERY,
            READERS,
            Fixtures.NESTED,
            query("SELECT sum(item.quantity), sum(rates[1]), sum(ids['supplier']) FROM nested")),
        new Workload(
            "scan.deleted",
            "Aggregate, 6% deleted by vectors",
            2,
            QUERY,
            TABLE_READERS,
            Fixtures.DELETED,
            TOTALS),
        new Workload(
            "scan.equality-deleted",
            "Aggregate, 6% deleted by equality",
            2,
            QUERY,
            ON_ICEBERG_FILES,
            Fixtures.EQUALITY_DELETED,
            TOTALS),
        new Workload(
            "scan.tiny-files",
            "Aggregate over 300 one-row files",
            3,
            QUERY,
            ICEBERG_READERS,
            Fixtures.TINY_FILES,
            EVENTS_DIGEST));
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
            .checkedBy(EVENTS_DIGEST));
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
            QUERY,
            ON_ICEBERG_FILES,
            Fixtures.MANY_FILES,
            planAnotherValue()),
        new Workload(
                "commit.append",
                "Append at 1,000 snapshots",
                5,
                COMMIT,
                ON_ICEBERG_FILES,
                Fixtures.MANY_SNAPSHOTS,
                Fixtures.APPEND_FILE)
            .checkedBy(
                execute("REFRESH TABLE events")
                    .then(
                        query(
                            "SELECT count(*) = max(CAST(summary['total-data-files'] AS INT)) FROM db.events.snapshots"))));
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
                COMMIT,
                ICEBERG_WRITERS,
                Fixtures.EMPTY,
                // TPC-H uses the first keys of each 32.
                s ->
                    query(
                            "SELECT * FROM s3.db.lineitem WHERE l_orderkey = "
                                + (32 * s.scaled(938) + 1))
                        .run(s))
            .setUpBy(perform(S3Lake::open)),
        new Workload(
                "s3.insert",
                "INSERT one row on S3, 20 ms a request",
                2,
                COMMIT,
                ICEBERG_WRITERS,
                Fixtures.EMPTY,
                execute("INSERT INTO s3.db.events VALUES (1, 'info')"))
            .setUpBy(perform(S3Lake::open))
            .checkedBy(query("SELECT DISTINCT * FROM s3.db.events")));
  }

  /** The rows are sorted on the driver, to keep a shuffle out of the timing. */
  private static Step lookUp(String condition) {
    Step rows = query("SELECT * FROM lineitem WHERE " + condition);
    return session -> rows.run(session).stream().sorted().toList();
  }
}
