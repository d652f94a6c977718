package dev.serac.spark;

import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.commit.Committer;
import dev.serac.error.SeracException;
import dev.serac.maintain.Purge;
import dev.serac.metadata.TableDefinition;
import dev.serac.spark.convert.SparkErrors;
import dev.serac.spark.ddl.Alterations;
import dev.serac.spark.ddl.Definitions;
import dev.serac.spark.table.Selector;
import dev.serac.spark.table.SeracTable;
import dev.serac.spark.table.StagedSeracTable;
import dev.serac.spark.table.TableFinder;
import dev.serac.spark.table.VersionedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
  static TableName nameOf(Identifier identifier) {
    return new TableName(List.of(identifier.namespace()), identifier.name());
  }

  /** The name by which Spark knows a table. */
  public static Identifier identifierOf(TableName name) {
    return Identifier.of(name.namespace().toArray(String[]::new), name.name());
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

  Optional<VersionedTable> find(TableName name) {
    TableFinder finder = new TableFinder(core());
    return finder.find(name).or(() -> respelled(name).flatMap(finder::find));
  }

  private Optional<TableName> respelled(TableName name) {
    if (isPath(name)) {
      return Optional.empty();
    }
    List<String> parts = Stream.concat(name.namespace().stream(), Stream.of(name.name())).toList();
    return Optional.of(TableName.of(spelled(parts).toArray(String[]::new)))
        .filter(other -> !other.equals(name));
  }

  /**
   * A new table keeps its name as typed, and joins the namespace that exists in any letter case.
   */
  TableName newName(Identifier identifier) {
    TableName name = nameOf(identifier);
    return isPath(name) ? name : new TableName(spelled(name.namespace()), name.name());
  }

  private static boolean isPath(TableName name) {
    return name.name().contains("/") || name.equals(FileCatalog.atPath(name.name()));
  }

  private static Table at(Table table, Selector selector) {
    if (table instanceof VersionedTable versioned) {
      return versioned.at(selector);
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
    if (table instanceof SeracTable serac && serac.whole().isPresent()) {
      return serac.whole().get();
    }
    throw SeracException.invalid(
        "%s is not a whole Iceberg table. Name the table itself, without a suffix; convert one of another format with CALL system.migrate.",
        table.name());
  }

  private dev.serac.catalog.Table loadToDiscard(Identifier identifier) {
    dev.serac.catalog.Table table = loadWhole(identifier);
    requireSpelling(identifier.name(), table.name().name());
    return table;
  }

  @Override
  public Table createTable(
      Identifier identifier,
      StructType columns,
      Transform[] partitions,
      Map<String, String> clauses)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    TableDefinition definition = Definitions.of(columns, partitions, clauses);
    return SeracTable.of(
        claiming(identifier, () -> core().create(newName(identifier), definition)));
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
        claiming(identifier, () -> core().stageCreate(newName(identifier), definition)));
  }

  @Override
  public StagedTable stageReplace(
      Identifier identifier,
      StructType columns,
      Transform[] partitions,
      Map<String, String> clauses)
      throws NoSuchNamespaceException, NoSuchTableException {
    TableDefinition definition = Definitions.of(columns, partitions, clauses);
    return new StagedSeracTable(loadToDiscard(identifier).stageReplace(definition));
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
    return SeracTable.of(
        Committer.alter(loadWhole(identifier), table -> Alterations.of(table, changes)));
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
        // Without a table of this name, a suffix or another letter case may still lead to one.
        || (tableExists(identifier) && core().drop(loadToDiscard(identifier).name()));
  }

  @Override
  public boolean purgeTable(Identifier identifier) {
    return tableExists(identifier) && Purge.run(loadToDiscard(identifier));
  }
}
