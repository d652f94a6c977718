package dev.serac.catalog;

import dev.serac.error.SeracException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/** A bounded set of connections to a catalog's server. It never replays a commit. */
public final class ClientPool<C> implements AutoCloseable {
  /** After this long unused, a connection may have been dropped, so it is tested first. */
  private static final long TRUSTED_NANOS = Duration.ofSeconds(5).toNanos();

  /** How to manage one kind of connection. */
  public interface Connector<C> {
    /** Fails with a {@link SeracException}. */
    C connect();

    boolean works(C client);

    /** Closes a connection, which may be broken, without failing. */
    void disconnect(C client);
  }

  /** A use of a connection. */
  public interface Call<C, T, E extends Exception> {
    T on(C client) throws E;
  }

  private record Idle<C>(C client, long trustedUntil) {}

  private final Connector<C> connector;
  private final Semaphore permits;
  private final Deque<Idle<C>> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  public ClientPool(int size, Connector<C> connector) {
    this.connector = connector;
    this.permits = new Semaphore(size, true);
  }

  public <T, E extends Exception> T run(Call<C, T, E> call) throws E {
    permits.acquireUninterruptibly();
    try {
      C client = take();
      long trustNanos = 0;
      try {
        T result = call.on(client);
        trustNanos = TRUSTED_NANOS;
        return result;
      } finally {
        idle.push(new Idle<>(client, System.nanoTime() + trustNanos));
        if (closed) {
          close();
        }
      }
    } finally {
      permits.release();
    }
  }

  /**
   * Makes a call that is safe to repeat. If it fails, it goes once more, on a tested connection.
   */
  public <T, E extends Exception> T read(Call<C, T, E> call) throws E {
    try {
      return run(call);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception first) {
      return run(call);
    }
  }

  private C take() {
    boolean doubtAll = false;
    for (Idle<C> next = idle.poll(); next != null; next = idle.poll()) {
      boolean trusted = !doubtAll && next.trustedUntil - System.nanoTime() > 0;
      if (trusted || connector.works(next.client)) {
        return next.client;
      }
      connector.disconnect(next.client);
      doubtAll = true;
    }
    return connector.connect();
  }

  /** A connection that is in use is closed when its call ends. */
  @Override
  public void close() {
    closed = true;
    for (Idle<C> next = idle.poll(); next != null; next = idle.poll()) {
      connector.disconnect(next.client);
    }
  }
}
