package dev.serac.commit;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.data;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Table;
import dev.serac.storage.Environment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Time passes only in pauses, and while a version is published. */
class TurnTest extends InMemory {
  private static final long ATTEMPT_MILLIS = 10;

  private final List<Integer> pausedAfter = new ArrayList<>();
  private long now = System.currentTimeMillis();
  private int commits;

  private void commit(Table table, int times, long idleMillis) {
    storage.hook(
        (verb, path, call) -> {
          if (verb.equals("publish")) {
            now += ATTEMPT_MILLIS;
          }
          return call.get();
        });
    Environment watched =
        new Environment(
            () -> Instant.ofEpochMilli(now),
            new Random(),
            millis -> {
              pausedAfter.add(commits);
              now += millis;
            },
            false);
    for (int i = 0; i < times; i++, commits++) {
      watched.call(() -> append(table, data("own" + commits, 1)));
      now += idleMillis;
    }
  }

  private static void rivalCommits(Table table) {
    CompletableFuture.runAsync(() -> append(table, data("rival", 1))).join();
  }

  @Test
  void aWriterThatKnowsOfNoRivalStillLeavesAGapNowAndThen() {
    commit(create(2), Turn.LONGEST + 2, 0);

    assertThat(pausedAfter).containsExactly(Turn.LONGEST);
  }

  @Test
  void turnsAreShortAfterARivalAndGrowWhileNobodyTakesTheGap() {
    Table table = create(2);
    commit(table, 1, 0);
    rivalCommits(table);
    commit(table, 3 * Turn.SHORTEST + 1, 0);

    assertThat(pausedAfter).containsExactly(1 + Turn.SHORTEST, 1 + 3 * Turn.SHORTEST);
  }

  @Test
  void aWriterThatLeavesGapsAnywayNeverWaits() {
    Table table = create(2);
    commit(table, 1, 0);
    rivalCommits(table);
    commit(table, 2 * Turn.SHORTEST, 20 * ATTEMPT_MILLIS);

    assertThat(pausedAfter).isEmpty();
  }
}
