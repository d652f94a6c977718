package dev.serac.spark.rowlevel;

import dev.serac.data.write.WriteSpec;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.ReservedFields;
import dev.serac.spark.convert.SparkSettings;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.write.ArrangedWrite;
import dev.serac.spark.write.Arrangement;
import dev.serac.spark.write.RowWriterFactory;
import dev.serac.spark.write.TaskMessage;
import dev.serac.spark.write.WriteOptions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/**
 * The write of a {@link RowChange}. New rows are arranged and written as those of an INSERT are.
 */
final class ChangeWrite implements DeltaWrite, DeltaBatchWrite, ArrangedWrite {
  private final RowChange change;
  private final Arrangement arrangement;
  private final RowWriterFactory rows;
  private final ChangeCommit commit;

  private record Writers(RowWriterFactory rows, Scratch scratch, int tasks, boolean keepsRowIds)
      implements DeltaWriterFactory {
    @Override
    public DeltaWriter<InternalRow> createWriter(int partitionId, long taskId) {
      return new ChangeWriter(
          () -> rows.createWriter(partitionId, taskId), scratch.packer(tasks), keepsRowIds);
    }
  }

  ChangeWrite(RowChange change, LogicalWriteInfo info) {
    TableMetadata table = change.source().metadata();
    SparkSettings settings = new SparkSettings(info.options(), table.settings());
    WriteSpec write = WriteOptions.writeSpec(table, change.source().table().storage(), settings);
    String mode = change.property("distribution-mode");
    this.change = change;
    this.arrangement =
        Arrangement.of(
            write,
            info.schema(),
            settings,
            table.properties().containsKey(mode) ? mode : Arrangement.MODE_PROPERTY);
    this.commit = new ChangeCommit(change, write, info.options());
    WriteSpec sorted = write.withSortOrderId(arrangement.sortOrderId());
    // If the statement names a metadata column, Spark puts all of those after the table's own.
    List<StructField> columns =
        Stream.of(info.schema().fields()).limit(table.schema().columns().size()).toList();
    // An updated row keeps its id, and inherits its last sequence number from this commit.
    this.rows =
        change.keepsRowIds()
            ? new RowWriterFactory(
                sorted.withExtraColumns(ReservedFields.ROW_ID),
                DataTypes.createStructType(
                    Stream.concat(
                            Stream.of(SparkTypes.toSpark(ReservedFields.ROW_ID)), columns.stream())
                        .toList()),
                arrangement.clustered())
            : new RowWriterFactory(
                sorted, DataTypes.createStructType(columns), arrangement.clustered());
  }

  @Override
  public String description() {
    return change.description();
  }

  @Override
  public Arrangement arrangement() {
    return arrangement;
  }

  @Override
  public DeltaBatchWrite toBatch() {
    return this;
  }

  @Override
  public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return new Writers(
        rows, Scratch.of(change.source().table()), info.numPartitions(), change.keepsRowIds());
  }

  /** Attempts write files of their own, and only those that the driver hears of are committed. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    commit.commit(TaskMessage.items(messages, TaskChanges.class));
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    commit.abort(TaskMessage.items(messages, TaskChanges.class));
  }
}
