package dev.serac.servers;

import dev.serac.loopback.Program;
import dev.serac.loopback.Relay;
import dev.serac.loopback.Seaweed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** The servers of this JVM, each started when a test first asks for it. */
public final class Servers {
  public static final String POSTGRES_PASSWORD = "pg-s3cr3t";
  public static final Configuration HADOOP = new Configuration();

  /** Threads that do not keep the JVM alive. */
  public static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
          });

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

  public static Relay postgres() {
    return once("postgres", Relay.class, Servers::startPostgres);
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

  public static String postgresUrl(int port) {
    // With no named statements, every request carries its SQL for the relay to see.
    return "jdbc:postgresql://%s:%d/postgres?prepareThreshold=0&sslmode=disable"
        .formatted(Program.LOOPBACK, port);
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

  private static Relay startPostgres() throws IOException, InterruptedException {
    Path folder = Program.scratch("postgres");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path password = Files.writeString(folder.resolve("password"), POSTGRES_PASSWORD);
    int port = Program.freePort();
    Program.start(
            folder,
            unprivileged(
                "initdb", "-Ddata", "-Userac", "-Amd5", "-EUTF8", "-N", "--pwfile=" + password))
        .output();
    Program.start(
            folder,
            unprivileged(
                "postgres", "-Ddata", "-F", "-h" + Program.LOOPBACK, "-p" + port, "-k" + folder))
        .awaitReady(
            () -> {
              DriverManager.getConnection(postgresUrl(port), "serac", POSTGRES_PASSWORD).close();
              return port;
            });
    return new Relay(port);
  }

  /** PostgreSQL refuses to run as root. */
  private static List<String> unprivileged(String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.add(Program.find(program).toString());
    command.addAll(List.of(arguments));
    return command;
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
