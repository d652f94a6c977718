package dev.serac.catalog.hive;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Folders;
import dev.serac.catalog.MetastoreEntry;
import dev.serac.catalog.PointerCatalog;
import dev.serac.catalog.Proposal;
import dev.serac.catalog.TableName;
import dev.serac.metadata.TableMetadata;
import dev.serac.settings.Settings;
import dev.serac.storage.RoutedStorage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** A catalog whose pointers are parameters of external tables in a Hive Metastore. */
public final class HiveCatalog extends PointerCatalog {
  private static final String OWNER = "hive.metastore.database.owner";
  private static final String OWNER_TYPE = OWNER + "-type";
  private static final int TABLES_PER_CALL = 300;

  private final Metastore metastore;
  private final HiveCommit commits;
  private final boolean listsAllTables;

  private HiveCatalog(String name, Settings settings, RoutedStorage storage) {
    super(name, storage, settings);
    Configuration hadoop = storage.hadoopConfiguration();
    HiveConf conf = new HiveConf(hadoop, HiveCatalog.class);
    // HiveConf lays Hive's defaults and hive-site.xml over what it is given.
    conf.addResource(hadoop);
    settings.findText("uri").ifPresent(uri -> conf.setVar(HiveConf.ConfVars.METASTOREURIS, uri));
    settings
        .findText("warehouse")
        .ifPresent(folder -> conf.setVar(HiveConf.ConfVars.METASTOREWAREHOUSE, folder));
    this.metastore = new Metastore(conf, settings.intAtLeast(1, "clients", 2));
    this.commits = new HiveCommit(metastore);
    this.listsAllTables = settings.flag("list-all-tables", false);
  }

  public static Catalog open(String name, Settings settings, Configuration hadoop) {
    return new HiveCatalog(name, settings, RoutedStorage.of(settings, hadoop));
  }

  private Optional<Database> database(List<String> namespace) {
    return namespace.size() == 1
        ? metastore.find(
            "read database " + namespace.get(0), client -> client.getDatabase(namespace.get(0)))
        : Optional.empty();
  }

  private Database require(List<String> namespace) {
    return database(namespace).orElseThrow(() -> Catalogs.noSuchNamespace(this, namespace));
  }

  @Override
  public List<List<String>> namespaces(List<String> parent) {
    if (!parent.isEmpty()) {
      require(parent);
      return List.of();
    }
    return metastore.call("list databases", client -> client.getAllDatabases()).stream()
        .map(List::of)
        .toList();
  }

  @Override
  public Optional<Map<String, String>> findNamespace(List<String> namespace) {
    return namespace.isEmpty()
        ? Optional.of(Map.of())
        : database(namespace).map(HiveCatalog::properties);
  }

  private static Map<String, String> properties(Database database) {
    Map<String, String> all =
        new HashMap<>(database.isSetParameters() ? database.getParameters() : Map.of());
    all.put(Catalogs.LOCATION, database.getLocationUri());
    all.put(Catalogs.COMMENT, database.getDescription());
    all.put(OWNER, database.getOwnerName());
    all.put(OWNER_TYPE, database.isSetOwnerType() ? database.getOwnerType().name() : null);
    all.values().removeIf(Objects::isNull);
    return all;
  }

  private Database toDatabase(String name, Map<String, String> properties) {
    Settings settings = new Settings(properties);
    Map<String, String> parameters = new HashMap<>(properties);
    parameters.keySet().removeAll(Set.of(Catalogs.LOCATION, Catalogs.COMMENT, OWNER, OWNER_TYPE));
    String warehouse = metastore.conf.getVar(HiveConf.ConfVars.METASTOREWAREHOUSE);
    String location =
        settings.text(
            Catalogs.LOCATION,
            Folders.under(warehouse, List.of(MetastoreEntry.folded(name) + ".db")));
    Database database = new Database(name, properties.get(Catalogs.COMMENT), location, parameters);
    database.setOwnerName(settings.findText(OWNER).orElseGet(Metastore::user));
    database.setOwnerType(settings.choice(OWNER_TYPE, PrincipalType.USER));
    return database;
  }

  @Override
  protected String namespaceLocation(List<String> namespace) {
    return require(namespace).getLocationUri();
  }

  @Override
  public void createNamespace(List<String> namespace, Map<String, String> properties) {
    Database database = toDatabase(MetastoreEntry.databaseName(namespace), properties);
    metastore.call(
        "create database " + database.getName(),
        client -> {
          try {
            client.createDatabase(database);
            return true;
          } catch (AlreadyExistsException e) {
            throw Catalogs.namespaceExists(namespace).causedBy(e);
          }
        });
  }

  @Override
  public void alterNamespace(
      List<String> namespace, Map<String, String> updates, Set<String> removals) {
    Database old = require(namespace);
    Database next =
        toDatabase(old.getName(), MetastoreEntry.altered(properties(old), updates, removals));
    metastore.run(
        "alter database " + old.getName(), client -> client.alterDatabase(old.getName(), next));
  }

  @Override
  public boolean dropNamespace(List<String> namespace) {
    return namespace.size() == 1
        && metastore.call(
            "drop database " + namespace.get(0),
            client -> {
              try {
                client.dropDatabase(namespace.get(0), /* deleteData= */ false, false, false);
                return true;
              } catch (NoSuchObjectException absent) {
                return false;
              } catch (InvalidOperationException e) {
                throw Catalogs.namespaceNotEmpty(namespace).causedBy(e);
              }
            });
  }

  @Override
  public List<TableName> tables(List<String> namespace) {
    if (namespace.isEmpty()) {
      return List.of();
    }
    String database = require(namespace).getName();
    List<String> names =
        metastore.call("list " + database, client -> client.getAllTables(database));
    return (listsAllTables ? names : icebergOnly(database, names))
        .stream().map(name -> new TableName(namespace, name)).toList();
  }

  private List<String> icebergOnly(String database, List<String> names) {
    List<String> kept = new ArrayList<>();
    for (int from = 0; from < names.size(); from += TABLES_PER_CALL) {
      List<String> batch = names.subList(from, Math.min(from + TABLES_PER_CALL, names.size()));
      metastore
          .call("list " + database, client -> client.getTableObjectsByName(database, batch))
          .stream()
          .filter(entry -> HiveTables.pointer(entry).isPresent())
          .forEach(entry -> kept.add(entry.getTableName()));
    }
    return kept;
  }

  @Override
  protected TableName storedName(TableName table) {
    return MetastoreEntry.folded(table);
  }

  @Override
  protected Optional<String> pointer(TableName table) {
    return metastore.entry(table).flatMap(HiveTables::pointer);
  }

  /** A request that was sent under a lock overwrites whatever it finds. */
  @Override
  public boolean rulesOut(Proposal proposal, TableMetadata latest) {
    return false;
  }

  @Override
  protected boolean movePointer(TableName table, @Nullable String expected, TableMetadata next) {
    if (expected == null) {
      return commits.create(require(table.namespace()).getName(), table.name(), next, fileOf(next));
    }
    return pointer(table).equals(Optional.of(expected))
        && commits.update(table, read(expected), next, fileOf(next));
  }

  @Override
  public void rename(TableName from, TableName to) {
    String database = require(to.namespace()).getName();
    TableMetadata metadata = load(from).metadata();
    if (metastore.entry(to).isPresent()) {
      throw Catalogs.nameTaken(to);
    }
    // A rename writes the whole entry back, so it could otherwise undo a concurrent commit.
    commits.locked(
        from,
        metadata,
        lock -> {
          Table entry = metastore.entry(from).orElseThrow(() -> Catalogs.noSuchTable(this, from));
          Table renamed = entry.deepCopy();
          renamed.setDbName(database);
          renamed.setTableName(to.name());
          metastore.run(
              "rename " + from + " to " + to,
              client -> HiveCommit.alter(client, entry, renamed, Map.of()));
          return true;
        });
  }

  @Override
  public boolean drop(TableName table) {
    if (pointer(table).isEmpty()) {
      return false;
    }
    metastore.run(
        "drop " + table,
        client ->
            client.dropTable(
                table.namespace().get(0), table.name(), /* deleteData= */ false, true));
    return true;
  }

  @Override
  public void close() {
    metastore.clients.close();
  }
}
