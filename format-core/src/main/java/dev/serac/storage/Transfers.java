package dev.serac.storage;

import dev.serac.error.SeracException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Threads that wait for remote stores, so that requests overlap. A transfer never starts another.
 */
public final class Transfers {
  /** Fewer than the 50 connections that an AWS client keeps, which leaves some for the callers. */
  private static final int THREADS = 32;

  private static final ThreadPoolExecutor POOL =
      new ThreadPoolExecutor(
          THREADS, THREADS, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), Transfers::daemon);

  static {
    POOL.allowCoreThreadTimeOut(true);
  }

  private Transfers() {}

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "serac-transfer");
    thread.setDaemon(true);
    return thread;
  }

  public static <T> Future<T> start(Supplier<T> transfer) {
    Caller caller = Caller.current();
    FutureTask<T> task = new FutureTask<>(() -> caller.run(transfer));
    Executor where = Environment.current().parallel() ? POOL : Runnable::run;
    where.execute(task);
    return task;
  }

  /** The result of a transfer of {@code path}, or the failure that it threw. */
  public static <T> T await(String path, Future<T> transfer) {
    try {
      return transfer.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SeracException.io("transfer", path, e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SeracException own
          ? own
          : SeracException.io("transfer", path, e);
    }
  }

  /** Acts on every item concurrently, and gives up the rest at the first failure. */
  public static <T> void forEach(String what, List<T> items, Consumer<T> action) {
    List<Future<T>> started =
        items.stream()
            .map(
                item ->
                    start(
                        () -> {
                          action.accept(item);
                          return item;
                        }))
            .toList();
    try {
      started.forEach(transfer -> await(what, transfer));
    } finally {
      started.forEach(transfer -> transfer.cancel(false));
    }
  }
}
