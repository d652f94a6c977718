package dev.serac.servers.cluster;

import dev.serac.loopback.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A stock Spark's standalone master and two workers, which last as long as this JVM. */
final class Cluster {
  /** These JVMs are short-lived, and share a small machine that may pause them. */
  private static final String JVM_FLAGS =
      "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dspark.worker.timeout=600";

  private static final String ARTIFACT = "serac-spark-3.5_2.12";
  private static final String VERSION = "0.1.0";
  private static Cluster running;

  private final Path home = Program.scratch("cluster");
  private final String master;

  private Cluster() throws IOException {
    int port = Program.freePort();
    master = "spark://%s:%d".formatted(Program.LOOPBACK, port);
    Program first = daemon("master.Master --host %s --port %d".formatted(Program.LOOPBACK, port));
    publishJar();
    first.awaitPort(port);
    // Spark starts a speculative attempt only on a host of another name.
    for (String host : List.of(Program.LOOPBACK, "localhost")) {
      daemon(
          "worker.Worker --host %s --cores 1 --memory 1g --work-dir %1$s %s"
              .formatted(host, master));
    }
  }

  static synchronized Cluster get() throws IOException {
    if (running == null) {
      running = new Cluster();
    }
    return running;
  }

  /** Runs {@code spark-submit} in a folder, with Serac from {@code --packages}. */
  Program submit(Path folder, List<String> arguments) throws IOException {
    List<String> all =
        new ArrayList<>(
            List.of("--master", master, "--packages", "dev.serac:" + ARTIFACT + ":" + VERSION));
    all.addAll(arguments);
    return start(folder, "spark-submit", all);
  }

  /** Puts the jar of this build where {@code --packages} looks first. */
  private void publishJar() throws IOException {
    Path built = Path.of(System.getProperty("serac.root"), "bundle", "target");
    Path folder =
        Files.createDirectories(
            home.resolve(Path.of(".m2/repository/dev/serac", ARTIFACT, VERSION)));
    String name = ARTIFACT + "-" + VERSION;
    Files.copy(built.resolve(name + ".jar"), folder.resolve(name + ".jar"));
    Files.copy(built.resolve(".flattened-pom.xml"), folder.resolve(name + ".pom"));
  }

  private Program daemon(String line) throws IOException {
    String[] words = ("org.apache.spark.deploy." + line).split(" ");
    List<String> arguments = new ArrayList<>(List.of(words));
    arguments.addAll(1, List.of("--webui-port", "0"));
    return start(home, "spark-class", arguments);
  }

  private Program start(Path folder, String script, List<String> arguments) throws IOException {
    Path program = Program.find(script);
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "SPARK_HOME=" + program.getParent().getParent(),
                "PYSPARK_PYTHON=" + Program.find("spark-python"),
                "SPARK_LOCAL_IP=" + Program.LOOPBACK,
                "SPARK_SCALA_VERSION=2.12",
                "JAVA_HOME=" + System.getProperty("java.home"),
                "JAVA_TOOL_OPTIONS=" + JVM_FLAGS + " -Duser.home=" + home,
                program.toString()));
    command.addAll(arguments);
    return Program.start(folder, command);
  }
}
