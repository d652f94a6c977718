package dev.serac.bench;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * One row of the report: Serac, on its own files or on Apache Iceberg's, beside the peers.
 *
 * @param results of the engines that have one
 */
record Comparison(Workload workload, Engine serac, Map<Engine, Result> results) {
  String title() {
    return workload.title() + (serac == Engine.SERAC_FOREIGN ? " (Iceberg's files)" : "");
  }

  /** The time of the faster of Apache Iceberg and Delta Lake, divided by Serac's. */
  OptionalDouble ratio() {
    Result own = results.get(serac);
    return own == null
        ? OptionalDouble.empty()
        : Stream.of(Engine.ICEBERG, Engine.DELTA)
            .filter(results::containsKey)
            .map(results::get)
            .mapToDouble(peer -> peer.median() / own.median())
            .min();
  }

  boolean meetsTarget() {
    return ratio().orElse(0) >= workload.target();
  }
}
