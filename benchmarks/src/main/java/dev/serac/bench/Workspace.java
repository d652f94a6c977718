package dev.serac.bench;

import java.math.BigDecimal;
import java.nio.file.Path;

/** Where everything that is kept between runs lies, for one TPC-H scale factor. */
record Workspace(Path root, double scale) {
  private static final int WARM_UP_DIVISOR = 20;

  /** The smaller copy on which slow workloads warm up. */
  Workspace small() {
    return new Workspace(root, scale / WARM_UP_DIVISOR);
  }

  Path source(String name) {
    return folder().resolve("source").resolve(name);
  }

  Path fixtures(Engine writer) {
    return folder().resolve("fixtures").resolve(writer.id());
  }

  Path result(Engine engine, Workload workload) {
    return folder().resolve("results").resolve(engine.id()).resolve(workload.name() + ".json");
  }

  /** Tables hold absolute paths, so every fixture is built here and comes back here. */
  Path warehouse() {
    return root.resolve("warehouse");
  }

  /** The one namespace, with a folder for each table. */
  Path tables() {
    return warehouse().resolve("db");
  }

  private Path folder() {
    return root.resolve("scale-" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString());
  }
}
