package dev.serac.bench;

import dev.serac.bench.Workload.Pace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/**
 * The JVM in which one engine runs. It saves a {@link Result} as each workload ends.
 *
 * @param repeat multiplies the number of timed runs; zero only builds the fixtures
 */
record Worker(SparkSession spark, Engine engine, Workspace workspace, int repeat) {
  private static final Pattern CONTENT_FILE = Pattern.compile("[^._].*\\.(parquet|orc|puffin|bin)");

  /** Takes the engine, the work folder, the scale, the repeat factor and the workloads' names. */
  public static void main(String[] args) {
    Engine engine = Engine.valueOf(args[0]);
    Workspace workspace = new Workspace(Path.of(args[1]), Double.parseDouble(args[2]));
    List<String> names = Arrays.asList(args).subList(4, args.length);
    try (SparkSession spark = Session.startSpark(engine, workspace)) {
      Worker worker = new Worker(spark, engine, workspace, Integer.parseInt(args[3]));
      Workloads.ALL.stream().filter(w -> names.contains(w.name())).forEach(worker::attempt);
    }
    // The engines' thread pools would otherwise delay the exit.
    System.exit(0);
  }

  @SuppressWarnings("CatchAndPrintStackTrace")
  private void attempt(Workload workload) {
    long start = System.nanoTime();
    try {
      if (repeat == 0) {
        Session.open(spark, engine, warmUpSpace(workload), workload.fixture());
        Session.open(spark, engine, workspace, workload.fixture());
        return;
      }
      Result result = measure(workload);
      result.save(workspace.result(engine, workload));
      System.err.printf(
          "%-14s %-24s %8.3f s  (%.0f s in all)%n",
          engine.id(), workload.name(), result.median(), (System.nanoTime() - start) / 1e9);
    } catch (Exception | LinkageError e) {
      System.err.printf("%-14s %-24s failed%n", engine.id(), workload.name());
      e.printStackTrace();
    }
  }

  private Result measure(Workload workload) throws IOException {
    Pace pace = workload.pace();
    Workspace warmUp = warmUpSpace(workload);
    Session session = Session.open(spark, engine, warmUp, workload.fixture());
    List<Double> seconds = new ArrayList<>();
    List<String> answer = new ArrayList<>();
    Set<Path> before = Set.of();
    for (int run = -pace.warmUps; run < pace.runs * repeat; run++) {
      if (pace.restores() && run > -pace.warmUps) {
        session = Session.open(spark, engine, run < 0 ? warmUp : workspace, workload.fixture());
      }
      before = contentFiles();
      double start = session.seconds();
      answer = new ArrayList<>(workload.action().run(session));
      if (run >= 0) {
        seconds.add(session.seconds() - start);
      }
    }
    Set<Path> added = contentFiles();
    added.removeAll(before);
    answer.addAll(workload.check().run(session));
    long bytes = 0;
    for (Path file : added) {
      bytes += Files.size(file);
    }
    return new Result(seconds, answer, added.size(), bytes);
  }

  private Workspace warmUpSpace(Workload workload) {
    return workload.pace() == Pace.REWRITE ? workspace.small() : workspace;
  }

  private Set<Path> contentFiles() throws IOException {
    return Folders.walk(workspace.tables()).stream()
        .filter(path -> CONTENT_FILE.matcher(path.getFileName().toString()).matches())
        .filter(path -> !path.toString().contains("_delta_log"))
        .collect(Collectors.toSet());
  }
}
