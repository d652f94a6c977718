package dev.serac.spark;

import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.commit.Committer;
import dev.serac.error.SeracException;
import dev.serac.inspect.MetadataTable;
import dev.serac.maintain.Purge;
import dev.serac.metadata.TableDefinition;
import dev.serac.spark.convert.SparkErrors;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalogCapability;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;

/** The class to name in {@code spark.sql.catalog.NAME}. */
@SuppressWarnings("deprecation") // Spark 3.5 still requires the methods that take a StructType.
public class SeracCatalog extends NamespaceCatalog implements StagingTableCatalog {
  /** The name by which {@link #core()} knows a table. */
  public static TableName nameOf(Identifier identifier) {
    return new TableName(List.of(identifier.namespace()), identifier.name());
  }

  @Override
  public Set<TableCatalogCapability> capabilities() {
    return Set.of(TableCatalogCapability.SUPPORT_COLUMN_DEFAULT_VALUE);
  }

  @Override
  public boolean useNullableQuerySchema() {
    return settings().flag("use-nullable-query-schema", true);
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    return core().tables(existing(namespace)).stream()
        .map(table -> Identifier.of(namespace, table.name()))
        .toArray(Identifier[]::new);
  }

  @Override
  public Table loadTable(Identifier identifier) throws NoSuchTableException {
    return find(nameOf(identifier)).orElseThrow(() -> new NoSuchTableException(identifier));
  }

  @Override
  public Table loadTable(Identifier identifier, String version) throws NoSuchTableException {
    return at(loadTable(identifier), new Selector(Selector.Kind.VERSION, version));
  }

  @Override
  public Table loadTable(Identifier identifier, long micros) throws NoSuchTableException {
    return at(loadTable(identifier), Selector.atMicros(micros));
  }

  /** A table that really has the name comes before a suffix's reading of it. */
  Optional<Table> find(TableName name) {
    return findPlain(name)
        .<Table>map(table -> new SeracTable(new TableVersion(table, null)))
        .or(() -> SuffixedName.of(name).flatMap(this::findBySuffix));
  }

  /** Spark offers {@code parquet.`/path`} to the current catalog before it reads the path. */
  private Optional<dev.serac.catalog.Table> findPlain(TableName name) {
    try {
      return core().find(name);
    } catch (SeracException e) {
      boolean isFileQuery =
          name.name().contains("/") && !name.equals(FileCatalog.atPath(name.name()));
      if (isFileQuery && e.kind() == SeracException.Kind.INVALID_INPUT) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Optional<Table> findBySuffix(SuffixedName name) {
    if (name.suffix().equalsIgnoreCase(ChangesTable.SUFFIX)) {
      return findData(name.table()).map(ChangesTable::new);
    }
    return Selector.ofSuffix(name.suffix())
        .flatMap(selector -> find(name.table()).map(table -> at(table, selector)))
        .or(
            () ->
                MetadataTable.named(name.suffix())
                    .flatMap(kind -> findMetadataTable(name.table(), kind)));
  }

  private Optional<Table> findMetadataTable(TableName name, MetadataTable kind) {
    return findData(name).map(table -> new SparkMetadataTable(table.version(), kind));
  }

  private Optional<SeracTable> findData(TableName name) {
    return find(name).filter(SeracTable.class::isInstance).map(SeracTable.class::cast);
  }

  private static Table at(Table table, Selector selector) {
    if (table instanceof SeracTable serac) {
      return new SeracTable(serac.version().at(selector));
    }
    if (table instanceof ChangesTable changes) {
      return changes.at(selector);
    }
    if (table instanceof SparkMetadataTable metadata) {
      return metadata.at(selector);
    }
    throw SeracException.unsupported(
        "%s is not an Iceberg table, so it has no versions. Leave out AS OF.", table.name());
  }

  /** Loads a table for a statement that concerns all of it, and not one branch or snapshot. */
  dev.serac.catalog.Table loadWhole(Identifier identifier) {
    Table table;
    try {
      table = loadTable(identifier);
    } catch (NoSuchTableException e) {
      throw SparkErrors.unchecked(e);
    }
    if (table instanceof SeracTable serac && serac.version().isWhole()) {
      return serac.version().loaded().table();
    }
    throw SeracException.invalid(
        "%s is not a whole Iceberg table. Name the table itself, without a suffix; convert one of another format with CALL system.migrate.",
        table.name());
  }

  @Override
  public Table createTable(
      Identifier identifier,
      StructType columns,
      Transform[] partitions,
      Map<String, String> clauses)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    TableDefinition definition = Definitions.of(columns, partitions, clauses);
    return new SeracTable(
        new TableVersion(
            claiming(identifier, () -> core().create(nameOf(identifier), definition)), null));
  }

  @Override
  public StagedTable stageCreate(
      Identifier identifier,
      StructType columns,
      Transform[] partitions,
      Map<String, String> clauses)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    return stageCreate(identifier, Definitions.of(columns, partitions, clauses));
  }

  private StagedTable stageCreate(Identifier identifier, TableDefinition definition) {
    return new StagedSeracTable(
        claiming(identifier, () -> core().stageCreate(nameOf(identifier), definition)));
  }

  @Override
  public StagedTable stageReplace(
      Identifier identifier,
      StructType columns,
      Transform[] partitions,
      Map<String, String> clauses)
      throws NoSuchNamespaceException, NoSuchTableException {
    TableDefinition definition = Definitions.of(columns, partitions, clauses).inCatalog(settings());
    return new StagedSeracTable(loadWhole(identifier).stageReplace(definition));
  }

  @Override
  public StagedTable stageCreateOrReplace(
      Identifier identifier,
      StructType columns,
      Transform[] partitions,
      Map<String, String> clauses)
      throws NoSuchNamespaceException {
    try {
      return stageReplace(identifier, columns, partitions, clauses);
    } catch (NoSuchTableException e) {
      return stageCreate(identifier, Definitions.of(columns, partitions, clauses));
    }
  }

  /** Takes a name, and reports in Spark's terms if it is taken or its namespace is missing. */
  private <T> T claiming(Identifier identifier, Supplier<T> action) {
    try {
      return action.get();
    } catch (SeracException e) {
      if (e.kind() == SeracException.Kind.ALREADY_EXISTS && tableExists(identifier)) {
        throw SparkErrors.unchecked(new TableAlreadyExistsException(identifier));
      }
      if (e.kind() == SeracException.Kind.NOT_FOUND && !namespaceExists(identifier.namespace())) {
        throw SparkErrors.unchecked(new NoSuchNamespaceException(identifier.namespace()));
      }
      throw e;
    }
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes)
      throws NoSuchTableException {
    dev.serac.catalog.Table altered =
        Committer.DEFAULT.alter(loadWhole(identifier), table -> Alterations.of(table, changes));
    return new SeracTable(new TableVersion(altered, null));
  }

  @Override
  public void renameTable(Identifier from, Identifier to)
      throws NoSuchTableException, TableAlreadyExistsException {
    TableName source = loadWhole(from).name();
    // Spark passes the new name as it was typed, so it may start with this catalog.
    List<String> parts = List.of(to.namespace());
    boolean qualified = parts.size() > 1 && parts.get(0).equals(name());
    Identifier target =
        Identifier.of(parts.stream().skip(qualified ? 1 : 0).toArray(String[]::new), to.name());
    claiming(
        target,
        () -> {
          core().rename(source, nameOf(target));
          return target;
        });
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    return core().drop(nameOf(identifier))
        // Without a table of this name, a suffix may still make it look like one.
        || (tableExists(identifier) && core().drop(loadWhole(identifier).name()));
  }

  @Override
  public boolean purgeTable(Identifier identifier) {
    return tableExists(identifier) && Purge.run(loadWhole(identifier));
  }
}
