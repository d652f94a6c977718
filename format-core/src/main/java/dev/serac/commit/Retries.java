package dev.serac.commit;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata;
import dev.serac.settings.Settings;
import dev.serac.storage.Environment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When one commit tries again, and for how long. Pauses stay within a few attempts' time: if they
 * kept doubling, the writer that had lost most often would be the least likely to win.
 */
final class Retries {
  private static final int MAX_ATTEMPTS_PER_PAUSE = 8;

  /** A catalog that refuses this often though nobody else commits will not change its mind. */
  private static final int MAX_UNEXPLAINED = 10;

  private final Environment environment = Environment.current();
  private final Table table;
  private final Settings settings;
  private final long startMillis;
  private long attemptStartMillis;
  private int rejections;
  private int unexplained;
  private @Nullable String lastSeen;

  Retries(Table table) {

    this.table = table;
    this.settings = table.metadata().settings();
    this.startMillis = environment.clock().millis();
    this.attemptStartMillis = startMillis;
  }

  /** Waits after a rejection. */
  void pause() {
    long attemptMillis = Math.max(1, environment.clock().millis() - attemptStartMillis);
    long jitter =
        environment
            .random()
            .nextLong(attemptMillis * Math.min(++rejections, MAX_ATTEMPTS_PER_PAUSE) + 1);
    long max = settings.longAtLeast(0, "commit.retry.max-wait-ms", 60_000);
    long min = Math.min(max, settings.longAtLeast(0, "commit.retry.min-wait-ms", 0));
    environment.sleep().accept(min + Math.min(max - min, jitter));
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
