package dev.serac.bench.suite;

import static dev.serac.bench.engine.Step.perform;
import static dev.serac.bench.engine.Step.query;

import dev.serac.bench.engine.ReadyMade;
import dev.serac.bench.engine.Step;
import java.util.stream.Stream;

/** What Spark alone costs in a workload, which bounds the ratio that any table format can reach. */
final class Floors {
  private Floors() {}

  /** The rows that follow a workload's own in the report. */
  static Stream<Workload> of(Workload workload) {
    return switch (workload.name()) {
      case "scan.q6" ->
          onReadyMade(
              workload,
              "l_quantity, l_extendedprice, l_discount, l_shipdate",
              TargetWorkloads.Q6_FILTER,
              query("SELECT sum(l_extendedprice * l_discount) FROM ready"));
      case "scan.deleted" ->
          onReadyMade(
              workload,
              "l_quantity, l_extendedprice",
              "true",
              query("SELECT count(*), sum(l_quantity), sum(l_extendedprice) FROM ready"));
      case "stream.batches" ->
          Stream.of(
              workload.floor(
                  "Spark's own source and no sink", Step.NOTHING, perform(StreamWorkloads::idle)));
      default -> Stream.empty();
    };
  }

  private static Stream<Workload> onReadyMade(
      Workload workload, String columns, String filter, Step query) {
    String rows = "SELECT %s FROM lineitem WHERE %s".formatted(columns, filter);
    return Stream.of(
        workload.floor("decompression and Spark alone", ReadyMade.view("lineitem", rows), query));
  }
}
