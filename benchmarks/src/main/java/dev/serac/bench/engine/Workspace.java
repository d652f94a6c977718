package dev.serac.bench.engine;

import java.math.BigDecimal;
import java.nio.file.Path;

/** Where everything that is kept between runs lies, for one TPC-H scale factor. */
public record Workspace(Path root, double scale) {
  private static final double WARM_UP_SCALE = 0.05;

  /** The smaller copy on which slow workloads warm up, or this one if it is as small. */
  public Workspace small() {
    return new Workspace(root, Math.min(scale, WARM_UP_SCALE));
  }

  /** The scale as a user would type it. */
  public String label() {
    return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
  }

  public Path fixtures(Engine writer) {
    return folder().resolve("fixtures").resolve(writer.id());
  }

  public Path result(Engine engine, String workload) {
    return folder().resolve("results").resolve(engine.id()).resolve(workload + ".json");
  }

  Path source(String name) {
    return folder().resolve("source").resolve(name);
  }

  /** Tables hold absolute paths, so a fixture comes back to where its origin was built. */
  Path warehouse(Fixture fixture) {
    return folder().resolve("warehouses").resolve(fixture.origin().name());
  }

  private Path folder() {
    return root.resolve("scale-" + label());
  }
}
