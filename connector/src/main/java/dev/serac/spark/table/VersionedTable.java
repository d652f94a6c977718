package dev.serac.spark.table;

import org.apache.spark.sql.connector.catalog.Table;

/** A table that can also be read as of another version. */
public sealed interface VersionedTable extends Table
    permits SeracTable, ChangesTable, SparkMetadataTable, AbsentTable {
  /** The same table at a version. It is refused if this one already names a version. */
  VersionedTable at(Selector selector);
}
