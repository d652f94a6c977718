package dev.serac.spark;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.convert.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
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
    boolean hasCatalog = catalogs.isCatalogRegistered(parts.get(0));
    return new ResolvedName(
        hasCatalog ? catalogs.catalog(parts.get(0)) : home,
        Identifier.of(
            parts.subList(hasCatalog ? 1 : 0, last).toArray(String[]::new), parts.get(last)));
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

  /** Makes Spark recompute whatever it has cached from the table. */
  public void refreshCachedData(SparkSession spark) {
    if (!spark.sharedState().cacheManager().isEmpty()) {
      spark.catalog().refreshTable(toString());
    }
  }

  /** The whole name, quoted for SQL. */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>(List.of(identifier.namespace()));
    parts.add(0, catalog.name());
    parts.add(identifier.name());
    return SparkTransforms.reference(parts).describe();
  }
}
