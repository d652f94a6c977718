package dev.serac.loopback;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** An outside program, found on the PATH. It ends with this JVM. */
public final class Program {
  public static final String LOOPBACK = "127.0.0.1";

  /** Threads that do not keep the JVM alive. */
  public static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
          });

  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Process process;
  private final Path log;

  private Program(Process process, Path log) {
    this.process = process;
    this.log = log;
  }

  /** The real file of a program that {@code .ci/install-servers} provides. */
  public static Path find(String name) throws IOException {
    return Arrays.stream(System.getenv("PATH").split(":"))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new IOException(
                    name + " is not on the PATH. Run: PATH=\"$(.ci/install-servers):$PATH\""))
        .toRealPath();
  }

  /** Starts a command in a folder. It inherits no AWS setting and may ask no host for one. */
  public static Program start(Path folder, List<String> command) throws IOException {
    Path log = Files.createTempFile(folder, "output", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("(?i)aws_.*|.*_proxy"));
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().put("HOME", folder.toString());
    Process process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    return new Program(process, log);
  }

  /** Sends a line to the program's standard input. */
  public void tell(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
    process.getOutputStream().flush();
  }

  public void closeInput() throws IOException {
    process.getOutputStream().close();
  }

  /** Ends the program as {@code kill -9} does, and returns its exit status. */
  public int kill() {
    return process.destroyForcibly().onExit().join().exitValue();
  }

  /** Fails, quoting the program's output, if it has ended. */
  public void checkAlive() throws IOException {
    if (!process.isAlive()) {
      throw new IOException("The program ended:\n" + Files.readString(log));
    }
  }

  /** Waits for the program to end, and returns its output. */
  public String output() throws IOException, InterruptedException {
    if (process.waitFor() != 0) {
      throw new IOException("The program failed:\n" + Files.readString(log));
    }
    return Files.readString(log);
  }

  /** Waits until a request to the server succeeds, and returns its result. */
  public <T> T awaitReady(Callable<T> request) throws IOException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      try {
        return request.call();
      } catch (Exception notYet) {
        if (!process.isAlive() || Instant.now().isAfter(deadline)) {
          throw new IOException("The server did not start:\n" + Files.readString(log), notYet);
        }
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
      }
    }
  }

  public void awaitPort(int port) throws IOException {
    awaitReady(
        () -> {
          new Socket(InetAddress.getLoopbackAddress(), port).close();
          return port;
        });
  }

  public static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
  }

  public static int freePort() throws IOException {
    try (ServerSocket socket = listen()) {
      return socket.getLocalPort();
    }
  }

  /** A new folder, removed when this JVM ends. */
  public static Path scratch(String name) {
    try {
      Path folder = Files.createTempDirectory("serac-" + name);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(folder)));
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void remove(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException | UncheckedIOException stillInUse) {
      folder.toFile().deleteOnExit();
    }
  }
}
