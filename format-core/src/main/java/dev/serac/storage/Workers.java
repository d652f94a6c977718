package dev.serac.storage;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/** Where independent steps run: on this machine's threads, or on a cluster. */
public interface Workers {
  /** Threads shared by the whole JVM. Steps may themselves use them. */
  Workers LOCAL = new LocalWorkers();

  /** A function that can travel to another machine. */
  interface Step<T, R> extends Function<T, R>, Serializable {}

  /** The result for each item, in order. A step's failure is thrown from here. */
  <T, R> List<R> map(List<T> items, Step<T, R> step);
}
