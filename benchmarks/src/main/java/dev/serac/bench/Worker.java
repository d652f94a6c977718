package dev.serac.bench;

import dev.serac.bench.engine.Engine;
import dev.serac.bench.engine.Session;
import dev.serac.bench.engine.Workspace;
import dev.serac.bench.report.Result;
import dev.serac.bench.suite.Pace;
import dev.serac.bench.suite.Suite;
import dev.serac.bench.suite.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The JVM in which one engine runs. It saves a {@link Result} as each workload ends. */
final class Worker {
  /** Ends a phase before its time is spent, since more runs would tell nothing new. */
  private static final int MOST_RUNS = 25;

  /** The same, where each run also costs the restoring of its table. */
  private static final int MOST_RESTORES = 5;

  /** What a JVM is started for. */
  enum Mode {
    PREPARE,
    WARM,
    COLD
  }

  private final SparkSession spark;
  private final Engine engine;
  private final Workspace workspace;
  private final double effort;
  private @Nullable Session current;
  private boolean failed;

  private Worker(Engine engine, Workspace workspace, double effort) {
    this.spark = Session.startSpark(engine, workspace);
    this.engine = engine;
    this.workspace = workspace;
    this.effort = effort;
  }

  /** Takes the mode, the engine, the work folder, the scale, the effort and workloads' names. */
  public static void main(String[] args) throws IOException {
    Workspace workspace = new Workspace(Path.of(args[2]), Double.parseDouble(args[3]));
    Worker worker = new Worker(Engine.valueOf(args[1]), workspace, Double.parseDouble(args[4]));
    List<String> names = Arrays.asList(args).subList(5, args.length);
    for (List<Workload> batch :
        batches(Suite.all().stream().filter(w -> names.contains(w.name())).toList())) {
      worker.run(Mode.valueOf(args[0]), batch);
    }
    // The engines' thread pools would otherwise delay the exit.
    System.exit(worker.failed ? 1 : 0);
  }

  /** Groups neighbouring queries of one fixture, so that its tables are loaded once. */
  private static List<List<Workload>> batches(List<Workload> workloads) {
    List<List<Workload>> batches = new ArrayList<>();
    Workload previous = null;
    for (Workload workload : workloads) {
      if (previous == null
          || !workload.pace().onlyReads()
          || workload.pace() != previous.pace()
          || !workload.fixture().equals(previous.fixture())) {
        batches.add(new ArrayList<>());
      }
      batches.get(batches.size() - 1).add(workload);
      previous = workload;
    }
    return batches;
  }

  private void run(Mode mode, List<Workload> batch) throws IOException {
    Pace pace = batch.get(0).pace();
    Workspace warmUpSpace = pace.isLong() || workspace.scale() > 1 ? workspace.small() : workspace;
    if (mode == Mode.COLD) {
      each(batch, this::measureCold);
    } else if (mode == Mode.PREPARE || pace == Pace.COLD) {
      each(batch.subList(0, 1), workload -> prepare(workload, warmUpSpace));
    } else if (warmUpSpace.equals(workspace)) {
      each(batch, workload -> warmUp(workload, workspace) + measure(workload));
    } else {
      each(batch, workload -> warmUp(workload, warmUpSpace));
      each(batch, this::measure);
    }
  }

  /** Takes each workload through a phase, and prints where the time went. */
  @SuppressWarnings("CatchAndPrintStackTrace")
  private void each(List<Workload> batch, Phase phase) throws IOException {
    for (Workload workload : batch) {
      double start = now();
      String outcome;
      try {
        outcome = phase.run(workload);
      } catch (Exception | LinkageError e) {
        e.printStackTrace();
        failed = true;
        outcome = "FAILED";
        closeSession();
      }
      System.err.printf(
          "%-13s %-28s %5.1f s in all  %s%n", engine.id(), workload.name(), now() - start, outcome);
    }
    closeSession();
  }

  private String prepare(Workload workload, Workspace warmUpSpace) throws IOException {
    Session.prepare(spark, engine, warmUpSpace, workload.fixture());
    Session.prepare(spark, engine, workspace, workload.fixture());
    return "prepared";
  }

  private String warmUp(Workload workload, Workspace space) throws IOException {
    List<Double> seconds = new ArrayList<>();
    do {
      time(workload, session(workload, space, seconds), seconds);
    } while (hasBudget(workload, seconds));
    return "%2d warm-ups %5.1f s  ".formatted(seconds.size(), sum(seconds));
  }

  private String measure(Workload workload) throws IOException {
    List<Double> seconds = new ArrayList<>();
    Session session = session(workload, workspace, seconds);
    Set<Path> before = session.contentFiles();
    List<String> answer = new ArrayList<>(time(workload, session, seconds));
    Set<Path> added = new HashSet<>(session.contentFiles());
    added.removeAll(before);
    long bytes = 0;
    for (Path file : added) {
      bytes += Files.size(file);
    }
    while (hasBudget(workload, seconds)) {
      session = session(workload, workspace, seconds);
      time(workload, session, seconds);
    }
    double start = now();
    answer.addAll(session.runUntimed(workload.check()));
    return save(workload, new Result(seconds, answer, added.size(), bytes))
        + "  check %.1f s".formatted(now() - start);
  }

  private String measureCold(Workload workload) throws IOException {
    double start = now();
    List<String> answer = workload.action().run(session(workload, workspace, List.of()));
    return save(workload, new Result(List.of(now() - start), answer, 0, 0));
  }

  private String save(Workload workload, Result result) throws IOException {
    result.save(workspace.result(engine, workload.name()));
    return "%2d runs %5.1f s  median %7.3f s"
        .formatted(result.seconds().size(), sum(result.seconds()), result.median());
  }

  /** Runs the action once, adds its time to {@code seconds}, and returns its answer. */
  private static List<String> time(Workload workload, Session session, List<Double> seconds)
      throws IOException {
    double start = session.seconds();
    List<String> answer = workload.action().run(session);
    seconds.add(session.seconds() - start);
    return answer;
  }

  private boolean hasBudget(Workload workload, List<Double> seconds) {
    int mostRuns = workload.pace().restores() ? MOST_RESTORES : MOST_RUNS;
    return seconds.size() < mostRuns * effort
        && sum(seconds) < Suite.of(workload).budget() * effort;
  }

  /** The session for the next run of a phase that has had the given runs. */
  private Session session(Workload workload, Workspace space, List<Double> runs)
      throws IOException {
    boolean restores = workload.pace().restores();
    if (restores) {
      closeSession();
    }
    if (current == null) {
      current = Session.open(spark, engine, space, workload.fixture());
    }
    if (restores || runs.isEmpty()) {
      workload.setUp().run(current);
    }
    return current;
  }

  private void closeSession() throws IOException {
    if (current != null) {
      current.close();
      current = null;
    }
  }

  private static double sum(List<Double> seconds) {
    return seconds.stream().mapToDouble(Double::doubleValue).sum();
  }

  private static double now() {
    return System.nanoTime() / 1e9;
  }

  /** Part of the work on a workload. It returns what to print about it. */
  @FunctionalInterface
  private interface Phase {
    String run(Workload workload) throws IOException;
  }
}
