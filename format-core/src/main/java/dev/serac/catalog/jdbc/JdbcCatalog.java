package dev.serac.catalog.jdbc;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Folders;
import dev.serac.catalog.PointerCatalog;
import dev.serac.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata;
import dev.serac.settings.Settings;
import dev.serac.storage.RoutedStorage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A catalog whose pointers are rows in a database. A commit is one conditional UPDATE. */
public final class JdbcCatalog extends PointerCatalog {
  /** The property that keeps a namespace without others in existence. */
  private static final String EXISTS = "exists";

  private static final String IN_NAMESPACE = " WHERE catalog_name = ? AND table_namespace = ?";
  private static final String THE_TABLE = IN_NAMESPACE + " AND table_name = ?";
  private static final String PROPERTIES =
      " FROM iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?";

  private final Database database;
  private final String warehouse;
  private final boolean strict;
  private final boolean hasTypeColumn;

  private JdbcCatalog(String name, Settings settings, RoutedStorage storage) {
    super(name, storage, settings);
    this.warehouse = storage.resolve(Catalogs.warehouse(settings));
    this.strict = settings.flag("jdbc.strict-mode", false);
    this.database = new Database(settings);
    try {
      this.hasTypeColumn = CatalogTables.prepare(database, settings);
    } catch (SeracException e) {
      database.connections.close();
      throw e;
    }
  }

  public static Catalog open(String name, Settings settings, Configuration hadoop) {
    return new JdbcCatalog(name, settings, RoutedStorage.of(settings, hadoop));
  }

  /** A namespace as the database holds it. */
  private static String key(List<String> namespace) {
    return String.join(".", namespace);
  }

  private static void checkStorable(List<String> namespace) {
    if (namespace.stream().anyMatch(level -> level.isEmpty() || level.contains("."))) {
      throw SeracException.invalid(
          "A JDBC catalog cannot tell the namespace %s from a nested one. Use names without dots.",
          namespace);
    }
  }

  /** Every namespace that has a table, a view or a property. Their parents exist too. */
  private Stream<List<String>> namespacesFrom(List<String> parent) {
    return database
        .query(
            "list namespaces",
            "SELECT table_namespace AS n FROM iceberg_tables WHERE catalog_name = ? UNION SELECT namespace AS n FROM iceberg_namespace_properties WHERE catalog_name = ?",
            name(),
            name())
        .stream()
        .flatMap(row -> Stream.ofNullable(row.get("n")))
        .filter(found -> !found.isEmpty())
        .map(found -> List.of(found.split("\\.", -1)))
        .filter(
            found ->
                found.size() >= parent.size() && found.subList(0, parent.size()).equals(parent));
  }

  private boolean exists(List<String> namespace) {
    return namespace.isEmpty() || namespacesFrom(namespace).findAny().isPresent();
  }

  private void require(List<String> namespace) {
    if (!exists(namespace)) {
      throw Catalogs.noSuchNamespace(this, namespace);
    }
  }

  @Override
  public List<List<String>> namespaces(List<String> parent) {
    require(parent);
    return namespacesFrom(parent)
        .filter(found -> found.size() > parent.size())
        .map(found -> found.subList(0, parent.size() + 1))
        .distinct()
        .toList();
  }

  @Override
  public Optional<Map<String, String>> findNamespace(List<String> namespace) {
    if (!exists(namespace)) {
      return Optional.empty();
    }
    Map<String, String> properties = storedProperties(namespace);
    properties.remove(EXISTS);
    properties.computeIfAbsent(Catalogs.LOCATION, absent -> inWarehouse(namespace));
    return Optional.of(properties);
  }

  private Map<String, String> storedProperties(List<String> namespace) {
    Map<String, String> properties = new HashMap<>();
    database
        .query("read namespace " + key(namespace), "SELECT *" + PROPERTIES, name(), key(namespace))
        .forEach(
            row -> properties.put(row.get("property_key"), row.getOrDefault("property_value", "")));
    return properties;
  }

  @Override
  protected String namespaceLocation(List<String> namespace) {
    return Optional.ofNullable(storedProperties(namespace).get(Catalogs.LOCATION))
        .orElseGet(() -> inWarehouse(namespace));
  }

  private String inWarehouse(List<String> namespace) {
    return Folders.under(warehouse, namespace);
  }

  @Override
  public void createNamespace(List<String> namespace, Map<String, String> properties) {
    checkStorable(namespace);
    if (exists(namespace)) {
      throw Catalogs.namespaceExists(namespace);
    }
    writeProperties(namespace, properties, Set.of());
  }

  @Override
  public void alterNamespace(
      List<String> namespace, Map<String, String> updates, Set<String> removals) {
    require(namespace);
    writeProperties(namespace, updates, removals);
  }

  private void writeProperties(
      List<String> namespace, Map<String, String> updates, Set<String> removals) {
    Map<String, String> written = new Settings(updates).with(Map.of(EXISTS, "true")).values();
    String key = key(namespace);
    database.transaction(
        "write namespace " + key,
        connection -> {
          for (String property :
              Stream.concat(removals.stream(), written.keySet().stream()).toList()) {
            Database.update(
                connection, "DELETE" + PROPERTIES + " AND property_key = ?", name(), key, property);
          }
          for (Map.Entry<String, String> property : written.entrySet()) {
            Database.update(
                connection,
                "INSERT INTO iceberg_namespace_properties (catalog_name, namespace, property_key, property_value) VALUES (?, ?, ?, ?)",
                name(),
                key,
                property.getKey(),
                property.getValue());
          }
          return true;
        });
  }

  @Override
  public boolean dropNamespace(List<String> namespace) {
    if (namespace.isEmpty() || !exists(namespace)) {
      return false;
    }
    if (!entries(namespace).isEmpty() || !namespaces(namespace).isEmpty()) {
      throw Catalogs.namespaceNotEmpty(namespace);
    }
    return database.change(
        "drop namespace " + key(namespace), "DELETE" + PROPERTIES, name(), key(namespace));
  }

  /** Reads all columns, since Apache Iceberg may add the one that marks views at any time. */
  private List<Map<String, String>> entries(List<String> namespace) {
    return database.query(
        "list " + key(namespace),
        "SELECT * FROM iceberg_tables" + IN_NAMESPACE,
        name(),
        key(namespace));
  }

  private static boolean isTable(Map<String, String> entry) {
    return entry.getOrDefault(CatalogTables.TYPE_COLUMN, "TABLE").equals("TABLE");
  }

  @Override
  public List<TableName> tables(List<String> namespace) {
    require(namespace);
    return entries(namespace).stream()
        .filter(JdbcCatalog::isTable)
        .map(entry -> new TableName(namespace, entry.getOrDefault("table_name", "")))
        .toList();
  }

  @Override
  protected Optional<String> pointer(TableName table) {
    return database
        .query("find " + table, "SELECT * FROM iceberg_tables" + THE_TABLE, identify(table))
        .stream()
        .filter(JdbcCatalog::isTable)
        .flatMap(entry -> Stream.ofNullable(entry.get("metadata_location")))
        .findFirst();
  }

  /** The values for {@link #THE_TABLE}, after some others. */
  private String[] identify(TableName table, String... before) {
    return Stream.concat(Stream.of(before), Stream.of(name(), key(table.namespace()), table.name()))
        .toArray(String[]::new);
  }

  @Override
  protected boolean movePointer(TableName table, @Nullable String expected, TableMetadata next) {
    String file = fileOf(next);
    if (expected != null) {
      return database.change(
          "commit to " + table,
          "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = ? WHERE metadata_location = ? AND catalog_name = ? AND table_namespace = ? AND table_name = ?",
          identify(table, file, expected, expected));
    }
    checkStorable(table.namespace());
    if (strict) {
      require(table.namespace());
    }
    String insert =
        hasTypeColumn
            ? "(iceberg_type, metadata_location, catalog_name, table_namespace, table_name) VALUES ('TABLE', ?, ?, ?, ?)"
            : "(metadata_location, catalog_name, table_namespace, table_name) VALUES (?, ?, ?, ?)";
    return database.change(
        "create " + table, "INSERT INTO iceberg_tables " + insert, identify(table, file));
  }

  @Override
  public void rename(TableName from, TableName to) {
    if (pointer(from).isEmpty()) {
      throw Catalogs.noSuchTable(this, from);
    }
    checkStorable(to.namespace());
    require(to.namespace());
    if (!database.change(
        "rename " + from,
        "UPDATE iceberg_tables SET table_namespace = ?, table_name = ?" + THE_TABLE,
        identify(from, key(to.namespace()), to.name()))) {
      throw pointer(from).isEmpty() ? Catalogs.noSuchTable(this, from) : Catalogs.nameTaken(to);
    }
  }

  @Override
  public boolean drop(TableName table) {
    return pointer(table).isPresent()
        && database.change(
            "drop " + table, "DELETE FROM iceberg_tables" + THE_TABLE, identify(table));
  }

  @Override
  public void close() {
    database.connections.close();
  }
}
