package dev.serac.spark.read.inspect;

import dev.serac.catalog.Table;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.inspect.Inspection;
import dev.serac.inspect.MetadataTable;
import dev.serac.metadata.Snapshot;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.spark.convert.SparkFilters;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.job.SparkWorkers;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.jspecify.annotations.Nullable;

/** Takes Spark's filters and columns for a metadata table. */
public final class MetadataScanBuilder
    implements SupportsPushDownV2Filters, SupportsPushDownRequiredColumns {
  private final Table table;
  private final MetadataTable kind;
  private final @Nullable Snapshot snapshot;
  private final Schema schema;
  private StructType projection;
  private List<Predicate> pushed = List.of();

  public MetadataScanBuilder(Table table, MetadataTable kind, @Nullable Snapshot snapshot) {
    this.table = table;
    this.kind = kind;
    this.snapshot = snapshot;
    this.schema = kind.schema(table.metadata());
    this.projection = schema.struct();
  }

  /** Tasks return only matching rows, so Spark is left with what a filter cannot say exactly. */
  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    pushed =
        Arrays.stream(predicates)
            .filter(predicate -> SparkFilters.inclusive(schema, predicate) != Truth.TRUE)
            .toList();
    return Arrays.stream(predicates)
        .filter(predicate -> SparkFilters.exact(schema, predicate).isEmpty())
        .toArray(Predicate[]::new);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.toArray(Predicate[]::new);
  }

  @Override
  public void pruneColumns(org.apache.spark.sql.types.StructType required) {
    projection = SparkTypes.project(schema.columns(), required);
  }

  @Override
  public Scan build() {
    Filter filter = SparkFilters.inclusive(schema, pushedPredicates());
    SparkSession spark = SparkSession.active();
    Inspection request =
        new Inspection(
            table.metadata(),
            table.storage(),
            snapshot,
            projection,
            filter,
            bytes -> SparkWorkers.forBytes(spark, "Read the manifests of " + table.name(), bytes));
    return new MetadataScan(table.name(), kind, request);
  }
}
