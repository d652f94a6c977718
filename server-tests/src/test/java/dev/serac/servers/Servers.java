package dev.serac.servers;

import dev.serac.loopback.Postgres;
import dev.serac.loopback.Program;
import dev.serac.loopback.Relay;
import dev.serac.loopback.Seaweed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** The servers of this JVM, each started when a test first asks for it. */
public final class Servers {

  public static final Configuration HADOOP = new Configuration();

  private static final Map<String, Object> STARTED = new HashMap<>();
  private static final AtomicInteger NAMES = new AtomicInteger();

  static {
    Seaweed.keepAwsClientsLocal();
  }

  private Servers() {}

  /** A name that no other test uses. */
  public static String newName() {
    return "n" + NAMES.incrementAndGet();
  }

  public static Seaweed seaweed() {
    return once("seaweed", Seaweed.class, () -> new Seaweed(Program.scratch("seaweed")));
  }

  /** moto, for Glue, STS, and the S3 features that SeaweedFS lacks. */
  public static Relay moto() {
    return once("moto", Relay.class, Servers::startMoto);
  }

  public static Postgres postgres() {
    return once("postgres", Postgres.class, Postgres::new);
  }

  public static Relay metastore() {
    return once("metastore", Relay.class, () -> new Relay(Metastore.start()));
  }

  public static String metastoreUri() {
    return "thrift://localhost:" + metastore().port();
  }

  /** The URI of an HDFS cluster. */
  public static String hdfs() {
    return once("hdfs", String.class, Servers::startHdfs);
  }

  private static synchronized <T> T once(String name, Class<T> type, Callable<T> start) {
    try {
      if (!STARTED.containsKey(name)) {
        STARTED.put(name, start.call());
      }
      return type.cast(STARTED.get(name));
    } catch (Exception e) {
      throw new IllegalStateException("Cannot start " + name, e);
    }
  }

  /**
   * The command that runs one of this module's scripts in the Python that has moto and PyIceberg.
   */
  public static List<String> python(String script, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Program.find("pyiceberg").resolveSibling("python").toString());
    command.add(
        Path.of(System.getProperty("serac.root"), "server-tests/src/test/python", script)
            .toString());
    command.addAll(List.of(arguments));
    return command;
  }

  private static Relay startMoto() throws IOException {
    int port = Program.freePort();
    List<String> command = python("moto_with_versions.py", "-H", Program.LOOPBACK, "-p", "" + port);
    Program.start(Program.scratch("moto"), command).awaitPort(port);
    return new Relay(port);
  }

  private static String startHdfs() throws IOException {
    Configuration settings = new Configuration();
    settings.set("dfs.namenode.fs-limits.min-block-size", "0");
    MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(settings, Program.scratch("hdfs").toFile()).build();
    cluster.waitActive();
    return cluster.getURI().toString();
  }
}
