package dev.serac.storage;

import java.util.List;
import java.util.concurrent.ForkJoinPool;

/** Steps mostly wait for storage, so a small machine still gets several threads. */
final class LocalWorkers implements Workers {
  private static final int MIN_THREADS = 16;

  private final ForkJoinPool pool =
      new ForkJoinPool(Math.max(MIN_THREADS, Runtime.getRuntime().availableProcessors()));

  @Override
  public <T, R> List<R> map(List<T> items, Step<T, R> step) {
    if (items.size() <= 1) {
      return items.stream().map(step).toList();
    }
    // A parallel stream uses the pool that it is started in.
    return pool.submit(() -> items.parallelStream().map(step).toList()).join();
  }
}
