package dev.serac.spark;

import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.convert.syntax.Tokens;
import dev.serac.spark.table.TableFinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;

/** A name, completed as Spark completes it, and the catalog that it is in. */
public record ResolvedName(CatalogPlugin catalog, Identifier identifier) {
  /** Resolves a name that may leave out the current catalog and namespace. */
  public static ResolvedName of(SparkSession spark, List<String> parts) {
    return of(spark, parts, spark.sessionState().catalogManager().currentCatalog());
  }

  /** Resolves the text of a name, which is in {@code home} unless it starts with a catalog. */
  public static ResolvedName parse(SparkSession spark, String text, CatalogPlugin home) {
    return of(spark, Tokens.readAll(text, Tokens::name), home);
  }

  private static ResolvedName of(SparkSession spark, List<String> parts, CatalogPlugin home) {
    CatalogManager catalogs = spark.sessionState().catalogManager();
    int last = parts.size() - 1;
    if (last == 0) {
      boolean isCurrent = home.name().equals(catalogs.currentCatalog().name());
      String[] namespace = isCurrent ? catalogs.currentNamespace() : home.defaultNamespace();
      return new ResolvedName(home, Identifier.of(namespace, parts.get(0)));
    }
    if (catalogs.isCatalogRegistered(parts.get(0))) {
      return in(catalogs.catalog(parts.get(0)), parts.subList(1, parts.size()));
    }
    return of(spark, parts.subList(0, 1), home)
        .followedBy(parts.subList(1, parts.size()))
        .orElse(in(home, parts));
  }

  private static ResolvedName in(CatalogPlugin catalog, List<String> parts) {
    return new ResolvedName(
        catalog, SeracCatalog.identifierOf(TableName.of(parts.toArray(String[]::new))));
  }

  /**
   * This name with suffixes such as {@code files}, if it is a table's, and if the short form that
   * the user typed cannot mean a table in a namespace of the same name.
   */
  public Optional<ResolvedName> followedBy(List<String> suffixes) {
    if (suffixes.isEmpty()
        || !suffixes.stream().allMatch(TableFinder::isSuffix)
        || !(catalog instanceof SeracCatalog serac)
        || serac.namespaceExists(new String[] {identifier.name()})
        || serac.find(SeracCatalog.nameOf(identifier)).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        in(catalog, Stream.concat(parts().stream().skip(1), suffixes.stream()).toList()));
  }

  /** The catalog, the levels of the namespace, and the last name. */
  public List<String> parts() {
    List<String> parts = new ArrayList<>(List.of(identifier.namespace()));
    parts.add(0, catalog.name());
    parts.add(identifier.name());
    return parts;
  }

  public boolean isSerac() {
    return catalog instanceof SeracCatalog;
  }

  public SeracCatalog serac() {
    if (catalog instanceof SeracCatalog serac) {
      return serac;
    }
    throw new SeracException(SeracException.Kind.INVALID_INPUT, whyNotSerac());
  }

  public String whyNotSerac() {
    return String.format(
        "%s is in the catalog %s, which is not Serac's. Start the name with a catalog whose class is %s.",
        this, catalog.name(), SeracCatalog.class.getName());
  }

  /** The table of this name, at its latest commit. */
  public Table load() {
    return serac().loadWhole(identifier);
  }

  /** The name that a table gets if it is created under this one. */
  public TableName toCreate() {
    return serac().newName(identifier);
  }

  /** Makes Spark recompute whatever it has cached from the table. */
  public void refreshCachedData(SparkSession spark) {
    if (!spark.sharedState().cacheManager().isEmpty()) {
      spark.catalog().refreshTable(toString());
    }
  }

  /** The whole name, quoted for SQL. */
  @Override
  public String toString() {
    return SparkTransforms.reference(parts()).describe();
  }
}
