package dev.serac.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The saved results, side by side.
 *
 * @param problems workloads that failed, and answers that differ
 */
record Report(List<Comparison> rows, List<String> problems) {
  private static final List<Engine> PEERS = List.of(Engine.ICEBERG, Engine.DELTA, Engine.PARQUET);

  /** Compares the chosen engines, each of which must have a result, with any that peers saved. */
  static Report load(Workspace workspace, List<Workload> workloads, Set<Engine> chosen)
      throws IOException {
    List<Comparison> rows = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (Workload workload : workloads) {
      Map<Engine, Result> results = new EnumMap<>(Engine.class);
      for (Engine engine : workload.engines()) {
        if (chosen.contains(engine) || !engine.isSerac()) {
          Result.load(workspace.result(engine, workload)).ifPresent(r -> results.put(engine, r));
        }
        if (chosen.contains(engine) && !results.containsKey(engine)) {
          problems.add(workload.name() + ": " + engine.title() + " failed");
        }
      }
      problems.addAll(disagreements(workload, results));
      List<Engine> seracs = results.keySet().stream().filter(Engine::isSerac).toList();
      for (Engine serac : seracs.isEmpty() ? List.of(Engine.SERAC) : seracs) {
        rows.add(new Comparison(workload, serac, results));
      }
    }
    return new Report(rows, problems);
  }

  private static List<String> disagreements(Workload workload, Map<Engine, Result> results) {
    List<Map.Entry<Engine, Result>> all = List.copyOf(results.entrySet());
    return all.stream()
        .filter(other -> !other.getValue().agreesWith(all.get(0).getValue()))
        .map(other -> workload.name() + ": " + says(other) + ", but " + says(all.get(0)))
        .toList();
  }

  private static String says(Map.Entry<Engine, Result> result) {
    return result.getKey().title() + " answers " + result.getValue().answer();
  }

  String markdown() {
    StringBuilder out = new StringBuilder();
    out.append("\n| Seconds | Serac | Iceberg | Delta | Parquet | Ratio | Target |\n");
    out.append("|---|--:|--:|--:|--:|--:|--:|\n");
    for (Comparison row : rows) {
      out.append(cells(row, result -> format("%.3f", result.median())));
      out.append(row.ratio().isPresent() ? format(" %.2fx", row.ratio().getAsDouble()) : "");
      out.append(format(" | %.1fx", row.workload().target()));
      out.append(row.ratio().isPresent() && !row.meetsTarget() ? ", missed |\n" : " |\n");
    }
    List<Comparison> writes = rows.stream().filter(Report::wroteFiles).toList();
    if (!writes.isEmpty()) {
      out.append("\n| Files and bytes written | Serac | Iceberg | Delta | Parquet |\n");
      out.append("|---|--:|--:|--:|--:|\n");
      for (Comparison row : writes) {
        out.append(cells(row, result -> format("%d; %,d", result.files(), result.bytes())));
        out.append('\n');
      }
    }
    out.append('\n');
    problems.forEach(problem -> out.append("- ").append(problem).append('\n'));
    return out.toString();
  }

  private static boolean wroteFiles(Comparison row) {
    return row.results().values().stream().anyMatch(result -> result.files() > 0);
  }

  private static String cells(Comparison row, Function<Result, String> text) {
    StringBuilder out = new StringBuilder("| " + row.title() + " |");
    Stream.concat(Stream.of(row.serac()), PEERS.stream())
        .map(row.results()::get)
        .forEach(result -> out.append(result == null ? " |" : " " + text.apply(result) + " |"));
    return out.toString();
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
