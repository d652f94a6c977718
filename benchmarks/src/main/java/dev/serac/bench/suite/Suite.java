package dev.serac.bench.suite;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The groups of workloads, each of which the command line can choose by name. */
public enum Suite {
  TARGETS("Speed targets", 2.5),
  TPCH("TPC-H", 1),
  SHAPES("Shapes of data", 1.5),
  OPERATIONS("Other operations", 1);

  private final String title;
  private final double budget;

  Suite(String title, double budget) {
    this.title = title;
    this.budget = budget;
  }

  public static Suite of(Workload workload) {
    return Arrays.stream(values())
        .filter(suite -> suite.workloads().contains(workload))
        .findFirst()
        .orElseThrow();
  }

  public static List<Workload> all() {
    return Arrays.stream(values()).flatMap(suite -> suite.workloads().stream()).toList();
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String title() {
    return title;
  }

  /** The seconds for which each engine warms a workload up, and then for which it times it. */
  public double budget() {
    return budget;
  }

  private List<Workload> workloads() {
    return switch (this) {
      case TARGETS -> TargetWorkloads.ALL;
      case TPCH -> TpchWorkloads.ALL;
      case SHAPES -> ShapeWorkloads.ALL;
      case OPERATIONS -> OperationWorkloads.ALL;
    };
  }
}
