package dev.serac.bench;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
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
      description = "Run workloads whose names contain any of these.")
  private List<String> patterns = new ArrayList<>();

  @Option(
      names = {"-e", "--engines"},
      split = ",",
      paramLabel = "ENGINE",
      description =
          "Run only these, and compare with the saved timings of the peers: ${COMPLETION-CANDIDATES}.")
  private Set<Engine> engines = EnumSet.allOf(Engine.class);

  @Option(names = "--scale", description = "TPC-H scale factor (${DEFAULT-VALUE}).")
  private double scale = 1;

  @Option(names = "--repeat", description = "Multiply the number of timed runs.")
  private int repeat = 1;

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

  @Option(names = "--chart", paramLabel = "FILE", description = "Draw the ratios as SVG.")
  private @Nullable Path chart;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  @SuppressWarnings("UnusedVariable")
  private boolean help;

  private Benchmark() {}

  /** Exits with 1 if a workload failed or the engines' answers differ. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Benchmark()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Workload> workloads = Workloads.ALL.stream().filter(this::isChosen).toList();
    if (workloads.isEmpty()) {
      System.err.printf(
          "No workload matches %s. The workloads are %s%n",
          patterns, Workloads.ALL.stream().map(Workload::name).toList());
      return CommandLine.ExitCode.USAGE;
    }
    Workspace workspace = new Workspace(work.toAbsolutePath().normalize(), scale);
    if (!reportOnly) {
      // All runs share one warehouse, so a second one waits here.
      Path lock = Files.createDirectories(work).resolve("lock");
      try (FileChannel channel = FileChannel.open(lock, CREATE, WRITE)) {
        channel.lock();
        for (Engine engine : EnumSet.copyOf(engines)) {
          run(engine, workspace, workloads);
        }
      }
    }
    if (prepareOnly) {
      return 0;
    }
    Report report = Report.load(workspace, workloads, engines);
    System.out.print(report.markdown());
    if (chart != null) {
      Files.writeString(chart, Chart.draw(report.rows()));
    }
    return report.problems().isEmpty() ? 0 : 1;
  }

  private boolean isChosen(Workload workload) {
    return patterns.isEmpty() || patterns.stream().anyMatch(workload.name()::contains);
  }

  private void run(Engine engine, Workspace workspace, List<Workload> chosen)
      throws IOException, InterruptedException {
    List<Workload> workloads = chosen.stream().filter(w -> w.engines().contains(engine)).toList();
    if (workloads.isEmpty()) {
      return;
    }
    if (rebuild) {
      Folders.delete(workspace.fixtures(engine));
      Folders.delete(workspace.small().fixtures(engine));
    }
    List<String> command = javaCommand(engine);
    command.addAll(List.of(engine.name(), workspace.root().toString(), "" + scale));
    command.add(prepareOnly ? "0" : "" + repeat);
    for (Workload workload : workloads) {
      if (!prepareOnly) {
        Files.deleteIfExists(workspace.result(engine, workload));
      }
      command.add(workload.name());
    }
    Process worker = new ProcessBuilder(command).inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(worker::destroy));
    worker.waitFor();
  }

  /** Every engine gets this JVM's flags, and its class path less the other engines' jars. */
  private List<String> javaCommand(Engine engine) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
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
