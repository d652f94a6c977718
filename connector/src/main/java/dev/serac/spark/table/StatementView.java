package dev.serac.spark.table;

import dev.serac.catalog.Table;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.jspecify.annotations.Nullable;

/**
 * A loaded table, as the statement now being planned should see it: at its latest commit, and at
 * the same commit in all of the statement's scans.
 *
 * <p>A DataFrame, a temporary view or a cached plan keeps a table long after it was loaded, so the
 * first scan of each statement asks the catalog again. Spark's planning tracker tells statements
 * apart.
 */
final class StatementView {
  private static final Map<QueryPlanningTracker, Map<List<Object>, Table>> PINNED =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static volatile WeakReference<QueryPlanningTracker> latestLoader =
      new WeakReference<>(null);

  private final Table loaded;
  private final WeakReference<QueryPlanningTracker> loader = new WeakReference<>(statement());

  private StatementView(Table loaded) {
    this.loaded = loaded;
  }

  /** The view of a table that the catalog has just given. */
  static StatementView of(Table loaded) {
    StatementView view = new StatementView(loaded);
    latestLoader = view.loader;
    return view;
  }

  Table current() {
    QueryPlanningTracker statement = statement();
    if (statement == null) {
      return loaded.refresh();
    }
    // The usual query has just loaded the table itself, and is spared a second round trip.
    boolean isFresh = statement == loader.get() && statement == latestLoader.get();
    return PINNED
        .computeIfAbsent(statement, key -> new HashMap<>())
        .computeIfAbsent(identity(), key -> isFresh ? loaded : loaded.refresh());
  }

  /** Equal for all loads of one table. */
  List<Object> identity() {
    return List.of(loaded.catalog().name(), loaded.name(), loaded.metadata().uuid());
  }

  private static @Nullable QueryPlanningTracker statement() {
    QueryPlanningTracker tracker = QueryPlanningTracker.get().getOrElse(() -> null);
    return tracker instanceof StepTracker step ? step.statement() : tracker;
  }
}
