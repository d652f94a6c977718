package dev.serac.manifest;

import dev.serac.format.ColumnMetrics;
import dev.serac.schema.Bytes;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.ListColumn;
import dev.serac.vector.LongColumn;
import dev.serac.vector.StructColumn;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** One statistic of many files: for each, a map from field id to a count or a bound. */
final class StatisticMaps {
  /** In the order of {@link ColumnMetrics}' components. */
  static final List<EntryField> FIELDS =
      Arrays.stream(EntryField.values()).filter(EntryField::isStatistic).toList();

  static final long UNKNOWN = -1;

  private final ListColumn maps;
  private final int[] keys;
  private final Column values;

  StatisticMaps(ListColumn maps) {
    StructColumn entries = (StructColumn) maps.elements();
    this.maps = maps;
    this.keys = ((IntColumn) entries.child(0)).values();
    this.values = entries.child(1);
  }

  /** Gathers one file's statistics for the chosen field ids. */
  static Map<Integer, ColumnMetrics> metrics(
      Function<EntryField, @Nullable Column> columns, int row, IntPredicate chosen) {
    Map<Integer, @Nullable Object[]> parts = new HashMap<>();
    for (int part = 0; part < FIELDS.size(); part++) {
      if (columns.apply(FIELDS.get(part)) instanceof ListColumn maps && !maps.isNull(row)) {
        StatisticMaps statistic = new StatisticMaps(maps);
        for (int i = maps.starts()[row], end = i + maps.lengths()[row]; i < end; i++) {
          if (chosen.test(statistic.keys[i]) && !statistic.values.isNull(i)) {
            parts.computeIfAbsent(statistic.keys[i], id -> new Object[FIELDS.size()])[part] =
                statistic.boxed(i);
          }
        }
      }
    }
    Map<Integer, ColumnMetrics> metrics = new HashMap<>();
    parts.forEach(
        (id, of) ->
            metrics.put(
                id,
                new ColumnMetrics(
                    (Long) of[0],
                    (Long) of[1],
                    (Long) of[2],
                    (Long) of[3],
                    (Bytes) of[4],
                    (Bytes) of[5])));
    return metrics;
  }

  private Object boxed(int index) {
    return values instanceof BytesColumn bytes
        ? Bytes.copyOf(bytes.data(), bytes.start(index), bytes.length(index))
        : (Object) ((LongColumn) values).values()[index];
  }

  /** A file's count for a field, or {@link #UNKNOWN}. */
  long count(int row, int fieldId) {
    int index = find(row, fieldId);
    return index < 0 ? UNKNOWN : ((LongColumn) values).values()[index];
  }

  void appendBound(int row, int fieldId, BoundColumn target) {
    int index = find(row, fieldId);
    if (index < 0) {
      target.appendUnknown();
    } else {
      BytesColumn bounds = (BytesColumn) values;
      target.append(bounds.data(), bounds.start(index), bounds.length(index));
    }
  }

  private int find(int row, int fieldId) {
    if (!maps.isNull(row)) {
      for (int i = maps.starts()[row], end = i + maps.lengths()[row]; i < end; i++) {
        if (keys[i] == fieldId && !values.isNull(i)) {
          return i;
        }
      }
    }
    return -1;
  }
}
