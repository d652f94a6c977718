package dev.serac.spark.rowlevel;

import dev.serac.catalog.Table;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.metadata.Changes;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.read.ScanSource;
import java.util.EnumSet;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.connector.write.RowLevelOperationBuilder;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The target of one MERGE, at one snapshot. Spark turns a MERGE that only inserts into a plain scan
 * and append, so those go through the same {@link RowChange} and get the same conflict checks.
 */
public final class MergeTarget
    implements SupportsRead, SupportsWrite, SupportsRowLevelOperations, SupportsMetadataColumns {
  private final RowChange change;
  private final SupportsMetadataColumns origin;
  private final boolean restricted;

  public MergeTarget(ScanSource source, SupportsMetadataColumns origin) {
    this(source, origin, Truth.TRUE, false);
  }

  private MergeTarget(
      ScanSource source, SupportsMetadataColumns origin, Filter keys, boolean restricted) {
    this.change = new RowChange(source, RowLevelOperation.Command.MERGE, keys);
    this.origin = origin;
    this.restricted = restricted;
  }

  /** This target, with room for some columns from the MERGE's own commit on. */
  public MergeTarget withColumns(StructType columns) {
    ScanSource before = source();
    Table table =
        before
            .table()
            .stage(
                Changes.schema(
                    before.metadata(),
                    editor -> editor.unionWhereAllowed(SparkTypes.fromSpark(columns).struct())));
    return new MergeTarget(
        new ScanSource(table, before.snapshot(), table.metadata().schema(), before.branch()),
        origin);
  }

  /** The part of this target that the source's keys can match. */
  public MergeTarget restrictedTo(Filter keys) {
    return new MergeTarget(source(), origin, keys, true);
  }

  public boolean isRestricted() {
    return restricted;
  }

  /** The table as queries see it, and as it was before this MERGE added any column. */
  public SupportsMetadataColumns origin() {
    return origin;
  }

  ScanSource source() {
    return change.source();
  }

  @Override
  public String name() {
    return source().table().toString();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 still requires it.
  public StructType schema() {
    return SparkTypes.toSpark(source().schema());
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(TableCapability.BATCH_READ, TableCapability.BATCH_WRITE);
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return origin.metadataColumns();
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return change.newScanBuilder(options);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return change.newWriteBuilder(info);
  }

  @Override
  public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
    return () -> change;
  }
}
