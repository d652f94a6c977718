package dev.serac.bench.report;

import dev.serac.bench.engine.Engine;
import dev.serac.bench.suite.Workload;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * One row of the report: Serac, on its own files or on Apache Iceberg's, beside the peers.
 *
 * @param results of the engines that have one, which {@code serac} has
 */
record Comparison(Workload workload, Engine serac, Map<Engine, Result> results) {
  /** How a ratio stands to the target. */
  enum Verdict {
    MET,
    MISSED,
    SLOWER,
    FLOOR
  }

  String title() {
    return workload.title() + (serac == Engine.SERAC_FOREIGN ? " (Iceberg's files)" : "");
  }

  Result own() {
    return Objects.requireNonNull(results.get(serac));
  }

  /** The time of the faster of Apache Iceberg and Delta Lake, divided by Serac's. */
  OptionalDouble ratio() {
    return Stream.of(Engine.ICEBERG, Engine.DELTA)
        .filter(results::containsKey)
        .map(results::get)
        .mapToDouble(peer -> peer.median() / own().median())
        .min();
  }

  Verdict verdict() {
    if (workload.floorOf() != null) {
      return Verdict.FLOOR;
    }
    double ratio = ratio().orElse(workload.target());
    if (ratio < 1) {
      return Verdict.SLOWER;
    }
    return ratio < workload.target() ? Verdict.MISSED : Verdict.MET;
  }
}
