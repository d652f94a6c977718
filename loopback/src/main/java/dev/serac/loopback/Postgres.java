package dev.serac.loopback;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL server with one user, behind a {@link Relay}. */
public final class Postgres {
  public static final String USER = "serac";
  public static final String PASSWORD = "pg-s3cr3t";

  private final int port = Program.freePort();
  private final Relay relay = new Relay(port);

  public Postgres() throws IOException, InterruptedException {
    Path folder = Program.scratch("postgres");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path password = Files.writeString(folder.resolve("password"), PASSWORD);
    start(folder, "initdb", "-Ddata", "-U" + USER, "-Amd5", "-EUTF8", "-N", "--pwfile=" + password)
        .output();
    start(folder, "postgres", "-Ddata", "-F", "-h" + Program.LOOPBACK, "-p" + port, "-k" + folder)
        .awaitReady(
            () -> {
              DriverManager.getConnection(directUrl(), USER, PASSWORD).close();
              return port;
            });
  }

  /** PostgreSQL refuses to run as root. */
  private static Program start(Path folder, String program, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.add(Program.find(program).toString());
    command.addAll(List.of(arguments));
    return Program.start(folder, command);
  }

  public Relay relay() {
    return relay;
  }

  /** The JDBC URL of the relay. With no named statements, each request carries its SQL. */
  public String url() {
    return urlOf(relay.port()) + "&prepareThreshold=0";
  }

  public String directUrl() {
    return urlOf(port);
  }

  private static String urlOf(int port) {
    return "jdbc:postgresql://%s:%d/postgres?sslmode=disable".formatted(Program.LOOPBACK, port);
  }
}
