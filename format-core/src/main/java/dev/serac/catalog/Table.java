package dev.serac.catalog;

import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.TableDefinition;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Environment;
import dev.serac.storage.Storage;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a named table, and the way to its files. It is immutable: a commit returns the
 * next.
 *
 * @param metadata {@code committed} with the staged changes applied
 * @param committed the version that the catalog gave; null for a table that is not created yet
 * @param staged changes that will land together with the next commit
 */
public record Table(
    Catalog catalog,
    TableName name,
    Storage storage,
    TableMetadata metadata,
    @Nullable TableMetadata committed,
    List<Change> staged) {

  public static Table loaded(
      Catalog catalog, TableName name, Storage storage, TableMetadata metadata) {
    return new Table(catalog, name, storage, metadata, metadata, List.of());
  }

  /** A table that {@code creation} will make. */
  public static Table toCreate(
      Catalog catalog, TableName name, Storage storage, List<Change> creation) {
    return new Table(
        catalog,
        name,
        storage,
        TableMetadata.create(creation, Environment.nowMillis()),
        null,
        creation);
  }

  /**
   * The latest version, without staged changes. It fails if the name has passed to another table.
   */
  public Table refresh() {
    Table latest = catalog.reload(this);
    if (!isSameTable(latest)) {
      throw SeracException.conflict(
          "Table %s was dropped and created again since it was loaded. Load it again, or run the statement again.",
          this);
    }
    return latest;
  }

  /** Whether another handle is a version of this table, and not of a later one of its name. */
  public boolean isSameTable(Table other) {
    return metadata.uuid().isEmpty() || other.metadata.uuid().equals(metadata.uuid());
  }

  /** This table as it will be after some changes, which its next commit makes. */
  public Table stage(List<Change> changes) {
    if (changes.isEmpty()) {
      return this;
    }
    return new Table(
        catalog,
        name,
        storage,
        metadata.apply(changes, Environment.nowMillis()),
        committed,
        Stream.concat(staged.stream(), changes.stream()).toList());
  }

  /** This table, emptied and redefined by its next commit. */
  public Table stageReplace(TableDefinition definition) {
    return stage(definition.inCatalog(catalog.settings()).replacementOf(metadata));
  }

  public SeracException alreadyExists() {
    return SeracException.alreadyExists(
        "Table %s already exists. Choose another name, or replace it.", this);
  }

  @Override
  public String toString() {
    return catalog.name() + "." + name;
  }
}
