package dev.serac.sql.procedure;

import static dev.serac.sql.procedure.Parameter.DRY_RUN;
import static dev.serac.sql.procedure.Parameter.TABLE;

import dev.serac.catalog.Table;
import dev.serac.maintain.DistinctCounts;
import dev.serac.maintain.PartitionStatistics;
import dev.serac.maintain.check.TableCheck;
import dev.serac.maintain.manifests.ManifestRewrite;
import dev.serac.maintain.paths.PathRewrite;
import dev.serac.maintain.paths.Relocation;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.Versions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** The procedures that check, summarise or rewrite a table's metadata. */
final class MetadataProcedures {
  private static final Parameter<Integer> SPEC_ID = Parameter.integer("spec_id");
  private static final Parameter<Long> SNAPSHOT_ID = Parameter.bigint("snapshot_id");
  private static final Parameter<Boolean> DEEP = Parameter.flag("deep");
  private static final Parameter<String> SOURCE = Parameter.text("source_prefix").required();
  private static final Parameter<String> TARGET = Parameter.text("target_prefix").required();
  private static final Parameter<String> START = Parameter.text("start_version");
  private static final Parameter<String> END = Parameter.text("end_version");
  private static final Parameter<String> STAGING = Parameter.text("staging_location");
  private static final Parameter<Boolean> FILE_LIST = Parameter.flag("create_file_list");
  private static final Parameter<List<String>> COLUMNS = Parameter.text("columns").array();

  static final List<Procedure> ALL =
      List.of(
          new Procedure(
                  "rewrite_manifests",
                  List.of(TABLE, Parameter.flag("use_caching"), SPEC_ID),
                  "rewritten_manifests_count INT, added_manifests_count INT",
                  MetadataProcedures::rewriteManifests)
              .extendedBy(DRY_RUN, "rewritten_bytes BIGINT"),
          new Procedure(
              "compute_partition_stats",
              List.of(TABLE, SNAPSHOT_ID),
              "partition_statistics_file STRING",
              MetadataProcedures::computePartitionStatistics),
          new Procedure(
              "rewrite_table_path",
              List.of(TABLE, SOURCE, TARGET, START, END, STAGING, FILE_LIST),
              """
              latest_version STRING, file_list_location STRING,
              rewritten_manifest_file_paths_count INT, rewritten_delete_file_paths_count INT
              """,
              MetadataProcedures::rewritePaths),
          new Procedure(
              "check_table",
              List.of(TABLE, DEEP),
              "severity STRING, kind STRING, file STRING, detail STRING, remedy STRING",
              MetadataProcedures::check),
          new Procedure(
              "compute_table_stats",
              List.of(TABLE, SNAPSHOT_ID, COLUMNS),
              "statistics_file STRING",
              MetadataProcedures::computeTableStatistics));

  private MetadataProcedures() {}

  private static List<Row> rewriteManifests(Call call) {
    int specId = call.find(SPEC_ID).orElse(call.table().metadata().spec().id());
    ManifestRewrite.Result result =
        new ManifestRewrite(call.table(), specId, call.workers("Rewrite manifests"))
            .run(call.isSet(DRY_RUN));
    return List.of(RowFactory.create(result.rewritten(), result.added(), result.rewrittenBytes()));
  }

  private static Optional<Snapshot> snapshot(Call call) {
    TableMetadata table = call.table().metadata();
    return call.find(SNAPSHOT_ID).map(id -> Versions.byId(table, id)).or(table::currentSnapshot);
  }

  private static List<Row> computeTableStatistics(Call call) {
    DistinctCounts counts =
        new DistinctCounts(
            call.table(),
            call.workers("Count distinct values"),
            call.spark().leafNodeDefaultParallelism());
    return snapshot(call).stream()
        .map(snapshot -> counts.compute(snapshot, call.find(COLUMNS).orElse(List.of())))
        .map(file -> RowFactory.create(file.path()))
        .toList();
  }

  private static List<Row> computePartitionStatistics(Call call) {
    PartitionStatistics statistics =
        new PartitionStatistics(call.table(), call.workers("Sum partitions"));
    return snapshot(call)
        .flatMap(statistics::of)
        .map(file -> RowFactory.create(file.path()))
        .stream()
        .toList();
  }

  private static List<Row> rewritePaths(Call call) {
    Table table = call.table();
    String staging =
        call.find(STAGING)
            .orElse(table.metadata().metadataPath("copy-table-staging-" + UUID.randomUUID()));
    Relocation relocation = new Relocation(call.get(SOURCE), call.get(TARGET), staging);
    PathRewrite.Result result =
        new PathRewrite(table, relocation, call.workers("Rewrite paths"))
            .run(call.find(START).orElse(null), call.find(END).orElse(null));
    String list = "N/A";
    if (call.find(FILE_LIST).orElse(true)) {
      list = relocation.staging() + "file-list";
      result.writeList(table.storage(), list);
    }
    return List.of(
        RowFactory.create(result.latestVersion(), list, result.manifests(), result.deleteFiles()));
  }

  private static List<Row> check(Call call) {
    return new TableCheck(call.table(), call.workers("Check"))
        .run(call.isSet(DEEP)).stream()
            .map(
                found ->
                    RowFactory.create(
                        found.kind().isDamage() ? "error" : "advice",
                        found.kind().name().toLowerCase(Locale.ROOT),
                        found.file(),
                        found.detail(),
                        found.remedy()))
            .toList();
  }
}
