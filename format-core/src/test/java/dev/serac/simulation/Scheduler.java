package dev.serac.simulation;

import dev.serac.storage.Environment;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;

/**
 * Runs actors one at a time on a simulated clock. Each has a thread, but only so that it can stop
 * in the middle of a call: who goes on is decided by the clock alone.
 */
final class Scheduler {
  private static final ExecutorService THREADS = Executors.newCachedThreadPool(Scheduler::daemon);

  /** {@code fire} returns whether it handed the turn to an actor. */
  private record Event(long millis, long order, BooleanSupplier fire) {}

  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::millis).thenComparingLong(Event::order));
  private final Semaphore finished = new Semaphore(0);
  private final Environment environment;
  private long now = 1_700_000_000_000L;
  private long order;

  Scheduler(RandomGenerator random) {
    environment = new Environment(() -> Instant.ofEpochMilli(now), random, this::sleep, false);
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "simulated-actor");
    thread.setDaemon(true);
    return thread;
  }

  /** Adds an actor, which starts when the running one next stops. */
  void spawn(Runnable actor) {
    schedule(
        0,
        () -> {
          THREADS.execute(() -> environment.call(() -> act(actor)));
          return true;
        });
  }

  private Runnable act(Runnable actor) {
    try {
      actor.run();
      return actor;
    } finally {
      handOver();
    }
  }

  /** Does something after a delay, between two actors' turns. It must not throw or sleep. */
  void later(long millis, Runnable action) {
    schedule(
        millis,
        () -> {
          action.run();
          return false;
        });
  }

  /** Lets a millisecond pass without anyone else running. */
  void tick() {
    now++;
  }

  /** Stops the calling actor, while others run. */
  void sleep(long millis) {
    Semaphore woken = new Semaphore(0);
    schedule(
        millis,
        () -> {
          woken.release();
          return true;
        });
    handOver();
    woken.acquireUninterruptibly();
  }

  /** Returns once every actor has ended and nothing is left to do later. */
  void run() {
    handOver();
    finished.acquireUninterruptibly();
  }

  private void schedule(long delay, BooleanSupplier fire) {
    events.add(new Event(now + delay, order++, fire));
  }

  private void handOver() {
    for (Event next = events.poll(); next != null; next = events.poll()) {
      now = Math.max(now, next.millis());
      if (next.fire().getAsBoolean()) {
        return;
      }
    }
    finished.release();
  }
}
