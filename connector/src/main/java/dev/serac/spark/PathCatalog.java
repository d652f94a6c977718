package dev.serac.spark;

import dev.serac.catalog.TableName;
import dev.serac.spark.table.AbsentTable;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;

/**
 * The catalog behind {@code load(path)} and {@code save(path)}, where a write creates its table.
 */
public final class PathCatalog extends SeracCatalog {
  /** In the modes append and overwrite, Spark only loads the table and never asks to create it. */
  @Override
  public Table loadTable(Identifier identifier) {
    TableName name = nameOf(identifier);
    return find(name).orElseGet(() -> new AbsentTable(core(), name));
  }

  @Override
  public boolean tableExists(Identifier identifier) {
    return find(nameOf(identifier)).isPresent();
  }
}
