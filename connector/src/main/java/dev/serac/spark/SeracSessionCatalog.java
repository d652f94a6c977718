package dev.serac.spark;

import dev.serac.catalog.Catalogs;
import dev.serac.error.SeracException;
import dev.serac.spark.ddl.Definitions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.CatalogExtension;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.DelegatingCatalogExtension;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The class to name in {@code spark.sql.catalog.spark_catalog}. Iceberg tables are Serac's, and
 * namespaces, functions and all other tables stay Spark's.
 */
@SuppressWarnings("deprecation") // Spark 3.5 still requires the methods that take a StructType.
public class SeracSessionCatalog extends SeracCatalog implements CatalogExtension {
  private final CatalogExtension spark = new DelegatingCatalogExtension() {};

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    if (!name.equalsIgnoreCase(CatalogManager.SESSION_CATALOG_NAME())) {
      throw SeracException.invalid(
          "SeracSessionCatalog is only for spark_catalog. Set spark.sql.catalog.%s to %s.",
          name, SeracCatalog.class.getName());
    }
    super.initialize(name, options);
    String sparks =
        SparkSession.active().sessionState().newHadoopConf().get("hive.metastore.uris", "");
    String own = settings().findText("uri").orElse(sparks);
    if (sharesMetastore() && !sparks.isEmpty() && !own.equals(sparks)) {
      throw SeracException.invalid(
          "The uri of %s is %s, but Spark's hive.metastore.uris is %s. Remove the uri, or make them the same.",
          name, own, sparks);
    }
  }

  private boolean sharesMetastore() {
    return Catalogs.type(settings()) == Catalogs.Type.HIVE;
  }

  @Override
  public void setDelegateCatalog(CatalogPlugin delegate) {
    spark.setDelegateCatalog(delegate);
  }

  private boolean isIceberg(Identifier identifier) {
    return find(nameOf(identifier)).isPresent();
  }

  private boolean asksForIceberg(Map<String, String> clauses) {
    String provider = clauses.getOrDefault(PROP_PROVIDER, "iceberg").toLowerCase(Locale.ROOT);
    return Definitions.isProvider(provider) || settings().flag(provider + "-enabled", false);
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    Identifier[] sparks = spark.listTables(namespace);
    if (sharesMetastore() || core().findNamespace(List.of(namespace)).isEmpty()) {
      return sparks;
    }
    return Stream.of(sparks, super.listTables(namespace))
        .flatMap(Stream::of)
        .distinct()
        .toArray(Identifier[]::new);
  }

  @Override
  public Table loadTable(Identifier identifier) throws NoSuchTableException {
    Table own = find(nameOf(identifier)).orElse(null);
    return own != null ? own : spark.loadTable(identifier);
  }

  @Override
  public void invalidateTable(Identifier identifier) {
    if (identifier.namespace().length == 1) {
      spark.invalidateTable(identifier);
    }
  }

  @Override
  public Table createTable(
      Identifier identifier,
      StructType columns,
      Transform[] partitions,
      Map<String, String> clauses)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    return asksForIceberg(clauses)
        ? super.createTable(identifier, columns, partitions, clauses)
        : spark.createTable(identifier, columns, partitions, clauses);
  }

  @Override
  public StagedTable stageCreate(
      Identifier identifier,
      StructType columns,
      Transform[] partitions,
      Map<String, String> clauses)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    return super.stageCreate(identifier, columns, partitions, icebergOnly(identifier, clauses));
  }

  @Override
  public StagedTable stageReplace(
      Identifier identifier,
      StructType columns,
      Transform[] partitions,
      Map<String, String> clauses)
      throws NoSuchNamespaceException, NoSuchTableException {
    return super.stageReplace(identifier, columns, partitions, icebergOnly(identifier, clauses));
  }

  /** Spark 3.5 cannot write through its own catalog to another format's staged table. */
  private Map<String, String> icebergOnly(Identifier identifier, Map<String, String> clauses) {
    if (!asksForIceberg(clauses)) {
      throw SeracException.unsupported(
          "Cannot replace %s, or create it from a query, USING %s. Run DROP TABLE, CREATE TABLE and INSERT one by one.",
          identifier, clauses.get(PROP_PROVIDER));
    }
    return clauses;
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes)
      throws NoSuchTableException {
    return isIceberg(identifier)
        ? super.alterTable(identifier, changes)
        : spark.alterTable(identifier, changes);
  }

  @Override
  public void renameTable(Identifier from, Identifier to)
      throws NoSuchTableException, TableAlreadyExistsException {
    if (isIceberg(from)) {
      super.renameTable(from, to);
    } else {
      spark.renameTable(from, to);
    }
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    return isIceberg(identifier) ? super.dropTable(identifier) : spark.dropTable(identifier);
  }

  @Override
  public boolean purgeTable(Identifier identifier) {
    return isIceberg(identifier) ? super.purgeTable(identifier) : spark.purgeTable(identifier);
  }

  @Override
  public String[] defaultNamespace() {
    return spark.defaultNamespace();
  }

  @Override
  public String[][] listNamespaces(String[] parent) throws NoSuchNamespaceException {
    return spark.listNamespaces(parent);
  }

  @Override
  public boolean namespaceExists(String[] namespace) {
    return spark.namespaceExists(namespace);
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    return spark.loadNamespaceMetadata(namespace);
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> metadata)
      throws NamespaceAlreadyExistsException {
    spark.createNamespace(namespace, metadata);
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes)
      throws NoSuchNamespaceException {
    spark.alterNamespace(namespace, changes);
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    // Spark may delete the namespace's folder, and does not see the tables of another catalog.
    if (!sharesMetastore() && core().findNamespace(List.of(namespace)).isPresent()) {
      if (!cascade && listTables(namespace).length > 0) {
        throw new NonEmptyNamespaceException(namespace);
      }
      core().tables(List.of(namespace)).forEach(core()::drop);
    }
    return spark.dropNamespace(namespace, cascade);
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) throws NoSuchNamespaceException {
    return holdsFunctions(namespace)
        ? super.listFunctions(namespace)
        : spark.listFunctions(namespace);
  }

  @Override
  public UnboundFunction loadFunction(Identifier function) throws NoSuchFunctionException {
    return holdsFunctions(function.namespace())
        ? super.loadFunction(function)
        : spark.loadFunction(function);
  }
}
