package dev.serac.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/**
 * Writers, readers and maintenance on one table, while calls to storage and the catalog go wrong.
 * {@link Model} has the rules that must hold, and {@link Action} what the actors do.
 */
class SimulationTest {
  private static final int DEFAULT_SCHEDULES = 300;
  private static final int SCHEDULES =
      Integer.getInteger("serac.simulation.schedules", DEFAULT_SCHEDULES);
  private static final long FIRST_SEED = Long.getLong("serac.simulation.seed", 0);

  @Test
  void noScheduleLosesOrDoublesACommit() {
    Tally tally = new Tally();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
      World world = new World(seed, tally);
      Optional<Throwable> violation = world.run();
      if (violation.isPresent()) {
        System.out.println(world.trace());
        throw new AssertionError("Replay with -Dserac.simulation.seed=" + seed, violation.get());
      }
    }
    System.out.println(SCHEDULES + " schedules:\n" + tally);
    if (FIRST_SEED == 0 && SCHEDULES >= DEFAULT_SCHEDULES) {
      checkReach(tally);
    }
  }

  /** Schedules that never get anywhere would break no rule either. */
  private static void checkReach(Tally tally) {
    for (Service.Kind catalog : Service.Kind.values()) {
      assertThat(tally.reached("commits " + catalog))
          .as("commits to %s", catalog)
          .contains(
              "ACKNOWLEDGED landed",
              "REJECTED absent",
              "FAILED absent",
              "UNKNOWN landed",
              "UNKNOWN absent",
              "CRASHED landed",
              "CRASHED absent");
    }
    for (Action action : Action.values()) {
      boolean commits = action != Action.READ && action != Action.REMOVE_ORPHANS;
      assertThat(tally.reached("statement " + action))
          .as("%s", action)
          .contains(commits ? "landed" : "ACKNOWLEDGED");
    }
    for (String verb : Client.SWAPS) {
      assertThat(tally.reached("call " + verb)).as(verb).hasSize(Fault.values().length);
    }
    for (String verb : List.of("read", "stat", "load", "write", "delete")) {
      assertThat(tally.reached("call " + verb)).as(verb).hasSize(Fault.values().length - 1);
    }
    assertThat(tally.reached("call list")).isNotEmpty();
    assertThat(tally.reached("call overwrite")).isNotEmpty();
  }

  @Test
  void aSeedGivesOneTrace() {
    List<String> traces = traces();
    assertThat(traces).doesNotHaveDuplicates().isEqualTo(traces());
  }

  private static List<String> traces() {
    List<String> traces = new ArrayList<>();
    for (int seed = 0; seed < 20; seed++) {
      World world = new World(seed, new Tally());
      world.run();
      traces.add(world.trace());
    }
    return traces;
  }
}
