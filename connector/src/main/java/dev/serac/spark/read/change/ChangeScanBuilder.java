package dev.serac.spark.read.change;

import dev.serac.spark.read.ScanSource;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;

/** Takes Spark's filters and columns for a read of changes. */
public final class ChangeScanBuilder
    implements SupportsPushDownV2Filters, SupportsPushDownRequiredColumns {
  private final Supplier<ScanSource> latest;
  private ChangeQuery query;
  private Predicate[] pushed = {};

  /** Takes the way to the table's latest version, which a stream asks for again and again. */
  public ChangeScanBuilder(Supplier<ScanSource> latest, ChangeOptions options) {
    this.latest = latest;
    this.query = ChangeQuery.of(latest.get(), options);
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    ChangeQuery before = query;
    pushed =
        Arrays.stream(predicates)
            .filter(predicate -> !before.where(predicate).filter().equals(before.filter()))
            .toArray(Predicate[]::new);
    query = before.where(pushed);
    return predicates;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.clone();
  }

  @Override
  public void pruneColumns(StructType required) {
    query = query.select(required);
  }

  @Override
  public Scan build() {
    return new ChangeScan(query, latest);
  }
}
