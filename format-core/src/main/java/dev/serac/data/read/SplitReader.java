package dev.serac.data.read;

import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ManifestEntry;
import dev.serac.schema.Field;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Turns the batches of a data file into those of its table. */
final class SplitReader implements BatchReader {
  private final BatchReader file;
  private final ReadRequest request;
  private final List<Field> fields;
  private final ManifestEntry entry;
  private final @Nullable DeadRows dropped;
  private final @Nullable DeadRows wanted;
  private final int deletedIndex;

  /** For each field its index in the file's batches, or -1 for a constant. */
  private final int[] sources;

  private final List<Column> columns = new ArrayList<>();
  private int[] rows = new int[0];

  /**
   * Wraps a file's reader.
   *
   * @param dropped the rows to leave out, or to flag if {@code _deleted} is projected
   * @param wanted if not null, the only rows to keep
   */
  SplitReader(
      BatchReader file,
      ReadRequest request,
      StructType projection,
      ManifestEntry entry,
      @Nullable DeadRows dropped,
      @Nullable DeadRows wanted) {
    this.file = file;
    this.request = request;
    this.fields = projection.fields();
    this.entry = entry;
    this.dropped = dropped;
    this.wanted = wanted;
    deletedIndex = projection.indexOf(ReservedFields.DELETED.id());
    sources = new int[fields.size()];
    int stored = 0;
    for (Field field : fields) {
      sources[columns.size()] = request.constants().containsKey(field.id()) ? -1 : stored++;
      columns.add(Column.empty(field.type()));
    }
  }

  @Override
  public @Nullable Batch next() {
    for (Batch batch = file.next(); batch != null; batch = file.next()) {
      boolean[] dead = dropped == null ? null : dropped.find(batch);
      int count = dead == null ? batch.size() : select(batch, dead);
      if (count > 0) {
        assemble(batch, count);
        if (dead != null && deletedIndex >= 0) {
          int[] flags = ((IntColumn) columns.get(deletedIndex)).values();
          for (int i = 0; i < count; i++) {
            flags[i] = wanted != null || dead[i] ? 1 : 0;
          }
        }
        return new Batch(count, columns);
      }
    }
    return null;
  }

  /** Puts the rows to keep in {@link #rows}, and returns their number. */
  private int select(Batch batch, boolean[] dead) {
    if (wanted == null && deletedIndex >= 0) {
      return batch.size();
    }
    if (wanted != null) {
      boolean[] removed = wanted.find(batch);
      for (int row = 0; row < batch.size(); row++) {
        dead[row] |= !removed[row];
      }
    }
    if (rows.length < batch.size()) {
      rows = new int[batch.size()];
    }
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      rows[count] = row;
      count += dead[row] ? 0 : 1;
    }
    request.counters().add(ReadCounters.Counter.ROWS_DELETED, batch.size() - count);
    return count;
  }

  private void assemble(Batch batch, int count) {
    inheritLineage(batch);
    for (int i = 0; i < sources.length; i++) {
      Field field = fields.get(i);
      if (sources[i] < 0) {
        ColumnValues.fill(columns.get(i), field.type(), request.valueOfAbsent(field), count);
      } else {
        Column column = Projections.narrow(batch.column(sources[i]), field.type());
        if (count < batch.size()) {
          column.retain(rows, count);
        }
        columns.set(i, column);
      }
    }
  }

  /** Spec, "Row lineage assignment". A file from before version 3 has none to hand down. */
  private void inheritLineage(Batch batch) {
    Long firstRowId = entry.file().firstRowId();
    if (firstRowId == null) {
      return;
    }
    LongColumn ids = find(batch, ReservedFields.ROW_ID);
    LongColumn positions = find(batch, ReservedFields.POSITION);
    if (ids != null && positions != null) {
      fillNulls(ids, row -> firstRowId + positions.values()[row]);
    }
    LongColumn updated = find(batch, ReservedFields.LAST_UPDATED_SEQUENCE_NUMBER);
    if (updated != null) {
      fillNulls(updated, row -> entry.dataSequenceNumber());
    }
  }

  private @Nullable LongColumn find(Batch batch, Field field) {
    int index = request.projection().indexOf(field.id());
    return index < 0 ? null : (LongColumn) batch.column(index);
  }

  private static void fillNulls(LongColumn column, IntToLongFunction inherited) {
    boolean[] nulls = column.nulls();
    for (int row = 0; row < column.size(); row++) {
      if (nulls[row]) {
        column.values()[row] = inherited.applyAsLong(row);
        nulls[row] = false;
      }
    }
  }

  @Override
  public void close() {
    file.close();
  }
}
