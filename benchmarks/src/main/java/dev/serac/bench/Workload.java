package dev.serac.bench;

import java.util.Set;

/**
 * One row of the report.
 *
 * @param name what the command line selects it by
 * @param target how many times faster than the better peer Serac should be
 * @param action the part that is timed
 * @param check run once afterwards, untimed; its answer is added to the action's
 */
record Workload(
    String name,
    String title,
    double target,
    Pace pace,
    Set<Engine> engines,
    Fixture fixture,
    Step action,
    Step check) {

  /** How often an action runs. The counts are the same for every engine. */
  enum Pace {
    /** Tens of milliseconds, repeated on one table. */
    INSTANT(20, 21),
    /** Tenths of a second, repeated on one table. */
    BRIEF(15, 9),
    /** A second or two, repeated on one table. */
    STEADY(2, 3),
    /** A short change, on a table that is restored before each run. */
    CHANGE(2, 3),
    /** A long change, on a table that is restored before each run. It warms up on less data. */
    REWRITE(1, 1);

    final int warmUps;
    final int runs;

    Pace(int warmUps, int runs) {
      this.warmUps = warmUps;
      this.runs = runs;
    }

    boolean restores() {
      return this == CHANGE || this == REWRITE;
    }
  }

  Workload(
      String name,
      String title,
      double target,
      Pace pace,
      Set<Engine> engines,
      Fixture fixture,
      Step action) {
    this(name, title, target, pace, engines, fixture, action, Step.NOTHING);
  }

  Workload checkedBy(Step newCheck) {
    return new Workload(name, title, target, pace, engines, fixture, action, newCheck);
  }
}
