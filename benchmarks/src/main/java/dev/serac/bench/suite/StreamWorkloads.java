package dev.serac.bench.suite;

import static dev.serac.bench.engine.Step.perform;
import static dev.serac.bench.engine.Step.query;
import static dev.serac.bench.suite.Pace.REWRITE;

import dev.serac.bench.engine.Fixture;
import dev.serac.bench.engine.Session;
import dev.serac.bench.engine.Step;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** Streams and the change feed. */
final class StreamWorkloads {
  private static final int BATCHES_AT_SCALE_ONE = 1000;

  /** A file of ten rows for each micro-batch, and an empty table to copy them to. */
  private static final Fixture BACKLOG =
      Fixtures.EVENTS.derive(
          "backlog",
          perform(
              s -> {
                long files = s.scaled(BATCHES_AT_SCALE_ONE);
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
                  Engines.ICEBERG_WRITERS,
                  BACKLOG,
                  perform(StreamWorkloads::copyBacklog))
              .checkedBy(
                  Step.execute("REFRESH TABLE events")
                      .then(Fixtures.digest("events"))
                      .then(query("SELECT count(*) FROM db.events.snapshots"))),
          new Workload(
              "stream.feed",
              "Change feed of a copy-on-write MERGE",
              2,
              REWRITE,
              Engines.ICEBERG_WRITERS,
              MERGED,
              s -> readFeed(s, "")));

  private StreamWorkloads() {}

  private static void copyBacklog(Session session) throws IOException {
    try {
      SparkSession.active()
          .readStream()
          .option("streaming-max-files-per-micro-batch", 1)
          .table("bench.db.backlog")
          .writeStream()
          .trigger(Trigger.AvailableNow())
          .option("checkpointLocation", checkpoint(session))
          .toTable("bench.db.events")
          .awaitTermination();
    } catch (StreamingQueryException | TimeoutException e) {
      throw new IOException(e);
    }
  }

  /** As many micro-batches as the backlog takes, which only Spark's checkpoint records. */
  static void idle(Session session) throws IOException {
    try {
      StreamingQuery stream =
          SparkSession.active()
              .readStream()
              .format("rate-micro-batch")
              .option("rowsPerBatch", 10)
              .option("numPartitions", 1)
              .load()
              .writeStream()
              .format("noop")
              .option("checkpointLocation", checkpoint(session))
              .start();
      while (stream.lastProgress() == null
          || stream.lastProgress().batchId() + 1 < session.scaled(BATCHES_AT_SCALE_ONE)) {
        stream.awaitTermination(20);
      }
      stream.stop();
    } catch (StreamingQueryException | TimeoutException e) {
      throw new IOException(e);
    }
  }

  private static String checkpoint(Session session) {
    return session.folder("events").resolve("_checkpoint").toString();
  }

  /** The changes to {@code lineitem} since its first snapshot, with more arguments for the call. */
  static List<String> readFeed(Session session, String arguments) throws IOException {
    List<String> start =
        query("SELECT snapshot_id FROM db.lineitem.snapshots WHERE parent_id IS NULL").run(session);
    session.sql(
        "CALL bench.system.create_changelog_view(table => 'db.lineitem', changelog_view => 'feed', options => map('start-snapshot-id', '%s')%s)"
            .formatted(start.get(0), arguments));
    return query(
            """
            SELECT count_if(_change_type = 'DELETE'), count_if(_change_type = 'INSERT'), sum(hash(%s))
            FROM feed"""
                .formatted(String.join(", ", session.sql("SELECT * FROM lineitem").columns())))
        .run(session);
  }
}
