package dev.serac.spark.table;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableDefinition;
import dev.serac.spark.convert.SparkErrors;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.write.SeracWriteBuilder;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;

/** A path with no table yet. A write creates one with its own columns, in the same commit. */
public record AbsentTable(Catalog catalog, TableName path)
    implements VersionedTable, SupportsWrite {
  @Override
  public String name() {
    return path.name();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 still requires it, and derives columns() from it.
  public StructType schema() {
    return new StructType();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(
        TableCapability.BATCH_WRITE, TableCapability.TRUNCATE, TableCapability.ACCEPT_ANY_SCHEMA);
  }

  /** Spark asks only to compare with a {@code partitionBy}, which it does not pass on. */
  @Override
  public Transform[] partitioning() {
    throw SeracException.notFound(
        "There is no table at %s yet, and Spark cannot create a partitioned one in the mode append or overwrite. Leave the mode out for the first write.",
        name());
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    TableDefinition definition =
        TableDefinition.of(SparkTypes.fromSpark(info.schema().asNullable()));
    return new SeracWriteBuilder(catalog.stageCreate(path, definition), null, info);
  }

  @Override
  public VersionedTable at(Selector selector) {
    throw SparkErrors.unchecked(new NoSuchTableException(Identifier.of(new String[0], name())));
  }
}
