package dev.serac.sql.procedure;

import dev.serac.error.SeracException;
import dev.serac.metadata.TableDefinition;
import dev.serac.spark.ResolvedName;
import dev.serac.spark.convert.SparkErrors;
import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.ddl.Definitions;
import dev.serac.spark.job.ForeignFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.LogicalExpressions;
import org.apache.spark.sql.connector.expressions.Transform;
import scala.Option;
import scala.collection.JavaConverters;

/** A Hive or Spark table of files in Spark's own catalog, as the source of an import. */
record SessionTable(SparkSession spark, CatalogTable table) {
  /** What the metastore notes about a table's storage, which means nothing to an Iceberg table. */
  private static final Set<String> STORAGE_PROPERTIES =
      Set.of("path", "transient_lastDdlTime", "serialization.format");

  static SessionTable load(SparkSession spark, ResolvedName name) {
    String[] namespace = name.identifier().namespace();
    if (!name.catalog().name().equals(CatalogManager.SESSION_CATALOG_NAME())
        || namespace.length != 1) {
      throw SeracException.invalid(
          "%s cannot be imported. Name a Hive, Parquet, ORC or Avro table as spark_catalog.database.table.",
          name);
    }
    SessionTable source =
        load(spark, new TableIdentifier(name.identifier().name(), Option.apply(namespace[0])));
    if (source.table.tableType().equals(CatalogTableType.VIEW())
        || source.table.properties().contains("metadata_location")
        || source.table.properties().get("transactional").exists("true"::equalsIgnoreCase)) {
      throw SeracException.invalid(
          "%s is a view, a transactional Hive table or already an Iceberg table. Copy it with CREATE TABLE AS SELECT.",
          name);
    }
    ForeignFiles.formatOf(source.table);
    return source;
  }

  private static SessionTable load(SparkSession spark, TableIdentifier name) {
    try {
      return new SessionTable(spark, spark.sessionState().catalog().getTableMetadata(name));
    } catch (AnalysisException e) {
      throw SparkErrors.unchecked(e);
    }
  }

  String location() {
    return new Path(table.location()).toString();
  }

  ForeignFiles files() {
    return ForeignFiles.ofTable(spark, table);
  }

  /** An Iceberg table with this one's columns, partitions and properties, and some more. */
  TableDefinition definition(Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(JavaConverters.mapAsJavaMap(table.properties()));
    properties.keySet().removeAll(STORAGE_PROPERTIES);
    table.comment().foreach(comment -> properties.put(TableCatalog.PROP_COMMENT, comment));
    properties.putAll(more);
    Transform[] partitions =
        JavaConverters.seqAsJavaList(table.partitionColumnNames()).stream()
            .map(column -> LogicalExpressions.identity(SparkTransforms.reference(List.of(column))))
            .toArray(Transform[]::new);
    return Definitions.of(table.schema(), partitions, properties);
  }

  /**
   * Spark moves a managed table's files when it is renamed, and deletes them when it is dropped.
   */
  SessionTable withType(CatalogTableType type) {
    if (!type.equals(table.tableType())) {
      spark
          .sessionState()
          .catalog()
          .alterTable(
              table.copy(
                  table.identifier(),
                  type,
                  table.storage(),
                  table.schema(),
                  table.provider(),
                  table.partitionColumnNames(),
                  table.bucketSpec(),
                  table.owner(),
                  table.createTime(),
                  table.lastAccessTime(),
                  table.createVersion(),
                  table.properties(),
                  table.stats(),
                  table.viewText(),
                  table.comment(),
                  table.unsupportedFeatures(),
                  table.tracksPartitionsInCatalog(),
                  table.schemaPreservesCase(),
                  table.ignoredProperties(),
                  table.viewOriginalText()));
    }
    return load(spark, table.identifier());
  }

  SessionTable renamedTo(String name) {
    TableIdentifier renamed = new TableIdentifier(name, table.identifier().database());
    spark.catalog().uncacheTable(table.identifier().quotedString());
    spark.sessionState().catalog().refreshTable(table.identifier());
    spark.sessionState().catalog().renameTable(table.identifier(), renamed);
    return load(spark, renamed);
  }

  /** Gives the table back the name and the type that it had. */
  void restore(SessionTable original) {
    TableIdentifier name = original.table.identifier();
    (name.equals(table.identifier()) ? this : renamedTo(name.table()))
        .withType(original.table.tableType());
  }

  void drop() {
    spark.sessionState().catalog().refreshTable(table.identifier());
    spark.sessionState().catalog().dropTable(table.identifier(), false, false);
  }
}
