package dev.serac.spark.rowlevel;

import dev.serac.deletes.Positions;
import dev.serac.manifest.ContentFile;
import dev.serac.spark.write.RowWriter;
import dev.serac.spark.write.TaskMessage;
import dev.serac.storage.Handoff;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Writes one task's new rows to files, and gathers the positions of the rows that they replace. */
final class ChangeWriter implements DeltaWriter<InternalRow> {
  private static final InternalRow NO_ROW_ID = new GenericInternalRow(1);

  private final Supplier<RowWriter> newRows;
  private final Handoff.Packer packer;
  private final boolean keepsRowIds;
  private final JoinedRow withRowId = new JoinedRow();
  private final Map<UTF8String, Positions> dead = new HashMap<>();
  private UTF8String lastFile = UTF8String.EMPTY_UTF8;
  private Positions lastPositions = new Positions();
  private @Nullable RowWriter rows;
  private long rowsUpdated;

  /**
   * With {@code keepsRowIds}, the writer's first column and an update's metadata are {@code
   * _row_id}.
   */
  ChangeWriter(Supplier<RowWriter> newRows, Handoff.Packer packer, boolean keepsRowIds) {
    this.newRows = newRows;
    this.packer = packer;
    this.keepsRowIds = keepsRowIds;
  }

  @Override
  public void delete(InternalRow metadata, InternalRow fileAndPosition) {
    UTF8String file = fileAndPosition.getUTF8String(0);
    if (!file.equals(lastFile)) {
      lastFile = file.copy();
      lastPositions = dead.computeIfAbsent(lastFile, absent -> new Positions());
    }
    lastPositions.add(fileAndPosition.getLong(1));
  }

  @Override
  public void update(InternalRow metadata, InternalRow fileAndPosition, InternalRow row) {
    delete(metadata, fileAndPosition);
    write(row, metadata);
    rowsUpdated++;
  }

  @Override
  public void insert(InternalRow row) {
    write(row, NO_ROW_ID);
  }

  private void write(InternalRow row, InternalRow rowId) {
    if (rows == null) {
      rows = newRows.get();
    }
    rows.write(keepsRowIds ? withRowId.apply(rowId, row) : row);
  }

  @Override
  public WriterCommitMessage commit() {
    Map<String, Handoff> packed = new HashMap<>();
    dead.forEach((file, positions) -> packed.put(file.toString(), packer.pack(positions.toBlob())));
    List<ContentFile> files = rows == null ? List.of() : rows.finish();
    return TaskMessage.of(List.of(new TaskChanges(files, packed, rowsUpdated)));
  }

  @Override
  public void abort() {
    if (rows != null) {
      rows.abort();
    }
    packer.abort();
  }

  @Override
  public void close() {
    if (rows != null) {
      rows.close();
    }
  }
}
