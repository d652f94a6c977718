package dev.serac.bench.suite;

import dev.serac.bench.engine.Engine;
import dev.serac.bench.engine.Fixture;
import dev.serac.bench.engine.Step;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One row of the report.
 *
 * @param name what the command line selects it by
 * @param title gives sizes as they are at scale 1
 * @param target how many times faster than the better peer Serac should be
 * @param setUp run untimed on each session before the action
 * @param action the part that is timed
 * @param check run once afterwards, untimed; its answer is added to the action's
 * @param floorOf the workload of which this is only Spark's own part, or null
 */
public record Workload(
    String name,
    String title,
    double target,
    Pace pace,
    Set<Engine> engines,
    Fixture fixture,
    Step setUp,
    Step action,
    Step check,
    @Nullable Workload floorOf) {

  Workload(
      String name,
      String title,
      double target,
      Pace pace,
      Set<Engine> engines,
      Fixture fixture,
      Step action) {
    this(name, title, target, pace, engines, fixture, Step.NOTHING, action, Step.NOTHING, null);
  }

  Workload setUpBy(Step step) {
    return new Workload(name, title, target, pace, engines, fixture, step, action, check, floorOf);
  }

  Workload checkedBy(Step step) {
    return new Workload(name, title, target, pace, engines, fixture, setUp, action, step, floorOf);
  }

  /** A step that no table format could make this workload beat. It runs in Serac's JVM. */
  Workload floor(String description, Step before, Step step) {
    return new Workload(
        name + ".floor",
        "Floor: " + description,
        target,
        pace,
        Set.of(Engine.SERAC),
        fixture,
        before,
        step,
        Step.NOTHING,
        this);
  }
}
