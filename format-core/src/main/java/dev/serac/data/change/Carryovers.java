package dev.serac.data.change;

import dev.serac.data.change.Fingerprinter.Source;
import dev.serac.data.read.TableRead;
import dev.serac.deletes.Positions;
import dev.serac.scan.change.FileChange;
import dev.serac.schema.Field;
import dev.serac.schema.ReservedFields;
import dev.serac.storage.Workers;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Leaves out the rows that a commit both deleted and inserted, as copy-on-write does with every row
 * that it keeps. Only a fingerprint of each row is shuffled, and nothing is sorted.
 *
 * @param read of all the table's columns
 * @param net whether changes cancel across commits too
 */
public record Carryovers(TableRead read, boolean net, int parallelism) {
  /** Matching takes about 50 bytes of heap for a row. */
  private static final long ROWS_PER_BUCKET = 1 << 19;

  /** The same tasks, with only the rows that really changed. */
  public List<List<ChangeSplit>> remove(
      List<List<ChangeSplit>> tasks, LongFunction<Workers> workers) {
    Map<Integer, List<Field>> compared = comparedColumns(tasks);
    List<List<Source>> suspects = new ArrayList<>();
    int index = 0;
    for (List<ChangeSplit> task : tasks) {
      List<Source> sources = new ArrayList<>();
      for (ChangeSplit part : task) {
        List<Field> columns = compared.get(scope(part.change()));
        if (columns != null) {
          sources.add(new Source(index, part, columns));
        }
        index++;
      }
      if (!sources.isEmpty()) {
        suspects.add(sources);
      }
    }
    return suspects.isEmpty() ? tasks : narrow(tasks, compared, survivors(suspects, workers));
  }

  private int scope(FileChange change) {
    return net ? 0 : change.ordinal();
  }

  /** For each scope that has both deletes and inserts, what makes two of its rows the same. */
  private Map<Integer, List<Field>> comparedColumns(List<List<ChangeSplit>> tasks) {
    List<Field> values = read.projection().fields();
    List<Field> withId = Stream.concat(values.stream(), Stream.of(ReservedFields.ROW_ID)).toList();
    Map<Integer, List<Field>> compared = new HashMap<>();
    tasks.stream()
        .flatMap(List::stream)
        .map(ChangeSplit::change)
        .collect(Collectors.groupingBy(this::scope))
        .forEach(
            (scope, changes) -> {
              if (changes.stream().map(FileChange::kind).distinct().count() > 1) {
                boolean haveIds =
                    changes.stream().allMatch(one -> one.source().file().firstRowId() != null);
                compared.put(scope, haveIds && !net ? withId : values);
              }
            });
    return compared;
  }

  private Map<Integer, Positions> survivors(
      List<List<Source>> suspects, LongFunction<Workers> workers) {
    List<ChangeSplit> parts = suspects.stream().flatMap(List::stream).map(Source::part).toList();
    double rows = parts.stream().mapToDouble(Carryovers::estimateRows).sum();
    int buckets = (int) Math.max(parallelism, Math.ceil(rows / ROWS_PER_BUCKET));
    // No data can be made to collide under a seed that it cannot know.
    long seed = new SecureRandom().nextLong();
    TableRead columns = read;
    boolean acrossCommits = net;
    Map<Integer, Positions> survivors = new HashMap<>();
    for (Map<Integer, Positions> found :
        workers
            .apply(parts.stream().mapToLong(part -> part.split().length()).sum())
            .shuffle(
                suspects,
                sources -> new Fingerprinter(columns, sources, buckets, seed),
                buckets,
                pieces -> new Ledger(pieces).survivors(acrossCommits))) {
      found.forEach(
          (split, some) -> survivors.computeIfAbsent(split, key -> Positions.of()).addAll(some));
    }
    return survivors;
  }

  /** A file whose rows were never counted is taken to have one for each 16 bytes. */
  private static double estimateRows(ChangeSplit part) {
    long rows = part.split().file().recordCount();
    double length = (double) part.split().length();
    return rows < 0 ? length / 16 : rows * length / Math.max(1, part.split().file().sizeInBytes());
  }

  private List<List<ChangeSplit>> narrow(
      List<List<ChangeSplit>> tasks,
      Map<Integer, List<Field>> compared,
      Map<Integer, Positions> survivors) {
    List<List<ChangeSplit>> narrowed = new ArrayList<>();
    int index = 0;
    for (List<ChangeSplit> task : tasks) {
      List<ChangeSplit> kept = new ArrayList<>();
      for (ChangeSplit part : task) {
        Positions changed = survivors.get(index++);
        if (changed != null || !compared.containsKey(scope(part.change()))) {
          kept.add(new ChangeSplit(part.change(), part.split(), changed));
        }
      }
      if (!kept.isEmpty()) {
        narrowed.add(kept);
      }
    }
    return narrowed;
  }
}
