package dev.serac.simulation;

import dev.serac.storage.Environment;
import org.jspecify.annotations.Nullable;

/** One thing that an actor does, and what became of it. */
final class Statement {
  /** What its caller was told. */
  enum Ending {
    ACKNOWLEDGED,
    /** For a conflict, or since what it asked for made no sense by then. */
    REJECTED,
    /** For an error of storage or of the catalog, before the commit. */
    FAILED,
    UNKNOWN,
    CRASHED
  }

  final Action action;
  final long startMillis = Environment.nowMillis();

  /** The number of the version that was current when it began. */
  final int firstVersion;

  Intent intent = new Intent.Look();
  @Nullable Ending ending;
  boolean metFault;
  int callsInFlight;

  /** How many versions of the table it made. */
  int landings;

  private final int number;

  Statement(int number, Action action, int firstVersion) {
    this.number = number;
    this.action = action;
    this.firstVersion = firstVersion;
  }

  boolean mayStillAct() {
    return ending == null || callsInFlight > 0;
  }

  @Override
  public String toString() {
    return action + "#" + number;
  }
}
