package dev.serac.bench.suite;

import static dev.serac.bench.engine.Step.query;
import static dev.serac.bench.engine.Step.scan;

import dev.serac.bench.engine.Fixture;
import dev.serac.bench.engine.Step;
import java.util.List;

/** Every metadata table, read whole. The checks leave out paths, ids and sizes, which differ. */
final class InspectionWorkloads {
  private static final String FILES = "count(DISTINCT file_path), max(record_count)";
  private static final String ENTRIES = "count(DISTINCT data_file.file_path)";
  private static final String LIVE_FILES =
      "sum(added_data_files_count + existing_data_files_count)";

  static final List<Workload> ALL =
      List.of(
          ofHistory("snapshots", "count(*), count(parent_id), max(operation)"),
          ofHistory("history", "count_if(is_current_ancestor)"),
          ofHistory("refs", "max(name), max(type)"),
          ofHistory("metadata_log_entries", "count(*), max(latest_sequence_number)"),
          ofHistory("manifests", LIVE_FILES),
          ofHistory("all_manifests", LIVE_FILES),
          ofHistory("files", FILES),
          ofHistory("data_files", FILES),
          ofHistory("all_files", FILES),
          ofHistory("all_data_files", FILES),
          ofHistory("entries", ENTRIES),
          ofHistory("all_entries", ENTRIES),
          workload(
              "bounds",
              "Bounds from the files table, 300 snapshots",
              Fixtures.HISTORY,
              query(
                  "SELECT count(file_path), sum(record_count), max(readable_metrics.id.upper_bound) FROM db.events.files")),
          whole(
              "events",
              "partitions",
              "200 partitions",
              Fixtures.MANY_PARTITIONS,
              "count(*), sum(record_count), sum(partition.id)"),
          ofDeletes("delete_files", FILES),
          ofDeletes("all_delete_files", FILES),
          ofDeletes("position_deletes", "count(*), count(DISTINCT file_path)"));

  private InspectionWorkloads() {}

  private static Workload ofHistory(String kind, String summary) {
    return whole("events", kind, "300 snapshots", Fixtures.HISTORY, summary);
  }

  private static Workload ofDeletes(String kind, String summary) {
    return whole("lineitem", kind, "6 DELETEs", Fixtures.SIX_DELETE_FILES, summary);
  }

  private static Workload whole(
      String table, String kind, String size, Fixture fixture, String summary) {
    String from = " FROM db." + table + "." + kind;
    return workload(
            kind.replace('_', '-'),
            "The " + kind + " table, " + size,
            fixture,
            scan("SELECT *" + from))
        .checkedBy(query("SELECT " + summary + from));
  }

  private static Workload workload(String name, String title, Fixture fixture, Step action) {
    return new Workload(
        "inspect." + name, title, 1, Pace.CHANGE, Engines.ICEBERG_WRITERS, fixture, action);
  }
}
