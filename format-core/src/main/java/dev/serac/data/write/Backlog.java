package dev.serac.data.write;

import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import dev.serac.vector.StructColumn;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;

/**
 * The rows of partitions that have no open file. They wait in memory, and beyond the budget on the
 * local disk, so that each partition can later be written in one go.
 */
final class Backlog implements AutoCloseable {
  private static final int BATCH_ROWS = 4096;

  private final StructType type;
  private final WriteBudget budget;
  private final SpillFile spill;
  private final StructColumn slice;

  /** Where each partition's spilled slices start. */
  private final Map<Integer, LongColumn> spilled = new TreeMap<>();

  private StructColumn rows;
  private IntColumn numbers = new IntColumn();

  Backlog(StructType type, WriteBudget budget) {
    this.type = type;
    this.budget = budget;
    this.spill = new SpillFile(budget.spillFolder());
    this.slice = (StructColumn) Column.empty(type);
    this.rows = (StructColumn) Column.empty(type);
  }

  /** Adds the rows {@code selected[0..count)}, given the partition number of each source row. */
  void add(StructColumn source, int[] selected, int count, int[] sourceNumbers) {
    rows.append(source, selected, 0, count);
    for (int i = 0; i < count; i++) {
      numbers.append(sourceNumbers[selected[i]]);
    }
    if (retainedBytes() > budget.backlogBytes()) {
      spillAll();
    }
  }

  long retainedBytes() {
    return rows.retainedBytes() + numbers.retainedBytes();
  }

  /** Hands over all of one partition's rows, in their order, then all of the next one's. */
  void drain(ObjIntConsumer<Batch> consumer) {
    if (spilled.isEmpty()) {
      forEachSlice(number -> consumer.accept(new Batch(slice.size(), slice.children()), number));
      return;
    }
    spillAll();
    spilled.forEach(
        (number, offsets) -> {
          for (int i = 0; i < offsets.size(); i++) {
            spill.read(offsets.values()[i], slice);
            consumer.accept(new Batch(slice.size(), slice.children()), number);
          }
        });
  }

  @Override
  public void close() {
    spill.close();
  }

  private void spillAll() {
    forEachSlice(
        number ->
            spilled.computeIfAbsent(number, key -> new LongColumn()).append(spill.append(slice)));
  }

  /** Empties the memory, putting each run of one partition's rows into {@link #slice} in turn. */
  private void forEachSlice(IntConsumer action) {
    if (numbers.size() == 0) {
      return;
    }
    Grouping grouping = Grouping.of(numbers.values(), numbers.size());
    grouping.forEach(
        (number, from, to) -> {
          for (int start = from; start < to; start += BATCH_ROWS) {
            slice.clear();
            slice.append(rows, grouping.rows(), start, Math.min(to, start + BATCH_ROWS));
            action.accept(number);
          }
        });
    rows = (StructColumn) Column.empty(type);
    numbers = new IntColumn();
  }
}
