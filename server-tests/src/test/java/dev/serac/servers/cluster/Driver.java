package dev.serac.servers.cluster;

import com.google.common.base.Throwables;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/**
 * The Spark application that a test submits. Each line from the test's port is SQL, or {@code
 * STREAM source target checkpoint}. The reply is a line of parts between NULs: "OK" and the rows,
 * or an error. By then the event log is up to date.
 */
public final class Driver {
  private Driver() {}

  public static void main(String[] arguments) throws Exception {
    try (Socket test =
            new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]));
        SparkSession spark = SparkSession.builder().getOrCreate()) {
      var lines =
          new BufferedReader(new InputStreamReader(test.getInputStream(), StandardCharsets.UTF_8));
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        List<String> reply = new ArrayList<>();
        try {
          List<Row> rows = run(spark, line);
          reply.add("OK");
          rows.forEach(row -> reply.add(row.mkString(",")));
        } catch (Exception failure) {
          Throwables.getStackTraceAsString(failure).lines().forEach(reply::add);
        }
        spark.sparkContext().listenerBus().waitUntilEmpty(120_000);
        test.getOutputStream()
            .write((String.join("\0", reply) + "\n").getBytes(StandardCharsets.UTF_8));
      }
    }
  }

  private static List<Row> run(SparkSession spark, String statement) throws Exception {
    if (!statement.startsWith("STREAM ")) {
      return spark.sql(statement).collectAsList();
    }
    String[] words = statement.split(" ");
    spark
        .readStream()
        .option("streaming-max-files-per-micro-batch", 2)
        .table(words[1])
        .writeStream()
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", words[3])
        .toTable(words[2])
        .awaitTermination();
    return List.of();
  }
}
