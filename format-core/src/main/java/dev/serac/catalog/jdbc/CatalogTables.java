package dev.serac.catalog.jdbc;

import dev.serac.settings.Settings;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Creates and upgrades the two database tables. Version 1 adds a column that marks views. */
final class CatalogTables {
  static final String TYPE_COLUMN = "iceberg_type";

  private enum Version {
    V0,
    V1
  }

  private CatalogTables() {}

  /** Returns whether the tables are at version 1. */
  static boolean prepare(Database database, Settings settings) {
    boolean create = settings.flag("jdbc.init-catalog-tables", true);
    boolean upgrade = settings.choice("jdbc.schema-version", Version.V0) == Version.V1;
    String typeProbe = TYPE_COLUMN + " FROM iceberg_tables";
    return database.repeatable(
        "prepare the catalog's tables",
        connection -> {
          if (create) {
            ensure(
                connection,
                "* FROM iceberg_tables",
                """
                CREATE TABLE iceberg_tables (
                  catalog_name VARCHAR(255) NOT NULL, table_namespace VARCHAR(255) NOT NULL,
                  table_name VARCHAR(255) NOT NULL, metadata_location VARCHAR(1000),
                  previous_metadata_location VARCHAR(1000),
                  PRIMARY KEY (catalog_name, table_namespace, table_name))""");
            ensure(
                connection,
                "* FROM iceberg_namespace_properties",
                """
                CREATE TABLE iceberg_namespace_properties (
                  catalog_name VARCHAR(255) NOT NULL, namespace VARCHAR(255) NOT NULL,
                  property_key VARCHAR(255), property_value VARCHAR(1000),
                  PRIMARY KEY (catalog_name, namespace, property_key))""");
          }
          if (upgrade) {
            ensure(
                connection,
                typeProbe,
                "ALTER TABLE iceberg_tables ADD COLUMN iceberg_type VARCHAR(5)");
          }
          return canSelect(connection, typeProbe);
        });
  }

  /** Runs a statement unless its work is done, by an earlier run or by one that races with it. */
  private static void ensure(Connection connection, String probe, String definition)
      throws SQLException {
    try {
      if (!canSelect(connection, probe)) {
        Database.update(connection, definition);
      }
    } catch (SQLException e) {
      if (!canSelect(connection, probe)) {
        throw e;
      }
    }
  }

  /** Unlike the driver's metadata, a query sees the same schema and letter case as later ones. */
  private static boolean canSelect(Connection connection, String what) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute("SELECT " + what + " WHERE 1 = 0");
    } catch (SQLException e) {
      if (!Database.isAlive(connection)) {
        throw e;
      }
      return false;
    }
  }
}
