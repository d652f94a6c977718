package dev.serac.format;

import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.Rows;
import dev.serac.vector.StructColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gathers a file's manifest statistics from its batches. Lists and maps have none. */
public final class MetricsCollector {
  private final StructType type;
  private final MetricsModes modes;
  private final Map<Integer, ValueStats> stats = new HashMap<>();

  public MetricsCollector(StructType type, MetricsModes modes) {
    this.type = type;
    this.modes = modes;
  }

  public void add(Batch batch) {
    add(type.fields(), batch.columns(), Rows.range(0, batch.size()));
  }

  private void add(List<Field> fields, List<Column> columns, int[] rows) {
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      Column column = columns.get(i);
      MetricsMode mode = modes.forField(field.id());
      if (field.type() instanceof StructType struct) {
        add(struct.fields(), ((StructColumn) column).children(), rows);
      } else if (mode.counts() && !field.type().isNested() && field.type() != Primitive.UNKNOWN) {
        int[] present = Rows.withoutNulls(column, rows);
        ValueStats values = stats.computeIfAbsent(field.id(), id -> new ValueStats(field.type()));
        values.count(rows.length, rows.length - present.length);
        values.cover(column, present, 0, present.length);
      }
    }
  }

  /** The statistics by field id, given the size in the file of each field whose size is known. */
  public Map<Integer, ColumnMetrics> finish(Map<Integer, Long> sizes) {
    Map<Integer, ColumnMetrics> metrics = new TreeMap<>();
    stats.forEach(
        (id, values) -> metrics.put(id, values.toMetrics(modes.forField(id), sizes.get(id))));
    return metrics;
  }
}
