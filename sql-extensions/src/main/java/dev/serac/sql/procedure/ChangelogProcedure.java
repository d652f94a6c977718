package dev.serac.sql.procedure;

import static dev.serac.sql.procedure.Parameter.TABLE;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.when;

import dev.serac.error.SeracException;
import dev.serac.scan.change.FileChange.Kind;
import dev.serac.schema.FieldPath;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.convert.syntax.Tokens;
import dev.serac.spark.read.change.ChangeOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;

/** {@code create_changelog_view}: a temporary view of the change feed, with updates paired. */
final class ChangelogProcedure {
  private static final Parameter<String> VIEW = Parameter.text("changelog_view");
  private static final Parameter<Map<String, String>> OPTIONS = Parameter.map("options");
  private static final Parameter<Boolean> COMPUTE_UPDATES = Parameter.flag("compute_updates");
  private static final Parameter<List<String>> IDENTIFIERS =
      Parameter.text("identifier_columns").array();
  private static final Parameter<Boolean> NET_CHANGES = Parameter.flag("net_changes");

  private static final String TYPE = ReservedFields.CHANGE_TYPE.name();

  static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "create_changelog_view",
              List.of(TABLE, VIEW, OPTIONS, COMPUTE_UPDATES, IDENTIFIERS, NET_CHANGES),
              "changelog_view STRING",
              ChangelogProcedure::createView));

  private ChangelogProcedure() {}

  private static List<Row> createView(Call call) {
    boolean pairs = call.find(COMPUTE_UPDATES).orElse(call.find(IDENTIFIERS).isPresent());
    if (pairs && call.isSet(NET_CHANGES)) {
      throw SeracException.invalid(
          "Cannot both pair the updates of %s and net its changes. Set compute_updates or net_changes to false.",
          call.table());
    }
    var reader = call.spark().read().options(call.find(OPTIONS).orElse(Map.of()));
    call.find(NET_CHANGES).ifPresent(net -> reader.option(ChangeOptions.NET_CHANGES, net));
    Dataset<Row> changes = reader.table(call.tableName() + ".changes");
    String view =
        call.find(VIEW).orElse("`" + call.table().name().name().replace("`", "``") + "_changes`");
    (pairs ? pairUpdates(call, changes) : changes).createOrReplaceTempView(view);
    return List.of(RowFactory.create(view));
  }

  /** A delete and an insert with the same identifier in one commit are an update. */
  private static Dataset<Row> pairUpdates(Call call, Dataset<Row> changes) {
    List<Column> identifier = identifier(call);
    boolean byRowId = identifier.isEmpty();
    Column rowId = col(ReservedFields.ROW_ID.name());
    List<Column> key = new ArrayList<>(byRowId ? List.of(rowId) : identifier);
    Column shown = struct(key.toArray(Column[]::new)).cast("string");
    key.add(col(ReservedFields.CHANGE_ORDINAL.name()));
    WindowSpec sameRow = Window.partitionBy(key.toArray(Column[]::new));
    Column isDelete = col(TYPE).equalTo(Kind.DELETE.name());
    Column deletes = count_if(isDelete).over(sameRow);
    Column inserts = count_if(col(TYPE).equalTo(Kind.INSERT.name())).over(sameRow);
    Column ambiguity =
        concat(
            lit("Cannot pair the updates of " + call.table() + ": snapshot "),
            col(ReservedFields.COMMIT_SNAPSHOT_ID.name()),
            lit(" changed several rows with the identifier "),
            shown,
            lit(". Give identifier_columns that are unique."));
    // Rows from before version 3 have no id.
    Column isUnpaired =
        deletes.equalTo(0).or(inserts.equalTo(0)).or(byRowId ? rowId.isNull() : lit(false));
    Column type =
        when(isUnpaired, col(TYPE))
            .when(deletes.plus(inserts).gt(2), raise_error(ambiguity))
            .when(isDelete, "UPDATE_BEFORE")
            .otherwise("UPDATE_AFTER");
    return changes.select(
        Arrays.stream(changes.columns())
            .map(name -> name.equals(TYPE) ? type.as(TYPE) : column(List.of(name)))
            .toArray(Column[]::new));
  }

  /** The columns that identify a row, or none if its row id does. */
  private static List<Column> identifier(Call call) {
    Schema schema = call.table().metadata().schema();
    List<FieldPath> fields =
        call.find(IDENTIFIERS)
            .filter(names -> !names.isEmpty())
            .map(names -> names.stream().map(name -> field(schema, name)).toList())
            .orElse(schema.identifierFieldIds().stream().map(schema::require).toList());
    if (fields.isEmpty() && call.table().metadata().formatVersion() < 3) {
      throw SeracException.invalid(
          "Cannot pair the updates of %s, which has neither identifier fields nor row ids. Give identifier_columns.",
          call.table());
    }
    return fields.stream().map(field -> column(field.names())).toList();
  }

  private static FieldPath field(Schema schema, String name) {
    return schema
        .find(List.of(name))
        .orElseGet(() -> schema.require(Tokens.readAll(name, Tokens::name)));
  }

  private static Column column(List<String> names) {
    return col(SparkTransforms.reference(names).describe());
  }
}
