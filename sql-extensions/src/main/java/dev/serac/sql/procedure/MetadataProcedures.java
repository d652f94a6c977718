package dev.serac.sql.procedure;

import static dev.serac.sql.procedure.Parameter.DRY_RUN;
import static dev.serac.sql.procedure.Parameter.TABLE;

import dev.serac.maintain.PartitionStatistics;
import dev.serac.maintain.manifests.ManifestRewrite;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.Versions;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** The procedures that check, summarise or rewrite a table's metadata. */
final class MetadataProcedures {
  private static final Parameter<Integer> SPEC_ID = Parameter.integer("spec_id");
  private static final Parameter<Long> SNAPSHOT_ID = Parameter.bigint("snapshot_id");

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
              MetadataProcedures::computePartitionStatistics));

  private MetadataProcedures() {}

  private static List<Row> rewriteManifests(Call call) {
    int specId = call.find(SPEC_ID).orElse(call.table().metadata().spec().id());
    ManifestRewrite.Result result =
        new ManifestRewrite(call.table(), specId, call.workers("Rewrite manifests"))
            .run(call.isSet(DRY_RUN));
    return List.of(RowFactory.create(result.rewritten(), result.added(), result.rewrittenBytes()));
  }

  private static List<Row> computePartitionStatistics(Call call) {
    TableMetadata table = call.table().metadata();
    PartitionStatistics statistics =
        new PartitionStatistics(call.table(), call.workers("Sum partitions"));
    return call
        .find(SNAPSHOT_ID)
        .map(id -> Versions.byId(table, id))
        .or(table::currentSnapshot)
        .flatMap(statistics::of)
        .map(file -> RowFactory.create(file.path()))
        .stream()
        .toList();
  }
}
