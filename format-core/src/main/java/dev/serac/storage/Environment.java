package dev.serac.storage;

import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * The time, chance and threads that work on a table depends on. A simulation runs in one of its
 * own, so that a seed replays it.
 *
 * @param sleep pauses for some milliseconds
 * @param parallel whether {@link Workers#LOCAL} and {@link Transfers} use other threads, which are
 *     always in the system's environment
 */
public record Environment(
    InstantSource clock, RandomGenerator random, LongConsumer sleep, boolean parallel) {
  private static final Environment SYSTEM =
      new Environment(
          InstantSource.system(),
          new SecureRandom(),
          millis -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis)),
          true);

  private static final ThreadLocal<Environment> CURRENT = ThreadLocal.withInitial(() -> SYSTEM);

  public static Environment current() {
    return CURRENT.get();
  }

  public static long nowMillis() {
    return current().clock.millis();
  }

  /** A version 4 UUID. */
  public static UUID newId() {
    RandomGenerator random = current().random;
    return new UUID((random.nextLong() & ~0xF000L) | 0x4000L, (random.nextLong() >>> 2) | 1L << 63);
  }

  /** Does some work on this thread, in this environment. */
  public <T> T call(Supplier<T> work) {
    Environment outer = current();
    CURRENT.set(this);
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }
}
