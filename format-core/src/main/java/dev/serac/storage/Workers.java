package dev.serac.storage;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** Where independent steps run: on this machine's threads, or on a cluster. */
public interface Workers {
  /** Threads shared by the whole JVM. Steps may themselves use them. */
  Workers LOCAL = new LocalWorkers();

  /** A function that can travel to another machine. */
  interface Step<T, R> extends Function<T, R>, Serializable {
    /** A step that makes files, which are deleted again if its job fails. */
    static <T, R> Step<T, R> writing(
        Storage storage, Step<T, R> step, Step<R, List<String>> paths) {
      return new Step<>() {
        @Override
        public R apply(T item) {
          return step.apply(item);
        }

        @Override
        public void undoAfter(Throwable failure, List<R> results) {
          storage.deleteAfter(failure, results.stream().map(paths).flatMap(List::stream).toList());
        }
      };
    }

    /** Takes back results that a failure keeps from their caller. */
    default void undoAfter(Throwable failure, List<R> results) {}
  }

  /** The result for each item, in order. A step's failure is thrown from here. */
  <T, R> List<R> map(List<T> items, Step<T, R> step);

  /** Bytes on their way to a task, which gets its pieces in the order of their ranks. */
  record Piece(int task, int rank, byte[] content) {}

  /** Turns each item into pieces, and then the pieces of each task that has any into a result. */
  <T, R> List<R> shuffle(
      List<T> items, Step<T, Iterator<Piece>> scatter, int tasks, Step<Iterator<Piece>, R> gather);
}
