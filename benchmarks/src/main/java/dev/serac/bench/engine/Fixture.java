package dev.serac.bench.engine;

import org.jspecify.annotations.Nullable;

/**
 * The state of a whole warehouse, which each engine builds once and the work folder keeps.
 *
 * @param base the state that {@code build} starts from, or null for an empty warehouse
 */
public record Fixture(String name, @Nullable Fixture base, Step build) {
  public static Fixture of(String name, Step build) {
    return new Fixture(name, null, build);
  }

  public Fixture derive(String derivedName, Step change) {
    return new Fixture(derivedName, this, change);
  }

  /** The fixture that this one derives from through any number of steps, or itself. */
  Fixture origin() {
    return base == null ? this : base.origin();
  }
}
