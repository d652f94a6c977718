package dev.serac.commit;

import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Environment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thread's unbroken run of commits to a table. Such a thread has everything cached, so its
 * attempts are shorter than any rival's and it would win for ever. At the end of its turn it
 * therefore stands back, which costs nothing if a rival steps in. If none does, the next turn is
 * longer.
 *
 * @param file the version that its last commit made
 * @param busyMillis how long the winning attempts took in all
 * @param length after how many commits it ends
 */
record Turn(
    String tableUuid,
    @Nullable String file,
    long endMillis,
    long busyMillis,
    int commits,
    int length) {
  static final int SHORTEST = 16;
  static final int LONGEST = 256;

  /** How long to stand back, in attempts. Time that the thread spends on other work counts. */
  private static final int GAP = 16;

  private static final ThreadLocal<@Nullable Turn> LAST = new ThreadLocal<>();

  /** How long this thread should wait before it commits to a table. */
  static long millisToStandBack(TableMetadata table) {
    Turn turn = LAST.get();
    if (turn == null || turn.commits < turn.length || !turn.tableUuid.equals(table.uuid())) {
      return 0;
    }
    return Math.max(
        0, turn.endMillis + GAP * turn.busyMillis / turn.commits - Environment.nowMillis());
  }

  /** Counts a commit of this thread's, which led from {@code base} to {@code next}. */
  static void count(TableMetadata base, TableMetadata next, long attemptMillis, boolean hadRivals) {
    Turn turn = LAST.get();
    long busyMillis = attemptMillis;
    int commits = 1;
    int length;
    if (turn == null || !turn.tableUuid.equals(next.uuid())) {
      length = hadRivals ? SHORTEST : LONGEST;
    } else if (!Objects.equals(turn.file, base.metadataFile())) {
      length = SHORTEST;
    } else if (turn.commits == turn.length) {
      length = Math.min(LONGEST, 2 * turn.length);
    } else {
      busyMillis += turn.busyMillis;
      commits += turn.commits;
      length = turn.length;
    }
    LAST.set(
        new Turn(
            next.uuid(),
            next.metadataFile(),
            Environment.nowMillis(),
            busyMillis,
            commits,
            length));
  }
}
