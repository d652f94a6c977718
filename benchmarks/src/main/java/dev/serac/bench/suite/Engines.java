package dev.serac.bench.suite;

import static dev.serac.bench.engine.Engine.DELTA;
import static dev.serac.bench.engine.Engine.ICEBERG;
import static dev.serac.bench.engine.Engine.PARQUET;
import static dev.serac.bench.engine.Engine.SERAC;
import static dev.serac.bench.engine.Engine.SERAC_FOREIGN;

import dev.serac.bench.engine.Engine;
import java.util.Set;

/** Who takes part in a workload. Readers include Serac on Apache Iceberg's files. */
final class Engines {
  static final Set<Engine> READERS = Set.of(Engine.values());
  static final Set<Engine> WRITERS = Set.of(ICEBERG, DELTA, PARQUET, SERAC);
  static final Set<Engine> TABLE_READERS = Set.of(ICEBERG, DELTA, SERAC, SERAC_FOREIGN);
  static final Set<Engine> TABLE_WRITERS = Set.of(ICEBERG, DELTA, SERAC);
  static final Set<Engine> ICEBERG_READERS = Set.of(ICEBERG, SERAC, SERAC_FOREIGN);
  static final Set<Engine> ICEBERG_WRITERS = Set.of(ICEBERG, SERAC);
  static final Set<Engine> ON_ICEBERG_FILES = Set.of(ICEBERG, SERAC_FOREIGN);

  private Engines() {}
}
