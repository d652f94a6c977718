package dev.serac.catalog;

import dev.serac.metadata.TableDefinition;
import dev.serac.metadata.TableMetadata;
import dev.serac.settings.Settings;
import dev.serac.storage.Environment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A set of named tables. It is thread-safe, and never caches which version of a table is current.
 * What is missing or taken gives an error of kind {@code NOT_FOUND} or {@code ALREADY_EXISTS}.
 */
public interface Catalog extends AutoCloseable {
  String name();

  /** What the catalog was opened with, including the defaults and overrides for its tables. */
  Settings settings();

  /** The namespaces directly under one; the empty list is the root. */
  List<List<String>> namespaces(List<String> parent);

  /** A namespace's properties, if it exists. */
  Optional<Map<String, String>> findNamespace(List<String> namespace);

  void createNamespace(List<String> namespace, Map<String, String> properties);

  void alterNamespace(List<String> namespace, Map<String, String> updates, Set<String> removals);

  /** Drops a namespace, which must be empty, and returns whether it existed. */
  boolean dropNamespace(List<String> namespace);

  List<TableName> tables(List<String> namespace);

  /** The table's latest version, if it exists. */
  Optional<Table> find(TableName name);

  /** A table that files can be written for, and that comes to exist with its first commit. */
  Table stageCreate(TableName name, TableDefinition definition);

  /** Makes a proposed version current if the table is still as the proposal found it. */
  Outcome swap(Proposal proposal);

  /**
   * Whether a proposal that has not landed by {@code latest} never can, even if its request is
   * still on its way.
   */
  default boolean rulesOut(Proposal proposal, TableMetadata latest) {
    return !proposal.isBuiltOn(latest);
  }

  /** Gives a name to the table that an existing metadata file describes. */
  Table register(TableName name, String metadataFile);

  void rename(TableName from, TableName to);

  /** Forgets a table without deleting its data, and returns whether it existed. */
  boolean drop(TableName name);

  /** Drops a table for good. Its files go only once no name leads to them. */
  default boolean purge(TableName name, Runnable deleteFiles) {
    boolean existed = drop(name);
    if (existed) {
      deleteFiles.run();
    }
    return existed;
  }

  @Override
  default void close() {}

  default Table load(TableName name) {
    return find(name).orElseThrow(() -> Catalogs.noSuchTable(this, name));
  }

  /** Loads the table that now has the name of one that was loaded before. */
  default Table reload(Table known) {
    return load(known.name());
  }

  /** Creates an empty table. */
  default Table create(TableName name, TableDefinition definition) {
    Table staged = stageCreate(name, definition);
    Outcome outcome = swap(Proposal.of(staged, List.of(), Environment.nowMillis(), () -> {}));
    if (outcome instanceof Outcome.Committed committed) {
      return committed.table();
    }
    // Even a refusal may have been caused by this request's own first try.
    return find(name)
        .filter(staged::isSameTable)
        .orElseThrow(
            () ->
                outcome instanceof Outcome.Unknown unknown
                    ? unknown.toException(staged)
                    : staged.alreadyExists());
  }
}
