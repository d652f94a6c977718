package dev.serac.servers.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.loopback.Program;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A {@link Driver}, or its twin in Python, that runs on the {@link Cluster}. */
final class Application implements AutoCloseable {
  private static final String SETTINGS =
      """
      spark.sql.extensions                     dev.serac.sql.SeracExtensions
      spark.sql.catalog.spark_catalog          dev.serac.spark.SeracSessionCatalog
      spark.sql.catalog.spark_catalog.type     hadoop
      spark.sql.catalog.spark_catalog.warehouse {folder}/session
      spark.sql.catalog.local                  dev.serac.spark.SeracCatalog
      spark.sql.catalog.local.type             hadoop
      spark.sql.catalog.local.warehouse        {folder}/warehouse
      spark.sql.iceberg.driver-work-bytes      0
      spark.sql.shuffle.partitions             2
      spark.speculation                        true
      spark.speculation.minTaskRuntime         5s
      spark.speculation.task.duration.threshold 10s
      spark.scheduler.minRegisteredResourcesRatio 1
      spark.cores.max                          2
      spark.shuffle.io.maxRetries              0
      spark.network.timeout                    600s
      spark.ui.enabled                         false
      spark.eventLog.enabled                   true
      spark.eventLog.dir                       {folder}/events
      spark.driver.extraClassPath              {tests}
      spark.executor.extraClassPath            {tests}
      spark.hadoop.fs.trap.impl                dev.serac.servers.cluster.TrapFileSystem
      spark.hadoop.fs.trap.folder              {folder}
      """;

  /** A statement's rows with commas between their values, and what it added to the event log. */
  record Outcome(List<String> rows, List<String> events) {}

  final Path folder = Program.scratch("application");
  final Program driver;
  private final Socket socket;
  private final BufferedReader replies;
  private BufferedReader events;

  /** Takes the arguments of {@code spark-submit} that name the driver. */
  Application(List<String> arguments) throws IOException {
    Files.createDirectory(folder.resolve("events"));
    String tests = Driver.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    Files.writeString(
        folder.resolve("spark.conf"),
        SETTINGS.replace("{folder}", folder.toString()).replace("{tests}", tests));
    try (ServerSocket server = Program.listen()) {
      List<String> all = new ArrayList<>(List.of("--properties-file", "spark.conf"));
      all.addAll(arguments);
      all.add(Integer.toString(server.getLocalPort()));
      driver = Cluster.get().submit(folder, all);
      server.setSoTimeout(1000);
      socket = driver.awaitReady(server::accept);
    }
    socket.setSoTimeout((int) Duration.ofMinutes(5).toMillis());
    replies =
        new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
  }

  Outcome run(String statement) throws IOException {
    socket
        .getOutputStream()
        .write((statement.replace('\n', ' ') + "\n").getBytes(StandardCharsets.UTF_8));
    String line = replies.readLine();
    if (line == null) {
      throw new IOException("The driver has ended. See its output in " + folder);
    }
    List<String> reply = List.of(line.split("\0"));
    Outcome outcome = new Outcome(reply.subList(1, reply.size()), events().lines().toList());
    assertThat(reply.get(0))
        .withFailMessage(() -> statement + "\n" + String.join("\n", reply))
        .isEqualTo("OK");
    return outcome;
  }

  private BufferedReader events() throws IOException {
    if (events == null) {
      try (Stream<Path> logs = Files.list(folder.resolve("events"))) {
        events = Files.newBufferedReader(logs.findFirst().orElseThrow());
      }
    }
    return events;
  }

  /** Waits for the driver to end, which frees the workers for the next one. */
  @Override
  public void close() throws IOException, InterruptedException {
    socket.close();
    driver.output();
  }
}
