package dev.serac.catalog.file;

import static dev.serac.storage.Locations.withoutTrailingSlash;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Folders;
import dev.serac.catalog.MetadataFiles;
import dev.serac.catalog.Outcome;
import dev.serac.catalog.Proposal;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.metadata.MetadataWriter;
import dev.serac.metadata.TableDefinition;
import dev.serac.metadata.TableMetadata;
import dev.serac.settings.Settings;
import dev.serac.storage.Environment;
import dev.serac.storage.FileInfo;
import dev.serac.storage.Storage;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A warehouse folder, with a folder for each namespace and table. A name made by {@link #atPath}
 * reaches a table anywhere.
 */
public final class FileCatalog implements Catalog {
  /** Hides a dropped namespace whose folder still holds the files of dropped tables. */
  private static final String DROPPED = ".dropped";

  private static final List<String> BY_PATH = List.of("");

  private final String name;
  private final String warehouse;
  private final Storage storage;
  private final Settings settings;

  public FileCatalog(String name, String warehouse, Storage storage, Settings settings) {
    this.name = name;
    // A table that recorded relative paths could be read from only one working directory.
    this.warehouse = withoutTrailingSlash(storage.resolve(warehouse));
    this.storage = storage;
    this.settings = settings;
  }

  /** Names a table by its folder, or by a metadata file, which is then read-only. */
  public static TableName atPath(String path) {
    return new TableName(BY_PATH, withoutTrailingSlash(path));
  }

  /**
   * Names as the folders spell them. A name that no folder has in any letter case stays as it is.
   */
  public List<String> spelling(List<String> names) {
    if (names.isEmpty() || storage.stat(folderOf(names)).isPresent()) {
      return names;
    }
    List<String> parent = spelling(names.subList(0, names.size() - 1));
    String typed = names.get(parent.size());
    List<String> found =
        storage.list(folderOf(parent)).stream()
            .filter(FileInfo::folder)
            .map(FileInfo::name)
            .filter(typed::equalsIgnoreCase)
            .sorted()
            .toList();
    if (found.size() > 1 && !found.contains(typed)) {
      throw SeracException.invalid(
          "%s could be any of %s in %s. Type it in the letter case of one of them.",
          typed, found, folderOf(parent));
    }
    return Stream.concat(parent.stream(), Stream.of(found.size() == 1 ? found.get(0) : typed))
        .toList();
  }

  /**
   * Tells the files by which the table in a folder is found, though its metadata may not name them.
   * With a gap after a stale hint, an old version would pass for the latest.
   */
  public static Predicate<String> signposts(Storage storage, String location) {
    return new TableFolder(storage, location).leadsToLatest();
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<List<String>> namespaces(List<String> parent) {
    return children(parent)
        .map(child -> Stream.concat(parent.stream(), Stream.of(child)).toList())
        .filter(this::isNamespace)
        .toList();
  }

  @Override
  public Optional<Map<String, String>> findNamespace(List<String> namespace) {
    return isNamespace(namespace)
        ? Optional.of(Map.of("location", folderOf(namespace)))
        : Optional.empty();
  }

  @Override
  public void createNamespace(List<String> namespace, Map<String, String> properties) {
    refuseProperties(namespace, properties.keySet());
    if (isNamespace(namespace) || isTableFolder(namespace)) {
      throw SeracException.alreadyExists(
          "%s is already a namespace or a table's folder. Choose another name.",
          folderOf(namespace));
    }
    storage.createFolder(folderOf(namespace));
    storage.delete(List.of(folderOf(namespace) + "/" + DROPPED));
  }

  @Override
  public void alterNamespace(
      List<String> namespace, Map<String, String> updates, Set<String> removals) {
    requireNamespace(namespace);
    refuseProperties(namespace, updates.keySet());
  }

  @Override
  public boolean dropNamespace(List<String> namespace) {
    if (namespace.isEmpty() || !isNamespace(namespace)) {
      return false;
    }
    if (!tables(namespace).isEmpty() || !namespaces(namespace).isEmpty()) {
      throw Catalogs.namespaceNotEmpty(namespace);
    }
    String folder = folderOf(namespace);
    if (storage.list(folder).isEmpty()) {
      storage.delete(List.of(folder + "/"));
    } else {
      storage.overwrite(folder + "/" + DROPPED, new byte[0]);
    }
    return true;
  }

  @Override
  public List<TableName> tables(List<String> namespace) {
    return children(namespace)
        .map(child -> new TableName(namespace, child))
        .filter(table -> !folder(table).versions().isEmpty())
        .toList();
  }

  @Override
  public Optional<Table> find(TableName table) {
    Optional<TableMetadata> metadata =
        table.namespace().equals(BY_PATH)
            ? PathTables.load(storage, folder(table).location())
            : folder(table).load();
    return metadata.map(found -> Table.loaded(this, table, storage, found));
  }

  @Override
  public Table reload(Table known) {
    TableFolder folder = folder(known.name());
    return Optional.ofNullable(known.committed())
        .filter(folder::holds)
        .flatMap(folder::reload)
        .map(found -> Table.loaded(this, known.name(), storage, found))
        .orElseGet(() -> load(known.name()));
  }

  @Override
  public Table stageCreate(TableName table, TableDefinition definition) {
    TableFolder folder = folder(table);
    Table staged =
        Table.toCreate(
            this,
            table,
            storage,
            definition
                .inCatalog(settings)
                .creation(Environment.newId().toString(), folder.location()));
    checkLayout(staged, staged.metadata(), folder.location());
    if (folder.holdsAnyTable()) {
      throw staged.alreadyExists();
    }
    if (holdsTables(folder.location())) {
      throw SeracException.alreadyExists(
          "%s is the folder of a namespace with tables. Choose another name.", folder.location());
    }
    if (!table.namespace().equals(BY_PATH)) {
      storage.delete(List.of(folderOf(table.namespace()) + "/" + DROPPED));
    }
    return staged;
  }

  @Override
  public Outcome swap(Proposal proposal) {
    Table table = proposal.table();
    TableFolder folder = folder(table.name());
    TableMetadata base = proposal.base();
    if (base != null && !folder.holds(base)) {
      throw SeracException.invalid(
          "%s is read-only, because its versions are kept by another catalog or it was opened by a metadata file. Write to it by name.",
          table.name().name());
    }
    checkLayout(table, proposal.next(), base == null ? folder.location() : base.location());
    return folder.swap(proposal);
  }

  @Override
  public Table register(TableName table, String metadataFile) {
    TableFolder folder = folder(table);
    TableMetadata metadata = MetadataFiles.read(storage, metadataFile);
    if (!folder.versions().isEmpty()
        || !storage.publish(folder.file(1, false), MetadataWriter.write(metadata, false))) {
      throw Table.loaded(this, table, storage, metadata).alreadyExists();
    }
    return load(table);
  }

  @Override
  public void rename(TableName from, TableName to) {
    throw SeracException.unsupported(
        "Cannot rename %s: in a file catalog a table's name is its folder. Copy it with CREATE TABLE AS SELECT.",
        from);
  }

  /**
   * The last version stays as {@code metadata/dropped-UUID.json}, from which it can be registered.
   */
  @Override
  public boolean drop(TableName table) {
    return drop(folder(table), true);
  }

  @Override
  public boolean purge(TableName table, Runnable deleteFiles) {
    TableFolder folder = folder(table);
    boolean existed = drop(folder, false);
    if (existed) {
      deleteFiles.run();
      // What is left of the folder would otherwise pass for a namespace.
      deleteIfEmpty(folder.location());
    }
    return existed;
  }

  /** Deletes the folders in a tree that hold no file, and returns whether that was all of it. */
  private boolean deleteIfEmpty(String folder) {
    boolean empty = true;
    for (FileInfo entry : storage.list(folder)) {
      empty &= entry.folder() && deleteIfEmpty(entry.path());
    }
    if (empty) {
      storage.delete(List.of(withoutTrailingSlash(folder) + "/"));
    }
    return empty;
  }

  private boolean drop(TableFolder folder, boolean keepLast) {
    List<String> versions = folder.versions();
    boolean existed = !versions.isEmpty();
    // Oldest first, so that the table is whole until it is gone; and again if a commit slipped in.
    for (; !versions.isEmpty(); versions = folder.versions()) {
      List<String> ordered =
          versions.stream().sorted(Comparator.comparingLong(TableFolder::versionOf)).toList();
      String last = ordered.get(ordered.size() - 1);
      if (keepLast) {
        storage.write(
            folder.location() + "/metadata/dropped-" + Environment.newId() + ".json",
            storage.readAll(last, Storage.UNKNOWN_LENGTH));
      }
      storage.delete(ordered.subList(0, ordered.size() - 1));
      storage.delete(List.of(last, folder.hintFile()));
    }
    return existed;
  }

  /** Other engines find a table only in its own folder. */
  private static void checkLayout(Table table, TableMetadata next, String location) {
    if (!plain(next.location()).equals(plain(location))
        || next.properties().containsKey("write.metadata.path")) {
      throw SeracException.unsupported(
          "A file catalog keeps the metadata of %s in %s. Leave out LOCATION and write.metadata.path; write.data.path can move the data.",
          table, location);
    }
  }

  private void refuseProperties(List<String> namespace, Set<String> keys) {
    if (!keys.isEmpty()) {
      throw SeracException.unsupported(
          "A file catalog cannot store %s for namespace %s. Leave them out, or use another type of catalog.",
          keys, String.join(".", namespace));
    }
  }

  private Stream<String> children(List<String> namespace) {
    requireNamespace(namespace);
    return storage.list(folderOf(namespace)).stream()
        .filter(FileInfo::folder)
        .map(FileInfo::name)
        .sorted();
  }

  private void requireNamespace(List<String> namespace) {
    if (!isNamespace(namespace)) {
      throw Catalogs.noSuchNamespace(this, namespace);
    }
  }

  private boolean isNamespace(List<String> namespace) {
    String folder = folderOf(namespace);
    return namespace.isEmpty()
        || (storage.stat(folder).filter(FileInfo::folder).isPresent()
            && !isTableFolder(namespace)
            && (!storage.isFile(folder + "/" + DROPPED) || holdsTables(folder)));
  }

  /** Whether a folder has a table below it, outside the folders of a table's own files. */
  private boolean holdsTables(String folder) {
    return storage.list(folder).stream()
        .filter(entry -> entry.folder() && !entry.name().equals("metadata"))
        .anyMatch(
            entry ->
                new TableFolder(storage, entry.path()).holdsAnyTable()
                    || (!entry.name().equals("data") && holdsTables(entry.path())));
  }

  /** Whether a folder is, or once was, a table's. */
  private boolean isTableFolder(List<String> path) {
    return storage.list(folderOf(path) + "/metadata").stream().anyMatch(entry -> !entry.folder());
  }

  private String folderOf(List<String> namespace) {
    return Folders.under(warehouse, namespace);
  }

  private TableFolder folder(TableName table) {
    return new TableFolder(
        storage,
        table.namespace().equals(BY_PATH)
            ? storage.resolve(table.name())
            : folderOf(table.namespace()) + "/" + Folders.checked(table.name()));
  }

  private static String plain(String path) {
    return path.replaceFirst("^file:/+", "/");
  }
}
