package dev.serac.spark.write;

import dev.serac.commit.Marker;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.settings.Settings;
import java.util.List;
import java.util.Map;

/** One micro-batch of a streaming query, whose id stays the same across restarts. */
record Epoch(String queryId, long id) {
  private static final String QUERY_ID = "spark.sql.streaming.queryId";
  private static final String EPOCH_ID = "spark.sql.streaming.epochId";

  Marker marker() {
    return new Marker("stream." + queryId, id);
  }

  /** The entries of the snapshot's summary, which are all that Apache Iceberg goes by. */
  Map<String, String> labels() {
    return Map.of(QUERY_ID, queryId, EPOCH_ID, Long.toString(id));
  }

  /** Whether a snapshot on any branch has this epoch or a later one, with or without a marker. */
  boolean isInHistoryOf(TableMetadata table) {
    List<Snapshot> snapshots = table.snapshots();
    for (int i = snapshots.size() - 1; i >= 0; i--) {
      Map<String, String> summary = snapshots.get(i).summary();
      if (queryId.equals(summary.get(QUERY_ID))) {
        return new Settings(summary).findLong(EPOCH_ID).filter(last -> last >= id).isPresent();
      }
    }
    return false;
  }
}
