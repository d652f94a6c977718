package dev.serac.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Cuts a list of work into runs of about equal weight. */
public final class Shares {
  private Shares() {}

  /** Lays the items end to end, and gives each to the share that holds its middle. */
  public static <T> List<List<T>> deal(List<T> items, ToDoubleFunction<T> weigher, double share) {
    List<List<T>> runs = new ArrayList<>();
    double dealt = 0;
    long current = -1;
    for (T item : items) {
      double weight = weigher.applyAsDouble(item);
      long index = (long) ((dealt + weight / 2) / share);
      if (index != current) {
        runs.add(new ArrayList<>());
        current = index;
      }
      runs.get(runs.size() - 1).add(item);
      dealt += weight;
    }
    return runs;
  }
}
