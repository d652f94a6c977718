package dev.serac.bench.suite;

import static dev.serac.bench.engine.Step.query;

import java.util.stream.Stream;

/** What Spark alone costs in a workload, which bounds the ratio that any table format can reach. */
final class Floors {
  private Floors() {}

  /** The rows that follow a workload's own in the report. */
  static Stream<Workload> of(Workload workload) {
    return switch (workload.name()) {
      case "scan.q6" ->
          Stream.of(
              workload.floor("a sum of two rows", query("SELECT sum(id) FROM range(0, 2, 1, 2)")));
      default -> Stream.empty();
    };
  }
}
