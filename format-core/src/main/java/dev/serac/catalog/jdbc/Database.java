package dev.serac.catalog.jdbc;

import dev.serac.catalog.ClientPool;
import dev.serac.error.SeracException;
import dev.serac.settings.Secrets;
import dev.serac.settings.Settings;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Statements on pooled connections. Every value is a bound parameter. */
final class Database implements ClientPool.Connector<Connection> {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);
  private static final int PING_SECONDS = 10;
  private static final int SQLITE_CONSTRAINT = 19;

  final ClientPool<Connection> connections;
  private final Settings settings;
  private final String uri;
  private final Driver driver;

  Database(Settings settings) {
    this.settings = settings;
    this.uri = settings.require("uri", "a JDBC URL such as jdbc:postgresql://host/database");
    this.driver = findDriver();
    this.connections = new ClientPool<>(settings.intAtLeast(1, "clients", 2), this);
  }

  /**
   * DriverManager misses drivers that {@code --jars} or {@code --packages} added after start-up.
   */
  private Driver findDriver() {
    try {
      for (Driver candidate : ServiceLoader.load(Driver.class)) {
        if (candidate.acceptsURL(uri)) {
          return candidate;
        }
      }
    } catch (SQLException e) {
      throw failure("find a driver", e);
    }
    throw SeracException.invalid(
        "No JDBC driver accepts the uri %s. Correct it, or add the driver's jar.", hide(uri));
  }

  /**
   * The rows of a query, as the text of their non-null columns by lower-case name. {@code action}
   * completes "Cannot ...".
   */
  List<Map<String, String>> query(String action, String sql, String... values) {
    return repeatable(action, connection -> rows(connection, sql, values));
  }

  /** Runs statements that can safely go again if their connection breaks. */
  <T> T repeatable(String action, ClientPool.Call<Connection, T, SQLException> statements) {
    try {
      return connections.read(statements);
    } catch (SQLException e) {
      throw failure(action, e);
    }
  }

  private static List<Map<String, String>> rows(Connection connection, String sql, String... values)
      throws SQLException {
    try (PreparedStatement statement = prepare(connection, sql, values);
        ResultSet found = statement.executeQuery()) {
      List<Map<String, String>> rows = new ArrayList<>();
      while (found.next()) {
        rows.add(currentRow(found));
      }
      return rows;
    }
  }

  private static Map<String, String> currentRow(ResultSet rows) throws SQLException {
    Map<String, String> row = new HashMap<>();
    ResultSetMetaData columns = rows.getMetaData();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      String value = rows.getString(column);
      if (value != null) {
        row.put(columns.getColumnLabel(column).toLowerCase(Locale.ROOT), value);
      }
    }
    return row;
  }

  /** Runs a statement once. False if it matched no row, or lost to another writer. */
  boolean change(String action, String sql, String... values) {
    return call(
        action,
        connection -> {
          try {
            return update(connection, sql, values) > 0;
          } catch (SQLException e) {
            if (lostToAnotherWriter(e)) {
              return false;
            }
            throw e;
          }
        });
  }

  /** Returns how many rows a statement changed. */
  static int update(Connection connection, String sql, String... values) throws SQLException {
    try (PreparedStatement statement = prepare(connection, sql, values)) {
      return statement.executeUpdate();
    }
  }

  /** Runs statements that take effect together or not at all. */
  <T> T transaction(String action, ClientPool.Call<Connection, T, SQLException> statements) {
    return call(
        action,
        connection -> {
          connection.setAutoCommit(false);
          try {
            T result = statements.on(connection);
            connection.commit();
            return result;
          } catch (SQLException | RuntimeException e) {
            connection.rollback();
            throw e;
          } finally {
            connection.setAutoCommit(true);
          }
        });
  }

  private <T> T call(String action, ClientPool.Call<Connection, T, SQLException> call) {
    try {
      return connections.run(call);
    } catch (SQLException e) {
      throw failure(action, e);
    }
  }

  private static PreparedStatement prepare(Connection connection, String sql, String... values)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setString(i + 1, values[i]);
    }
    return statement;
  }

  /** A duplicate key or a serialization failure. SQLite's driver gives only its own codes. */
  private static boolean lostToAnotherWriter(SQLException e) {
    return e.getSQLState() == null
        ? e.getErrorCode() == SQLITE_CONSTRAINT
        : e.getSQLState().matches("23...|40001");
  }

  /** Drivers quote the URL, password included, so their exceptions are never passed on. */
  private SeracException failure(String action, SQLException cause) {
    // These classes are a server's clear refusal: a bad value, a read-only session, no permission.
    boolean refused = String.valueOf(cause.getSQLState()).matches("(22|25|28|42)...");
    return SeracException.of(
        refused ? SeracException.Kind.INVALID_INPUT : SeracException.Kind.IO,
        "Cannot %s in the database %s: %s",
        action,
        hide(uri),
        hide(cause.toString()));
  }

  private String hide(String text) {
    return Secrets.hide(settings, text);
  }

  @Override
  public Connection connect() {
    Properties properties = new Properties();
    properties.putAll(settings.under("jdbc."));
    properties.keySet().removeAll(List.of("schema-version", "strict-mode", "init-catalog-tables"));
    try {
      return driver.connect(uri, properties);
    } catch (SQLException e) {
      throw failure("open a session", e);
    }
  }

  @Override
  public boolean works(Connection connection) {
    return isAlive(connection);
  }

  static boolean isAlive(Connection connection) {
    try {
      return connection.isValid(PING_SECONDS);
    } catch (SQLException broken) {
      return false;
    }
  }

  @Override
  public void disconnect(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("{}", failure("disconnect", e).getMessage());
    }
  }
}
