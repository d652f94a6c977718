package dev.serac.spark;

import dev.serac.catalog.file.FileCatalog;
import dev.serac.error.SeracException;
import dev.serac.spark.convert.SparkErrors;
import dev.serac.spark.table.Selector;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SessionConfigSupport;
import org.apache.spark.sql.connector.catalog.SupportsCatalogOptions;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** {@code format("serac")}: finds the table that {@code load} or {@code save} names. */
public class SeracSource
    implements DataSourceRegister, SupportsCatalogOptions, SessionConfigSupport, RelationProvider {

  @Override
  public String shortName() {
    return "serac";
  }

  @Override
  public String keyPrefix() {
    return "iceberg";
  }

  @Override
  public Identifier extractIdentifier(CaseInsensitiveStringMap options) {
    return resolve(options).identifier();
  }

  @Override
  public String extractCatalog(CaseInsensitiveStringMap options) {
    return resolve(options).catalog().name();
  }

  /** A branch is left to the scan, since it has the table's own schema. */
  @Override
  public Optional<String> extractTimeTravelVersion(CaseInsensitiveStringMap options) {
    return Selector.ofOptions(options)
        .filter(chosen -> chosen.kind() != Selector.Kind.BRANCH)
        .filter(chosen -> chosen.kind() != Selector.Kind.AT_TIMESTAMP)
        .map(Selector::value);
  }

  @Override
  public Optional<String> extractTimeTravelTimestamp(CaseInsensitiveStringMap options) {
    return Selector.ofOptions(options)
        .filter(chosen -> chosen.kind() == Selector.Kind.AT_TIMESTAMP)
        .map(chosen -> chosen.time().toString());
  }

  /** Null, since {@link #getTable} needs no schema and loading the table twice would be waste. */
  @Override
  public @Nullable StructType inferSchema(CaseInsensitiveStringMap options) {
    return null;
  }

  /** Only streams come this way. */
  @Override
  public Table getTable(StructType schema, Transform[] partitions, Map<String, String> options) {
    ResolvedName name = resolve(new CaseInsensitiveStringMap(options));
    return name.serac()
        .find(SeracCatalog.nameOf(name.identifier()))
        .orElseThrow(() -> SparkErrors.unchecked(new NoSuchTableException(name.identifier())));
  }

  /**
   * Spark's last resort, for a path that holds no table and for a table that its own catalog made
   * {@code USING iceberg}.
   */
  @Override
  public BaseRelation createRelation(
      SQLContext context, scala.collection.immutable.Map<String, String> options) {
    throw SparkErrors.unchecked(
        new NoSuchTableException(
            "[TABLE_OR_VIEW_NOT_FOUND] There is no Iceberg table at %s. Check the path. A table in spark_catalog needs spark.sql.catalog.spark_catalog=%s."
                .formatted(
                    options.getOrElse("path", () -> "its location"),
                    SeracSessionCatalog.class.getName()),
            Option.empty()));
  }

  private static ResolvedName resolve(CaseInsensitiveStringMap options) {
    String text = options.get("path");
    if (text == null) {
      throw SeracException.invalid(
          "No table was named. Give load or save one table's name, folder or metadata file.");
    }
    SparkSession spark = SparkSession.active();
    if (text.contains("/") && !text.contains("`")) {

      String warehouse = spark.conf().get("spark.sql.warehouse.dir");
      return new ResolvedName(
          implicitCatalog(
              spark,
              "serac_paths",
              PathCatalog.class,
              Map.of("type", "hadoop", "warehouse", warehouse)),
          SeracCatalog.identifierOf(FileCatalog.atPath(text)));
    }
    CatalogManager catalogs = spark.sessionState().catalogManager();
    ResolvedName name = ResolvedName.parse(spark, text, catalogs.currentCatalog());
    if (!name.isSerac() && isHiveMetastore(spark, name.catalog())) {
      return new ResolvedName(
          implicitCatalog(spark, "serac_hive", SeracCatalog.class, Map.of("type", "hive")),
          name.identifier());
    }
    return new ResolvedName(name.serac(), name.identifier());
  }

  /** Spark's own catalog cannot load the Iceberg tables in its metastore, but ours can. */
  private static boolean isHiveMetastore(SparkSession spark, CatalogPlugin catalog) {
    return catalog.name().equals(CatalogManager.SESSION_CATALOG_NAME())
        && spark.conf().get("spark.sql.catalogImplementation").equals("hive");
  }

  private static CatalogPlugin implicitCatalog(
      SparkSession spark, String name, Class<?> type, Map<String, String> options) {
    String key = "spark.sql.catalog." + name;
    options.forEach((option, value) -> spark.conf().set(key + "." + option, value));
    spark.conf().set(key, type.getName());
    return spark.sessionState().catalogManager().catalog(name);
  }
}
