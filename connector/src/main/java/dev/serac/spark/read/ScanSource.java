package dev.serac.spark.read;

import dev.serac.catalog.Table;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.scan.Scan;
import dev.serac.schema.Field;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The version of a table that a statement reads.
 *
 * @param snapshot null for a table or branch without commits
 * @param schema the snapshot's own under time travel, else the current one
 * @param branch the branch whose head is read, if one was named
 */
public record ScanSource(
    Table table, @Nullable Snapshot snapshot, Schema schema, @Nullable String branch) {

  public TableMetadata metadata() {
    return table.metadata();
  }

  /** A scan of every file. */
  public Scan scan() {
    return Scan.of(metadata(), table.storage(), snapshot);
  }

  /** The columns that a query can name although the table does not have them. */
  public List<Field> metadataColumns() {
    List<Field> columns =
        new ArrayList<>(
            List.of(
                ReservedFields.SPEC_ID,
                ReservedFields.partition(metadata().unionPartitionType()),
                ReservedFields.FILE,
                ReservedFields.POSITION,
                ReservedFields.DELETED));
    if (metadata().formatVersion() >= 3) {
      columns.addAll(List.of(ReservedFields.ROW_ID, ReservedFields.LAST_UPDATED_SEQUENCE_NUMBER));
    }
    return columns;
  }
}
