package dev.serac.sql.procedure;

import static dev.serac.sql.procedure.Parameter.DRY_RUN;
import static dev.serac.sql.procedure.Parameter.TABLE;

import dev.serac.data.sort.Clustering;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.maintain.Upkeep;
import dev.serac.maintain.compact.Compaction;
import dev.serac.maintain.compact.DeleteCompaction;
import dev.serac.maintain.compact.Rewritten;
import dev.serac.metadata.Ref;
import dev.serac.partition.Plain;
import dev.serac.partition.SortOrder;
import dev.serac.schema.Schema;
import dev.serac.settings.Settings;
import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.convert.syntax.Orderings;
import dev.serac.spark.convert.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.Transform;
import org.jspecify.annotations.Nullable;

/** The procedures that rewrite data and delete files, and the one that runs all maintenance. */
final class CompactionProcedures {
  private static final Parameter<String> STRATEGY = Parameter.text("strategy");
  private static final Parameter<String> SORT_ORDER = Parameter.text("sort_order");
  private static final Parameter<Map<String, String>> OPTIONS = Parameter.map("options");
  private static final Parameter<String> WHERE = Parameter.text("where");
  private static final Parameter<String> BRANCH = Parameter.text("branch");

  private enum Strategy {
    BINPACK,
    SORT
  }

  static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "rewrite_data_files",
              List.of(TABLE, STRATEGY, SORT_ORDER, OPTIONS, WHERE, BRANCH, DRY_RUN),
              """
              rewritten_data_files_count INT, added_data_files_count INT, rewritten_bytes_count BIGINT,
              failed_data_files_count INT, removed_delete_files_count INT
              """,
              CompactionProcedures::rewriteData),
          new Procedure(
              "rewrite_position_delete_files",
              List.of(TABLE, OPTIONS, WHERE, DRY_RUN),
              """
              rewritten_delete_files_count INT, added_delete_files_count INT,
              rewritten_bytes_count BIGINT, added_bytes_count BIGINT
              """,
              CompactionProcedures::rewriteDeletes),
          new Procedure(
              "maintain",
              List.of(TABLE, DRY_RUN),
              "step STRING, outcome STRING, files BIGINT, bytes BIGINT",
              CompactionProcedures::maintain));

  private CompactionProcedures() {}

  private static List<Row> rewriteData(Call call) {
    Rewritten result =
        new Compaction(
                call.table(),
                call.find(BRANCH).orElse(Ref.MAIN),
                where(call),
                clustering(call),
                call.find(OPTIONS).orElse(Map.of()),
                call.workers("Compact data files"))
            .run(call.isSet(DRY_RUN));
    return List.of(
        RowFactory.create(
            result.files(),
            result.addedFiles(),
            result.bytes(),
            result.failedFiles(),
            result.droppedDeleteFiles()));
  }

  private static List<Row> rewriteDeletes(Call call) {
    Rewritten result =
        new DeleteCompaction(
                call.table(),
                where(call),
                call.find(OPTIONS).orElse(Map.of()),
                call.workers("Compact position deletes"))
            .run(call.isSet(DRY_RUN));
    return List.of(
        RowFactory.create(
            result.files(), result.addedFiles(), result.bytes(), result.addedBytes()));
  }

  private static List<Row> maintain(Call call) {
    return new Upkeep(call.table(), call.workers("Maintain"), call.isSet(DRY_RUN))
        .run().stream()
            .map(step -> RowFactory.create(step.name(), step.outcome(), step.files(), step.bytes()))
            .toList();
  }

  private static Filter where(Call call) {
    Schema schema = call.table().metadata().schema();
    return call.find(WHERE)
        .map(text -> SqlConditions.parse(call.spark(), schema, text))
        .orElse(Truth.TRUE);
  }

  private static @Nullable Clustering clustering(Call call) {
    Optional<String> text = call.find(SORT_ORDER);
    String name = call.find(STRATEGY).orElse(text.isPresent() ? "sort" : "binpack");
    if (new Settings(Map.of(STRATEGY.name(), name)).choice(STRATEGY.name(), Strategy.SORT)
        == Strategy.BINPACK) {
      if (text.isPresent()) {
        throw SeracException.invalid(
            "The strategy binpack does not sort. Use sort, or leave sort_order out.");
      }
      return null;
    }
    if (text.isPresent()) {
      return parse(text.get(), call.table().metadata().schema());
    }
    SortOrder order = call.table().metadata().sortOrder();
    if (!order.isSorted()) {
      throw SeracException.invalid(
          "Table %s has no sort order. Give sort_order, or set one with ALTER TABLE ... WRITE ORDERED BY.",
          call.table());
    }
    return Clustering.sortedBy(order.keys());
  }

  /** Reads sort keys, of which the last may be {@code zorder(column, ...)}. */
  private static Clustering parse(String text, Schema schema) {
    List<SortOrder.Key> keys = new ArrayList<>();
    List<SortOrder.Key> curve = new ArrayList<>();
    for (var key : Tokens.readAll(text, Orderings::sortKeys)) {
      Transform term = (Transform) key.expression();
      if (term.name().equalsIgnoreCase("zorder")
          && term.references().length == term.arguments().length) {
        for (NamedReference column : term.references()) {
          int fieldId = schema.require(List.of(column.fieldNames())).field().id();
          curve.add(new SortOrder.Key(fieldId, Plain.IDENTITY, false, true));
        }
      } else if (curve.isEmpty()) {
        keys.add(SparkTransforms.fromSpark(key, schema));
      } else {
        throw SeracException.invalid(
            "The sort order %s goes on after zorder. Put zorder last.", text);
      }
    }
    return new Clustering(keys, curve);
  }
}
