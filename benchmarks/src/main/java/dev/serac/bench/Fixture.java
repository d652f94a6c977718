package dev.serac.bench;

import org.jspecify.annotations.Nullable;

/**
 * The state of a whole warehouse, which each engine builds once and the work folder keeps.
 *
 * @param base the state that {@code build} starts from, or null for an empty warehouse
 */
record Fixture(String name, @Nullable Fixture base, Step build) {
  static Fixture of(String name, Step build) {
    return new Fixture(name, null, build);
  }

  Fixture derive(String derivedName, Step change) {
    return new Fixture(derivedName, this, change);
  }
}
