package dev.serac.storage;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongFunction;
import org.apache.commons.lang3.SerializationUtils;

/** Runs steps as a cluster would: the step, its item and its result all travel as bytes. */
public final class CopyingWorkers implements Workers {
  public static final LongFunction<Workers> ALWAYS = bytes -> new CopyingWorkers();

  @Override
  public <T, R> List<R> map(List<T> items, Step<T, R> step) {
    Step<T, R> remote = copy(step);
    return items.stream().map(item -> copy(remote.apply(copy(item)))).toList();
  }

  @Override
  public <T, R> List<R> shuffle(
      List<T> items, Step<T, Iterator<Piece>> scatter, int tasks, Step<Iterator<Piece>, R> gather) {
    return LOCAL.shuffle(items, copy(scatter), tasks, copy(gather));
  }

  @SuppressWarnings("unchecked")
  private static <T> T copy(T value) {
    return (T) SerializationUtils.clone((Serializable) value);
  }
}
