package dev.serac.bench;

import dev.serac.bench.Worker.Mode;
import dev.serac.bench.engine.Engine;
import dev.serac.bench.engine.Folders;
import dev.serac.bench.engine.Workspace;
import dev.serac.bench.report.Chart;
import dev.serac.bench.report.Report;
import dev.serac.bench.report.Tables;
import dev.serac.bench.suite.Pace;
import dev.serac.bench.suite.Suite;
import dev.serac.bench.suite.Workload;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line: starts a JVM for each engine in turn, then prints the report. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    description = "Times Serac beside Apache Iceberg, Delta Lake and plain Parquet.")
@SuppressWarnings("FieldCanBeFinal") // picocli assigns the fields.
public final class Benchmark implements Callable<Integer> {
  @Parameters(
      paramLabel = "PATTERN",
      description =
          "Run these suites (targets, tpch, shapes, operations), and workloads whose names contain any of these.")
  private List<String> patterns = new ArrayList<>();

  @Option(
      names = {"-x", "--except"},
      split = ",",
      paramLabel = "PATTERN",
      description = "Leave these out.")
  private List<String> exceptions = new ArrayList<>();

  @Option(
      names = {"-e", "--engines"},
      split = ",",
      paramLabel = "ENGINE",
      description =
          "Run only these, and compare with the saved timings of the peers: ${COMPLETION-CANDIDATES}.")
  private Set<Engine> engines = EnumSet.allOf(Engine.class);

  @Option(
      names = "--scale",
      split = ",",
      paramLabel = "FACTOR",
      description = "TPC-H scale factor (1). Several are reported side by side.")
  private List<Double> scales = new ArrayList<>(List.of(1.0));

  @Option(names = "--effort", description = "Multiply the time for warming up and timing.")
  private double effort = 1;

  @Option(names = "--work", description = "Where data and timings are kept (${DEFAULT-VALUE}).")
  private Path work = Path.of(System.getProperty("java.io.tmpdir"), "bench");

  @Option(names = "--rebuild", description = "Write the chosen engines' tables anew.")
  private boolean rebuild;

  @Option(
      names = "--jvm",
      paramLabel = "FLAG",
      description = "An extra flag for each engine's JVM.")
  private List<String> jvmFlags = new ArrayList<>();

  @Option(names = "--prepare", description = "Only write the data and tables, and time nothing.")
  private boolean prepareOnly;

  @Option(names = "--report", description = "Run nothing, and report the saved timings.")
  private boolean reportOnly;

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Draw the ratios of the first scale as SVG.")
  private @Nullable Path chart;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  @SuppressWarnings("UnusedVariable")
  private boolean help;

  private final List<String> problems = new ArrayList<>();

  private Benchmark() {}

  /** Exits with 1 if a workload failed or the engines' answers differ. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Benchmark()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Workload> workloads = Suite.all().stream().filter(this::isChosen).toList();
    if (workloads.isEmpty()) {
      System.err.printf(
          "No workload matches %s. The workloads are %s%n",
          patterns, Suite.all().stream().map(Workload::name).toList());
      return CommandLine.ExitCode.USAGE;
    }
    List<Report> reports = new ArrayList<>();
    for (double scale : scales) {
      Workspace workspace = new Workspace(work.toAbsolutePath().normalize(), scale);
      for (Engine engine : reportOnly ? Set.<Engine>of() : EnumSet.copyOf(engines)) {
        run(
            engine,
            workspace,
            workloads.stream().filter(w -> w.engines().contains(engine)).toList());
      }
      reports.add(Report.load(workspace, workloads, engines));
    }
    if (!prepareOnly) {
      print(reports);
      reports.forEach(report -> problems.addAll(report.disagreements()));
    }
    problems.forEach(problem -> System.out.println("- " + problem));
    return problems.isEmpty() ? 0 : 1;
  }

  private boolean isChosen(Workload workload) {
    Predicate<String> matches =
        pattern -> pattern.equals(Suite.of(workload).id()) || workload.name().contains(pattern);
    return (patterns.isEmpty() || patterns.stream().anyMatch(matches))
        && exceptions.stream().noneMatch(matches);
  }

  private void print(List<Report> reports) throws IOException {
    System.out.println(reports.size() == 1 ? Tables.full(reports.get(0)) : Tables.byScale(reports));
    if (chart != null) {
      Files.writeString(chart, Chart.draw(reports.get(0)));
    }
  }

  private void run(Engine engine, Workspace workspace, List<Workload> workloads)
      throws IOException, InterruptedException {
    if (workloads.isEmpty()) {
      return;
    }
    if (rebuild) {
      Folders.delete(workspace.fixtures(engine));
      Folders.delete(workspace.small().fixtures(engine));
    }
    if (prepareOnly) {
      startWorker(Mode.PREPARE, engine, workspace, workloads);
      return;
    }
    for (Workload workload : workloads) {
      Files.deleteIfExists(workspace.result(engine, workload.name()));
    }
    startWorker(Mode.WARM, engine, workspace, workloads);
    for (Workload workload : workloads) {
      if (workload.pace() == Pace.COLD) {
        startWorker(Mode.COLD, engine, workspace, List.of(workload));
      }
    }
  }

  private void startWorker(Mode mode, Engine engine, Workspace workspace, List<Workload> workloads)
      throws IOException, InterruptedException {
    List<String> command = javaCommand(engine);
    command.addAll(
        List.of(
            mode.name(),
            engine.name(),
            workspace.root().toString(),
            workspace.label(),
            "" + effort));
    workloads.forEach(workload -> command.add(workload.name()));
    Process worker = new ProcessBuilder(command).inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(worker::destroy));
    if (worker.waitFor() != 0) {
      problems.add(engine.title() + " failed at scale " + workspace.label() + ": see above");
    }
  }

  /** Every engine gets this JVM's flags, and its class path less the other engines' jars. */
  private List<String> javaCommand(Engine engine) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    // Spark would exit too, but without a word.
    command.add("-XX:+ExitOnOutOfMemoryError");
    command.addAll(jvmFlags);
    command.add("-cp");
    command.add(
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(engine::loads)
            .collect(Collectors.joining(File.pathSeparator)));
    command.add(Worker.class.getName());
    return command;
  }
}
