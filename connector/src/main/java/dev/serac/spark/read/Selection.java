package dev.serac.spark.read;

import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.metadata.Snapshot;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.scan.ScanPlan;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a query wants of a table, and the files that hold them, planned at most once. */
final class Selection {
  static final int UNLIMITED = Integer.MAX_VALUE;

  private final ScanSource source;
  private final Filter filter;
  private final int limit;
  private @Nullable ScanPlan plan;

  Selection(ScanSource source, Filter filter, int limit) {
    this.source = source;
    this.filter = filter;
    this.limit = limit;
  }

  ScanSource source() {
    return source;
  }

  Filter filter() {
    return filter;
  }

  Selection narrow(Filter narrower) {
    return new Selection(source, Filter.and(filter, narrower), limit);
  }

  Selection limit(int rows) {
    return new Selection(source, filter, rows);
  }

  Scan scan() {
    return source.scan().filter(filter).forMatchingRowsOnly();
  }

  synchronized ScanPlan plan() {
    if (plan == null) {
      ScanPlan whole =
          scan().plan(bytes -> PlanningMode.workers(source, filter != Truth.TRUE, bytes));
      plan = limit == UNLIMITED ? whole : new ScanPlan(enough(whole.files()), whole.counts());
    }
    return plan;
  }

  /** The first files that certainly hold {@code limit} live, matching rows. */
  private List<ScanFile> enough(List<ScanFile> files) {
    long rows = 0;
    int taken = 0;
    for (; taken < files.size() && rows < limit; taken++) {
      rows += FileTotals.matchingRows(files.get(taken)).orElse(0);
    }
    return files.subList(0, taken);
  }

  /** What makes two selections give the same rows. */
  List<@Nullable Object> identity() {
    Snapshot snapshot = source.snapshot();
    return Arrays.asList(
        source.metadata().uuid(),
        source.metadata().location(),
        snapshot == null ? null : snapshot.id(),
        filter,
        limit);
  }

  @Override
  public String toString() {
    Snapshot snapshot = source.snapshot();
    return source.table().name()
        + (snapshot == null ? "" : ", snapshot: " + snapshot.id())
        + (filter == Truth.TRUE ? "" : ", filter: " + filter)
        + (limit == UNLIMITED ? "" : ", limit: " + limit);
  }
}
