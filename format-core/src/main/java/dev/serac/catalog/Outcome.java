package dev.serac.catalog;

import dev.serac.error.SeracException;

/** How a swap ended. A catalog throws instead only if it certainly changed nothing. */
public sealed interface Outcome {
  /** The proposal is in force, as {@code table}. */
  record Committed(Table table) implements Outcome {}

  /** Another commit came first, and this one certainly never lands. */
  record Rejected() implements Outcome {}

  /** The reply was lost. The proposal may have landed, or may land later. */
  record Unknown(Throwable cause) implements Outcome {
    public SeracException toException(Table table) {
      return SeracException.of(
              SeracException.Kind.COMMIT_UNKNOWN,
              "The commit to %s may or may not have landed (%s). Its files were kept. Look at the table's history before you run it again.",
              table,
              cause)
          .causedBy(cause);
    }
  }
}
