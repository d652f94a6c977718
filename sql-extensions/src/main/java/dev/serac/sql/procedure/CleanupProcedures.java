package dev.serac.sql.procedure;

import static dev.serac.sql.procedure.Parameter.DRY_RUN;
import static dev.serac.sql.procedure.Parameter.TABLE;

import dev.serac.error.SeracException;
import dev.serac.maintain.Deletion;
import dev.serac.maintain.Reachable.Role;
import dev.serac.maintain.expire.Expiry;
import dev.serac.maintain.expire.Retention;
import dev.serac.maintain.orphans.OrphanRemoval;
import dev.serac.maintain.orphans.OrphanSearch;
import dev.serac.maintain.orphans.OrphanSearch.Mismatch;
import dev.serac.settings.Settings;
import dev.serac.storage.FileInfo;
import dev.serac.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;

/** The procedures that delete files. */
final class CleanupProcedures {
  private static final Parameter<Instant> OLDER_THAN = Parameter.timestamp("older_than");
  private static final Parameter<Integer> RETAIN_LAST = Parameter.integer("retain_last");
  private static final Parameter<Integer> CONCURRENCY = Parameter.integer("max_concurrent_deletes");
  private static final Parameter<Boolean> STREAM = Parameter.flag("stream_results");
  private static final Parameter<List<Long>> SNAPSHOT_IDS =
      Parameter.bigint("snapshot_ids").array();
  private static final Parameter<Boolean> CLEAN = Parameter.flag("clean_expired_metadata");
  private static final Parameter<String> LOCATION = Parameter.text("location");
  private static final Parameter<String> FILE_LIST = Parameter.text("file_list_view");
  private static final Parameter<Map<String, String>> SCHEMES = Parameter.map("equal_schemes");
  private static final Parameter<Map<String, String>> AUTHORITIES =
      Parameter.map("equal_authorities");
  private static final Parameter<String> MISMATCH = Parameter.text("prefix_mismatch_mode");
  private static final Parameter<Boolean> FLAT = Parameter.flag("prefix_listing");
  private static final Parameter<Boolean> WITH_SIZES = Parameter.flag("with_sizes");

  private static final Duration YOUNGEST_ORPHAN = Duration.ofHours(24);
  private static final int STREAMED_SAMPLE = 20_000;

  static final List<Procedure> ALL =
      List.of(
          new Procedure(
                  "expire_snapshots",
                  List.of(TABLE, OLDER_THAN, RETAIN_LAST, CONCURRENCY, STREAM, SNAPSHOT_IDS, CLEAN),
                  """
                  deleted_data_files_count BIGINT, deleted_position_delete_files_count BIGINT,
                  deleted_equality_delete_files_count BIGINT, deleted_manifest_files_count BIGINT,
                  deleted_manifest_lists_count BIGINT, deleted_statistics_files_count BIGINT
                  """,
                  CleanupProcedures::expire)
              .extendedBy(DRY_RUN, "deleted_bytes BIGINT"),
          new Procedure(
                  "remove_orphan_files",
                  List.of(
                      TABLE,
                      OLDER_THAN,
                      LOCATION,
                      DRY_RUN,
                      CONCURRENCY,
                      FILE_LIST,
                      SCHEMES,
                      AUTHORITIES,
                      MISMATCH,
                      FLAT,
                      STREAM),
                  "orphan_file_location STRING",
                  CleanupProcedures::removeOrphans)
              .extendedBy(WITH_SIZES, "size_in_bytes BIGINT"));

  private CleanupProcedures() {}

  private static List<Row> expire(Call call) {
    Retention retention =
        new Retention(
            call.find(OLDER_THAN).map(Instant::toEpochMilli).orElse(null),
            call.find(RETAIN_LAST).orElse(null),
            Set.copyOf(call.find(SNAPSHOT_IDS).orElse(List.of())),
            call.isSet(CLEAN));
    Deletion deletion = deletion(call);
    Expiry expiry = new Expiry(call.table(), retention, call.workers("Expire snapshots"));
    Expiry.Result result = call.isSet(DRY_RUN) ? expiry.run(true) : expiry.run(deletion);
    return List.of(
        RowFactory.create(
            result.count(Role.DATA),
            result.count(Role.POSITION_DELETES),
            result.count(Role.EQUALITY_DELETES),
            result.count(Role.MANIFEST),
            result.count(Role.MANIFEST_LIST),
            result.count(Role.STATISTICS),
            result.bytes()));
  }

  private static List<Row> removeOrphans(Call call) {
    Settings mode = new Settings(Map.of(MISMATCH.name(), call.find(MISMATCH).orElse("error")));
    OrphanSearch search =
        new OrphanSearch(
            cutoff(call).toEpochMilli(),
            call.find(LOCATION).orElse(null),
            call.find(FILE_LIST).map(view -> files(call, view)).orElse(null),
            call.isSet(FLAT),
            call.find(SCHEMES).orElse(Map.of()),
            call.find(AUTHORITIES).orElse(Map.of()),
            mode.choice(MISMATCH.name(), Mismatch.ERROR));
    Deletion deletion = deletion(call);
    OrphanRemoval removal =
        new OrphanRemoval(call.table(), search, call.workers("Find orphan files"));
    List<FileInfo> orphans = call.isSet(DRY_RUN) ? removal.run(true) : removal.run(deletion);
    return orphans.stream()
        .limit(call.isSet(STREAM) ? STREAMED_SAMPLE : Long.MAX_VALUE)
        .map(file -> RowFactory.create(file.path(), file.length() < 0 ? null : file.length()))
        .toList();
  }

  /** As in Apache Iceberg, a session that sets {@code spark.testing} may go below the limit. */
  private static Instant cutoff(Call call) {
    Instant now = Instant.now();
    Instant cutoff = call.find(OLDER_THAN).orElse(now.minus(OrphanSearch.DEFAULT_AGE));
    if (cutoff.isAfter(now.minus(YOUNGEST_ORPHAN))
        && !Boolean.parseBoolean(call.spark().conf().get("spark.testing", "false"))) {
      throw SeracException.invalid(
          "older_than is %s, so the files of writes that are still running could be deleted. Set it to at least 24 hours ago.",
          cutoff);
    }
    return cutoff;
  }

  private static List<FileInfo> files(Call call, String view) {
    Dataset<Row> listing = call.spark().table(view).select("file_path", "last_modified");
    if (!listing.schema().apply(1).dataType().equals(DataTypes.TimestampType)) {
      throw SeracException.invalid(
          "The column last_modified of %s is %s. Cast it to TIMESTAMP.",
          view, listing.schema().apply(1).dataType().sql());
    }
    return listing
        .na()
        .drop()
        .selectExpr("string(file_path)", "unix_millis(last_modified)")
        .collectAsList()
        .stream()
        .map(row -> new FileInfo(row.getString(0), Storage.UNKNOWN_LENGTH, row.getLong(1), false))
        .toList();
  }

  private static Deletion deletion(Call call) {
    int concurrency = call.find(CONCURRENCY).orElse(Deletion.DEFAULT.concurrency());
    if (concurrency < 1) {
      throw SeracException.invalid(
          "%s is %d. Set it to 1 or more.", CONCURRENCY.name(), concurrency);
    }
    return new Deletion(concurrency);
  }
}
