package dev.serac.simulation;

import java.util.List;
import java.util.random.RandomGenerator;

/** The choices of one schedule. */
record Dice(RandomGenerator random) {
  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int odds) {
    return below(odds) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Mostly the time of a few calls, and sometimes that of many statements. */
  long delay() {
    return 1 + below(1 << below(10));
  }
}
