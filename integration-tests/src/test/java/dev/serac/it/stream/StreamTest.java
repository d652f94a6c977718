package dev.serac.it.stream;

import dev.serac.it.SparkTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/** What the tests of streams and changes share. Each stream runs until it has caught up. */
abstract class StreamTest extends SparkTest {
  /** Commits one file for each id, in order. */
  static void insert(String table, int from, int to) {
    sql("INSERT INTO %s SELECT * FROM range(%d, %d, 1, %d)", table, from, to, to - from);
  }

  static long head(String table) {
    return (long) scalar("SELECT snapshot_id FROM %s.refs WHERE name = 'main'", table);
  }

  static List<Object> ids(String table) {
    return column("SELECT id FROM %s ORDER BY id", table);
  }

  static void expire(String table) {
    sql("CALL serac.system.expire_snapshots('%s', TIMESTAMP '2999-01-01', 1)", table);
  }

  static DataStreamWriter<Row> writer(Dataset<Row> stream, Path checkpoint) {
    return stream
        .writeStream()
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", checkpoint.toString());
  }

  static StreamingQuery finish(StreamingQuery query) throws Exception {
    query.awaitTermination();
    return query;
  }

  /** The rows of each micro-batch that has any. */
  static List<List<List<Object>>> batches(Dataset<Row> stream, Path checkpoint) throws Exception {
    List<List<List<Object>>> batches = new ArrayList<>();
    VoidFunction2<Dataset<Row>, Long> collect = (batch, id) -> batches.add(rows(batch));
    finish(writer(stream, checkpoint).foreachBatch(collect).start());
    batches.removeIf(List::isEmpty);
    return batches;
  }

  /** The first column of all micro-batches. */
  static List<Object> drain(Dataset<Row> stream, Path checkpoint) throws Exception {
    return batches(stream, checkpoint).stream().flatMap(List::stream).map(r -> r.get(0)).toList();
  }

  /** Leaves a checkpoint as if its driver had died before it logged that a batch was done. */
  static void forgetCommit(Path checkpoint, int batch) throws Exception {
    Files.delete(checkpoint.resolve("commits/" + batch));
    Files.deleteIfExists(checkpoint.resolve("commits/." + batch + ".crc"));
  }
}
