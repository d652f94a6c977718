package dev.serac.spark.read;

import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.scan.ScanFile;
import dev.serac.schema.Field;
import dev.serac.schema.StructType;
import dev.serac.spark.convert.SparkFilters;
import dev.serac.spark.convert.SparkTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** Takes what Spark offers to push down, in Spark's order: filters, aggregates, limit, columns. */
public class SeracScanBuilder
    implements SupportsPushDownV2Filters,
        SupportsPushDownAggregates,
        SupportsPushDownLimit,
        SupportsPushDownRequiredColumns {
  private final ScanSource source;
  private final ReadOptions options;
  private Selection selection;
  private Predicate[] pushed = {};
  private StructType projection;
  private @Nullable AggregateScan aggregates;
  private @Nullable Function<String, MicroBatchStream> streams;

  /** A scan that Spark may yet turn into a stream, which is made from its checkpoint's folder. */
  public SeracScanBuilder(
      ScanSource source,
      CaseInsensitiveStringMap options,
      Function<String, MicroBatchStream> streams) {
    this(source, options, Truth.TRUE);
    this.streams = streams;
  }

  /** A scan that may leave out the rows which fail {@code restriction}, whatever Spark asks for. */
  public SeracScanBuilder(ScanSource source, CaseInsensitiveStringMap options, Filter restriction) {
    this.source = source;
    this.options = ReadOptions.of(options, source.metadata().settings());
    this.selection = new Selection(source, restriction, Selection.UNLIMITED);
    this.projection = source.schema().struct();
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    List<Predicate> useful = new ArrayList<>();
    List<Predicate> inexact = new ArrayList<>();
    List<Filter> filters = new ArrayList<>();
    for (Predicate predicate : predicates) {
      Filter filter = SparkFilters.exact(source.schema(), predicate).orElse(null);
      if (filter == null) {
        inexact.add(predicate);
        filter = SparkFilters.inclusive(source.schema(), predicate);
      }
      if (filter != Truth.TRUE) {
        useful.add(predicate);
        filters.add(filter);
      }
    }
    pushed = useful.toArray(Predicate[]::new);
    selection = selection.narrow(Filter.and(filters));
    // Spark need not check again what is true of every planned row, which frees aggregates and
    // limits.
    boolean decided = selection.plan().files().stream().allMatch(ScanFile::allRowsMatch);
    return decided ? inexact.toArray(Predicate[]::new) : predicates;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return Arrays.copyOf(pushed, pushed.length);
  }

  @Override
  public boolean supportCompletePushDown(Aggregation aggregation) {
    aggregates =
        options.pushAggregates() ? AggregateScan.of(selection, aggregation).orElse(null) : null;
    return aggregates != null;
  }

  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    return aggregates != null;
  }

  @Override
  public boolean pushLimit(int limit) {
    selection = selection.limit(limit);
    return true;
  }

  @Override
  public void pruneColumns(org.apache.spark.sql.types.StructType required) {
    List<Field> available = new ArrayList<>(source.schema().columns());
    available.addAll(source.metadataColumns());
    projection = SparkTypes.project(available, required);
  }

  @Override
  public Scan build() {
    return aggregates != null ? aggregates : new SeracScan(selection, projection, options, streams);
  }

  protected final StructType projection() {
    return projection;
  }

  /** The filter that decides which rows the scan may skip. */
  protected final Filter filter() {
    return selection.filter();
  }
}
