package dev.serac.data.change;

import dev.serac.data.read.TableRead;
import dev.serac.deletes.Positions;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.scan.change.FileChange;
import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A read of changed rows, whose projection may also hold the {@link #COLUMNS}. */
public record ChangeRead(TableRead read) implements Serializable {
  /** What the change feed adds to a table's columns. */
  public static final List<Field> COLUMNS =
      List.of(
          ReservedFields.CHANGE_TYPE,
          ReservedFields.CHANGE_ORDINAL,
          ReservedFields.COMMIT_SNAPSHOT_ID);

  public BatchReader open(ChangeSplit part, ReadCounters counters) {
    FileChange change = part.change();
    Map<Integer, Object> labels =
        Map.of(
            ReservedFields.CHANGE_TYPE.id(), Bytes.utf8(change.kind().name()),
            ReservedFields.CHANGE_ORDINAL.id(), change.ordinal(),
            ReservedFields.COMMIT_SNAPSHOT_ID.id(), change.snapshotId());
    List<Field> fields = read.projection().fields();
    TableRead stored =
        read.withProjection(
            new StructType(fields.stream().filter(f -> !labels.containsKey(f.id())).toList()));
    Positions survivors = part.survivors();
    BatchReader rows;
    if (survivors != null) {
      rows = stored.openOnly(part.split(), survivors, counters);
    } else if (change.selectedBy().isEmpty()) {
      rows = stored.open(part.split(), counters);
    } else {
      rows = stored.openDeletedBy(part.split(), change.selectedBy(), counters);
    }
    return stored.projection().fields().size() == fields.size()
        ? rows
        : new Labelled(rows, fields, labels);
  }

  private record Labelled(BatchReader rows, List<Field> fields, Map<Integer, Object> labels)
      implements BatchReader {
    @Override
    public @Nullable Batch next() {
      Batch batch = rows.next();
      if (batch == null) {
        return null;
      }
      Iterator<Column> stored = batch.columns().iterator();
      List<Column> columns = new ArrayList<>();
      for (Field field : fields) {
        Object label = labels.get(field.id());
        Column column = label == null ? stored.next() : Column.empty(field.type());
        if (label != null) {
          ColumnValues.fill(column, field.type(), label, batch.size());
        }
        columns.add(column);
      }
      return new Batch(batch.size(), columns);
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
