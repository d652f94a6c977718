package dev.serac.catalog.glue;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Folders;
import dev.serac.catalog.MetastoreEntry;
import dev.serac.catalog.PointerCatalog;
import dev.serac.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata;
import dev.serac.settings.Settings;
import dev.serac.storage.FileIoSettings;
import dev.serac.storage.RoutedStorage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.model.Database;
import software.amazon.awssdk.services.glue.model.DatabaseInput;
import software.amazon.awssdk.services.glue.model.Table;

/** A catalog whose pointers are in Glue. A commit is an update that names the version it read. */
public final class GlueCatalog extends PointerCatalog {
  private final Glue glue;

  private GlueCatalog(String name, Settings settings, Configuration hadoop) {
    super(name, RoutedStorage.of(settings, hadoop), settings);

    this.glue = new Glue(settings);
  }

  public static Catalog open(String name, Settings settings, Configuration hadoop) {
    Settings defaults = new Settings(Map.of(FileIoSettings.IO_IMPL, FileIoSettings.S3_FILE_IO));
    return new GlueCatalog(name, defaults.with(settings.values()), hadoop);
  }

  private static Optional<String> databaseName(List<String> namespace) {
    return namespace.size() == 1
        ? Optional.of(MetastoreEntry.folded(namespace.get(0)))
        : Optional.empty();
  }

  private Database require(List<String> namespace) {
    return databaseName(namespace)
        .flatMap(glue::database)
        .orElseThrow(() -> Catalogs.noSuchNamespace(this, namespace));
  }

  /** The name for a new database or table. */
  private String checked(String name) {
    String folded = MetastoreEntry.folded(name);
    if (!folded.matches("\\w{1,252}") && !settings().flag("glue.skip-name-validation", false)) {
      throw SeracException.invalid(
          "Athena and Hive could not use the name '%s'. Use up to 252 letters, digits and underscores, or set glue.skip-name-validation=true.",
          name);
    }
    return folded;
  }

  @Override
  public List<List<String>> namespaces(List<String> parent) {
    if (parent.isEmpty()) {
      return glue.databases().stream().map(database -> List.of(database.name())).toList();
    }
    require(parent);
    return List.of();
  }

  @Override
  public Optional<Map<String, String>> findNamespace(List<String> namespace) {
    return namespace.isEmpty()
        ? Optional.of(Map.of())
        : databaseName(namespace).flatMap(glue::database).map(GlueCatalog::properties);
  }

  private static Map<String, String> properties(Database database) {
    Map<String, String> all = new HashMap<>(database.parameters());
    all.put(Catalogs.LOCATION, database.locationUri());
    all.put(Catalogs.COMMENT, database.description());
    all.values().removeIf(Objects::isNull);
    return all;
  }

  private static DatabaseInput.Builder toDatabase(String name, Map<String, String> properties) {
    Map<String, String> parameters = new HashMap<>(properties);
    return DatabaseInput.builder()
        .name(name)
        .locationUri(parameters.remove(Catalogs.LOCATION))
        .description(parameters.remove(Catalogs.COMMENT))
        .parameters(parameters);
  }

  @Override
  protected String namespaceLocation(List<String> namespace) {
    Database database = require(namespace);
    return Optional.ofNullable(database.locationUri())
        .filter(folder -> !folder.isBlank())
        .orElseGet(
            () -> Folders.under(Catalogs.warehouse(settings()), List.of(database.name() + ".db")));
  }

  @Override
  public void createNamespace(List<String> namespace, Map<String, String> properties) {
    if (!glue.create(
        toDatabase(checked(MetastoreEntry.databaseName(namespace)), properties).build())) {
      throw Catalogs.namespaceExists(namespace);
    }
  }

  @Override
  public void alterNamespace(
      List<String> namespace, Map<String, String> updates, Set<String> removals) {
    Database old = require(namespace);
    glue.update(
        toDatabase(old.name(), MetastoreEntry.altered(properties(old), updates, removals))
            .createTableDefaultPermissions(
                old.hasCreateTableDefaultPermissions() ? old.createTableDefaultPermissions() : null)
            .build());
  }

  @Override
  public boolean dropNamespace(List<String> namespace) {
    Optional<String> database = databaseName(namespace).flatMap(glue::database).map(Database::name);
    // Glue would drop the tables with it, those of other formats too.
    if (database.isPresent() && !glue.tables(database.get()).isEmpty()) {
      throw Catalogs.namespaceNotEmpty(namespace);
    }
    return database.isPresent() && glue.delete(database.get());
  }

  @Override
  public List<TableName> tables(List<String> namespace) {
    if (namespace.isEmpty()) {
      return List.of();
    }
    return glue.tables(require(namespace).name()).stream()
        .filter(entry -> pointer(entry).isPresent())
        .map(entry -> new TableName(namespace, entry.name()))
        .toList();
  }

  private static Optional<String> pointer(Table entry) {
    return MetastoreEntry.pointer(entry.parameters());
  }

  private Optional<Table> entry(TableName table) {
    return databaseName(table.namespace())
        .flatMap(database -> glue.table(database, MetastoreEntry.folded(table.name())))
        .filter(found -> pointer(found).isPresent());
  }

  @Override
  protected TableName storedName(TableName table) {
    return MetastoreEntry.folded(table);
  }

  @Override
  protected Optional<String> pointer(TableName table) {
    return entry(table).flatMap(GlueCatalog::pointer);
  }

  @Override
  protected boolean movePointer(TableName table, @Nullable String expected, TableMetadata next) {
    if (expected == null) {
      Table blank = GlueTables.blank(checked(table.name()));
      return glue.create(
          require(table.namespace()).name(), GlueTables.describe(blank, next, fileOf(next)));
    }
    return entry(table)
        .filter(read -> pointer(read).equals(Optional.of(expected)))
        .map(read -> glue.update(read, GlueTables.describe(read, next, fileOf(next))))
        .orElse(false);
  }

  /** Glue cannot rename. The entry is copied, then closed to commits if it is unchanged. */
  @Override
  public void rename(TableName from, TableName to) {
    String database = require(to.namespace()).name();
    String newName = checked(to.name());
    Table old = entry(from).orElseThrow(() -> Catalogs.noSuchTable(this, from));
    if (!glue.create(database, GlueTables.copy(old).name(newName).build())) {
      throw Catalogs.nameTaken(to);
    }
    if (!closeEntry(from, old, to)) {
      glue.delete(database, newName);
      throw SeracException.conflict(
          "Table %s changed while it was being renamed. Try again.", from);
    }
    glue.delete(old.databaseName(), old.name());
  }

  /**
   * Returns false if the entry has changed. The copy is given up only if the entry stays for sure.
   */
  private boolean closeEntry(TableName from, Table old, TableName to) {
    try {
      return glue.update(
          old, GlueTables.copy(old).parameters(Map.of("renamed_to", to.toString())).build());
    } catch (SeracException e) {
      if (e.kind() != SeracException.Kind.IO) {
        drop(to);
        throw e;
      }
      if (entry(from).isEmpty()) {
        return true;
      }
      throw SeracException.of(
              SeracException.Kind.COMMIT_UNKNOWN,
              "Glue did not answer while %s was renamed to %s. If both names are still there in a few minutes, drop one without PURGE before you write to either.",
              from,
              to)
          .causedBy(e);
    }
  }

  @Override
  public boolean drop(TableName table) {
    return entry(table).map(found -> glue.delete(found.databaseName(), found.name())).orElse(false);
  }

  @Override
  public void close() {
    glue.close();
  }
}
