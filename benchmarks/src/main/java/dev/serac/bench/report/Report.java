package dev.serac.bench.report;

import dev.serac.bench.engine.Engine;
import dev.serac.bench.engine.Workspace;
import dev.serac.bench.suite.Suite;
import dev.serac.bench.suite.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The saved results at one scale, side by side. */
public final class Report {
  private final String scale;
  private final Map<Suite, List<Comparison>> rows = new EnumMap<>(Suite.class);
  private final List<String> disagreements = new ArrayList<>();

  private Report(String scale) {
    this.scale = scale;
  }

  /** Compares the results that Serac's chosen engines saved with any that the peers saved. */
  public static Report load(Workspace workspace, List<Workload> workloads, Set<Engine> chosen)
      throws IOException {
    Report report = new Report(workspace.label());
    for (Workload workload : workloads) {
      // A floor stands beside the peers' times for the whole workload.
      Workload ofPeers = Objects.requireNonNullElse(workload.floorOf(), workload);
      Map<Engine, Result> results = new EnumMap<>(Engine.class);
      for (Engine engine : ofPeers.engines()) {
        if (chosen.contains(engine) || !engine.isSerac()) {
          String name = (engine.isSerac() ? workload : ofPeers).name();
          Result.load(workspace.result(engine, name)).ifPresent(r -> results.put(engine, r));
        }
      }
      report.add(workload, results);
    }
    return report;
  }

  private void add(Workload workload, Map<Engine, Result> results) {
    for (Engine serac : results.keySet().stream().filter(Engine::isSerac).toList()) {
      rows.computeIfAbsent(Suite.of(workload), suite -> new ArrayList<>())
          .add(new Comparison(workload, serac, results));
    }
    if (workload.floorOf() != null || results.isEmpty()) {
      return;
    }
    Map.Entry<Engine, Result> first = results.entrySet().iterator().next();
    results.forEach(
        (engine, result) ->
            result
                .difference(first.getValue())
                .map(
                    difference ->
                        "%s at scale %s: %s differs from %s: %s"
                            .formatted(
                                workload.name(),
                                scale,
                                engine.title(),
                                first.getKey().title(),
                                difference))
                .ifPresent(disagreements::add));
  }

  /** The answers that differ between engines. */
  public List<String> disagreements() {
    return disagreements;
  }

  String scale() {
    return scale;
  }

  Map<Suite, List<Comparison>> rows() {
    return rows;
  }
}
