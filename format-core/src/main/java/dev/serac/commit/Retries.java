package dev.serac.commit;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata;
import dev.serac.settings.Settings;
import dev.serac.storage.Environment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When one commit tries, and for how long. Pauses first grow, so that losers leave the catalog to
 * the writer whose {@link Turn} it is. Then they shrink, so that the one that has waited longest is
 * the most likely to come next.
 */
final class Retries {
  /** The longest pause after each rejection, in attempts. The last stands for all later ones. */
  private static final int[] PAUSES = {2, 8, 32, 32, 24, 24, 16, 16, 12, 12, 8, 8, 8, 8, 4};

  /** A catalog that refuses this often though nobody else commits will not change its mind. */
  private static final int MAX_UNEXPLAINED = 10;

  private final Environment environment = Environment.current();
  private final Table table;
  private final Settings settings;
  private final long startMillis;
  private long attemptStartMillis;
  private long quickestMillis = Long.MAX_VALUE;
  private int rejections;
  private int unexplained;
  private @Nullable String lastSeen;

  Retries(Table table) {

    this.table = table;
    this.settings = table.metadata().settings();
    this.startMillis = environment.clock().millis();
    this.attemptStartMillis = startMillis;
  }

  /** Waits before the first attempt, if this thread has had the table to itself for long. */
  void awaitTurn() {
    sleep(Turn.millisToStandBack(table.metadata()));
  }

  /** Notes the attempt that landed. */
  void won(TableMetadata base, TableMetadata next) {
    Turn.count(base, next, attemptMillis(), rejections > 0);
  }

  /** Waits after a rejection. */
  void pause() {
    int attempts = PAUSES[Math.min(rejections++, PAUSES.length - 1)];
    // A cold start or a stall says little about how long the next attempt will take.
    quickestMillis = Math.min(quickestMillis, Math.max(1, attemptMillis()));
    long jitter = environment.random().nextLong(quickestMillis * attempts + 1);
    sleep(settings.longAtLeast(0, "commit.retry.min-wait-ms", 0) + jitter);
  }

  private long attemptMillis() {
    return environment.clock().millis() - attemptStartMillis;
  }

  private void sleep(long millis) {
    if (millis > 0) {
      environment
          .sleep()
          .accept(Math.min(millis, settings.longAtLeast(0, "commit.retry.max-wait-ms", 60_000)));
    }
    attemptStartMillis = environment.clock().millis();
  }

  /** Gives up if another attempt, on {@code latest}, is not allowed. */
  void checkBudget(TableMetadata latest) {
    unexplained = Objects.equals(latest.metadataFile(), lastSeen) ? unexplained + 1 : 0;
    lastSeen = latest.metadataFile();
    long elapsed = environment.clock().millis() - startMillis;
    if (Thread.currentThread().isInterrupted()) {
      throw SeracException.io("commit to", table.toString(), new InterruptedException());
    }
    if (unexplained >= MAX_UNEXPLAINED) {
      throw SeracException.conflict(
          "Cannot commit to %s: its catalog refused %d times though the table did not change. Nothing was changed; see the catalog's log.",
          table, unexplained);
    }
    if (rejections > settings.longAtLeast(0, "commit.retry.num-retries", Long.MAX_VALUE)
        || elapsed > settings.longAtLeast(0, "commit.retry.total-timeout-ms", 1_800_000)) {
      throw SeracException.conflict(
          "Cannot commit to %s: other writers came first %d times in %d ms. Nothing was changed; run it again, or raise commit.retry.num-retries or commit.retry.total-timeout-ms.",
          table, rejections, elapsed);
    }
  }

  /** Waits before looking again for a commit whose reply was lost, unless it is time to give up. */
  boolean pauseBeforeLook(int looks) {
    long min = settings.longAtLeast(0, "commit.status-check.min-wait-ms", 1000);
    long max = settings.longAtLeast(0, "commit.status-check.max-wait-ms", 60_000);
    if (looks > settings.longAtLeast(0, "commit.status-check.num-retries", 3)
        || Thread.currentThread().isInterrupted()) {
      return false;
    }
    environment.sleep().accept((long) Math.min((double) max, Math.scalb((double) min, looks - 1)));
    return true;
  }
}
