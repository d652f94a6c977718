package dev.serac.bench;

import static dev.serac.bench.Step.perform;
import static dev.serac.bench.Step.query;
import static dev.serac.bench.Workload.Pace.REWRITE;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** Streams and the change feed. */
final class StreamWorkloads {
  private static final int BATCHES_AT_SCALE_ONE = 1000;
  private static final Set<Engine> ENGINES = Set.of(Engine.ICEBERG, Engine.SERAC);

  /** A file of ten rows for each micro-batch, and an empty table to copy them to. */
  private static final Fixture BACKLOG =
      Fixtures.EVENTS.derive(
          "backlog",
          perform(
              s -> {
                long files = Math.max(1, Math.round(BATCHES_AT_SCALE_ONE * s.scale()));
                s.sql(
                    "CREATE TABLE backlog AS SELECT id, 'info' AS level FROM range(0, %d, 1, %d)"
                        .formatted(10 * files, files));
              }));

  private static final Fixture MERGED = Fixtures.LINEITEM.derive("merged", Fixtures.MERGE);

  static final List<Workload> ALL =
      List.of(
          new Workload(
                  "stream.batches",
                  "1,000 micro-batches, table to table",
                  3,
                  REWRITE,
                  ENGINES,
                  BACKLOG,
                  perform(StreamWorkloads::copyBacklog))
              .checkedBy(
                  Step.execute("REFRESH TABLE events")
                      .then(query("SELECT count(*), sum(hash(*)) FROM events"))
                      .then(query("SELECT count(*) FROM db.events.snapshots"))),
          new Workload(
              "stream.feed",
              "Change feed of a copy-on-write MERGE",
              2,
              REWRITE,
              ENGINES,
              MERGED,
              StreamWorkloads::readFeed));

  private StreamWorkloads() {}

  private static void copyBacklog(Session session) throws IOException {
    try {
      SparkSession.active()
          .readStream()
          .option("streaming-max-files-per-micro-batch", 1)
          .table("bench.db.backlog")
          .writeStream()
          .trigger(Trigger.AvailableNow())
          .option("checkpointLocation", session.folder("events").resolve("_checkpoint").toString())
          .toTable("bench.db.events")
          .awaitTermination();
    } catch (StreamingQueryException | TimeoutException e) {
      throw new IOException(e);
    }
  }

  private static List<String> readFeed(Session session) throws IOException {
    List<String> start =
        query("SELECT snapshot_id FROM db.lineitem.snapshots WHERE parent_id IS NULL").run(session);
    session.sql(
        "CALL bench.system.create_changelog_view('db.lineitem', 'feed', map('start-snapshot-id', '%s'))"
            .formatted(start.get(0)));
    return query(
            """
            SELECT count_if(_change_type = 'DELETE'), count_if(_change_type = 'INSERT'), sum(hash(%s))
            FROM feed"""
                .formatted(String.join(", ", session.sql("SELECT * FROM lineitem").columns())))
        .run(session);
  }
}
