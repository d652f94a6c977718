package dev.serac.storage;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Steps mostly wait for storage, so a small machine still gets several threads. */
final class LocalWorkers implements Workers {
  private static final int MIN_THREADS = 16;

  private final ForkJoinPool pool =
      new ForkJoinPool(Math.max(MIN_THREADS, Runtime.getRuntime().availableProcessors()));

  /** After a failure no step starts, and those under way end before the caller cleans up. */
  @Override
  public <T, R> List<R> map(List<T> items, Step<T, R> step) {
    if (items.size() <= 1 || !Environment.current().parallel()) {
      return items.stream().map(step).toList();
    }
    Caller caller = Caller.current();
    AtomicReference<RuntimeException> failure = new AtomicReference<>();
    Stream<R> steps =
        items.parallelStream()
            .mapMulti(
                (item, results) -> {
                  try {
                    if (failure.get() == null) {
                      results.accept(caller.run(() -> step.apply(item)));
                    }
                  } catch (RuntimeException e) {
                    failure.compareAndSet(null, e);
                  }
                });
    // A parallel stream uses the pool that it is run in.
    List<R> results = pool.submit(() -> steps.toList()).join();
    RuntimeException first = failure.get();
    if (first != null) {
      step.undoAfter(first, results);
      throw first;
    }
    return results;
  }

  /** All the pieces wait in memory. */
  @Override
  public <T, R> List<R> shuffle(
      List<T> items, Step<T, Iterator<Piece>> scatter, int tasks, Step<Iterator<Piece>, R> gather) {
    Map<Integer, List<Piece>> byTask =
        map(
                items,
                item -> {
                  List<Piece> pieces = new ArrayList<>();
                  scatter.apply(item).forEachRemaining(pieces::add);
                  return pieces;
                })
            .stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparingInt(Piece::rank))
            .collect(Collectors.groupingBy(Piece::task));
    return map(List.copyOf(byTask.values()), pieces -> gather.apply(pieces.iterator()));
  }
}
