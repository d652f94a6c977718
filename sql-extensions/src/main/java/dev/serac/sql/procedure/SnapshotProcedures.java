package dev.serac.sql.procedure;

import static dev.serac.sql.procedure.Parameter.TABLE;

import dev.serac.error.SeracException;
import dev.serac.maintain.BranchMoves;
import dev.serac.maintain.CherryPick;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.Versions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** The procedures that move through a table's history, and write no data. */
final class SnapshotProcedures {
  private static final Parameter<Long> SNAPSHOT_ID = Parameter.bigint("snapshot_id");
  private static final Parameter<Instant> TIMESTAMP = Parameter.timestamp("timestamp").required();
  private static final Parameter<String> REF = Parameter.text("ref");
  private static final Parameter<String> BRANCH = Parameter.text("branch").required();
  private static final Parameter<String> TO = Parameter.text("to").required();
  private static final Parameter<String> WAP_ID = Parameter.text("wap_id").required();

  private static final String MOVED = "previous_snapshot_id BIGINT, current_snapshot_id BIGINT";
  private static final String PICKED = "source_snapshot_id BIGINT, current_snapshot_id BIGINT";

  static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "rollback_to_snapshot",
              List.of(TABLE, SNAPSHOT_ID.required()),
              MOVED,
              call -> moved(BranchMoves.rollBack(call.table(), call.get(SNAPSHOT_ID)))),
          new Procedure(
              "rollback_to_timestamp",
              List.of(TABLE, TIMESTAMP),
              MOVED,
              call -> moved(BranchMoves.rollBack(call.table(), call.get(TIMESTAMP)))),
          new Procedure(
              "set_current_snapshot",
              List.of(TABLE, SNAPSHOT_ID, REF),
              MOVED,
              SnapshotProcedures::setCurrent),
          new Procedure(
              "fast_forward",
              List.of(TABLE, BRANCH, TO),
              "branch_updated STRING, previous_ref BIGINT, updated_ref BIGINT",
              SnapshotProcedures::fastForward),
          new Procedure(
              "cherrypick_snapshot",
              List.of(TABLE, SNAPSHOT_ID.required()),
              PICKED,
              call -> pick(call, Versions.byId(call.table().metadata(), call.get(SNAPSHOT_ID)))),
          new Procedure(
              "publish_changes",
              List.of(TABLE, WAP_ID),
              PICKED,
              call -> pick(call, CherryPick.staged(call.table(), call.get(WAP_ID)))),
          new Procedure(
              "ancestors_of",
              List.of(TABLE, SNAPSHOT_ID),
              "snapshot_id BIGINT, timestamp BIGINT",
              SnapshotProcedures::ancestors));

  private SnapshotProcedures() {}

  private static List<Row> moved(BranchMoves.Move move) {
    return List.of(RowFactory.create(move.from(), move.to()));
  }

  private static List<Row> setCurrent(Call call) {
    Optional<Long> id = call.find(SNAPSHOT_ID);
    if (id.isPresent() == call.find(REF).isPresent()) {
      throw SeracException.invalid("Give set_current_snapshot either snapshot_id or ref.");
    }
    return moved(
        BranchMoves.setCurrent(
            call.table(),
            table ->
                id.isPresent()
                    ? Versions.byId(table, id.get())
                    : Versions.byRef(table, call.get(REF))));
  }

  private static List<Row> fastForward(Call call) {
    BranchMoves.Move move = BranchMoves.fastForward(call.table(), call.get(BRANCH), call.get(TO));
    return List.of(RowFactory.create(call.get(BRANCH), move.from(), move.to()));
  }

  private static List<Row> pick(Call call, Snapshot source) {
    return List.of(RowFactory.create(source.id(), CherryPick.run(call.table(), source)));
  }

  private static List<Row> ancestors(Call call) {
    TableMetadata table = call.table().metadata();
    return call
        .find(SNAPSHOT_ID)
        .map(id -> table.ancestors(Versions.byId(table, id)))
        .orElseGet(() -> Versions.mainLine(table))
        .stream()
        .map(snapshot -> RowFactory.create(snapshot.id(), snapshot.timestampMillis()))
        .toList();
  }
}
