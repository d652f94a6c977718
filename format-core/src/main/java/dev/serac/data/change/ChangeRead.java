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
import java.io.Serializable;
import java.util.List;
import java.util.Map;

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
    List<Field> fields =
        read.projection().fields().stream()
            .map(
                field ->
                    labels.containsKey(field.id())
                        ? field.withDefaults(labels.get(field.id()), null)
                        : field)
            .toList();
    TableRead labelled = read.withProjection(new StructType(fields));
    Positions survivors = part.survivors();
    if (survivors != null) {
      return labelled.openOnly(part.split(), survivors, counters);
    }
    return change.selectedBy().isEmpty()
        ? labelled.open(part.split(), counters)
        : labelled.openDeletedBy(part.split(), change.selectedBy(), counters);
  }
}
