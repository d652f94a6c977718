package dev.serac.catalog;

import dev.serac.error.SeracException;
import dev.serac.storage.Environment;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Pauses that double, with jitter. */
public final class Backoff {
  private final long maxMillis;
  private long nextMillis;

  public Backoff(long minMillis, long maxMillis) {
    this.nextMillis = minMillis;
    this.maxMillis = maxMillis;
  }

  /**
   * Waits after a catalog has refused a commit because it is busy. The pauses between attempts
   * follow their length, so alone they would use up every attempt within moments. It never fails,
   * since the refusal stands.
   */
  public static void whenThrottled(Duration asked) {
    Environment.current().sleep().accept(Math.max(1000, Math.min(60_000, asked.toMillis())));
  }

  /** Waits for {@code what}, at least as long as a server asked but within the maximum. */
  public void pause(String what, Duration atLeast) {
    long jittered = nextMillis + ThreadLocalRandom.current().nextLong(nextMillis / 2 + 1);
    nextMillis = Math.min(maxMillis, nextMillis * 2);
    try {
      Thread.sleep(Math.min(maxMillis, Math.max(jittered, atLeast.toMillis())));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SeracException.io("wait for", what, e);
    }
  }
}
