package dev.serac.it.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Each call runs on two copies of one table, once through each library. Its snapshots, by sequence
 * number: 1 and 2 on main; 3, 4 (a dynamic overwrite) and 5 (a delete) staged on 2; 6 on the branch
 * {@code ahead}; 7 on main.
 */
class SnapshotProcedureTest extends SparkTest {
  private static String original;
  private static List<Snapshot> snapshots;

  @BeforeAll
  static void makeHistory() {
    original =
        createTable(
            "id INT, p STRING", "PARTITIONED BY (p) TBLPROPERTIES ('write.wap.enabled' = 'true')");
    sql("INSERT INTO %s VALUES (1, 'a')", original);
    sql("ALTER TABLE %s CREATE TAG first", original);
    sql("ALTER TABLE %s CREATE BRANCH behind RETAIN 9 DAYS", original);
    sql("INSERT INTO %s VALUES (2, 'b')", original);
    withConf("spark.wap.id", "added", () -> sql("INSERT INTO %s VALUES (3, 'a')", original));
    withConf(
        Map.of("spark.wap.id", "replaced", "spark.sql.sources.partitionOverwriteMode", "dynamic"),
        () -> sql("INSERT OVERWRITE %s VALUES (4, 'b')", original));
    withConf("spark.wap.id", "deleted", () -> sql("DELETE FROM %s WHERE p = 'a'", original));
    sql("ALTER TABLE %s CREATE BRANCH ahead", original);
    sql("INSERT INTO %s.branch_ahead VALUES (6, 'c')", original);
    sql("INSERT INTO %s VALUES (7, 'c')", original);
    snapshots = new ArrayList<>();
    load(original).snapshots().forEach(snapshots::add);
    snapshots.sort(Comparator.comparingLong(Snapshot::sequenceNumber));
  }

  private static long id(int sequenceNumber) {
    return snapshots.get(sequenceNumber - 1).snapshotId();
  }

  private static Table load(String table) {
    return new HadoopTables(spark.sparkContext().hadoopConfiguration())
        .load(folder(table).toString());
  }

  private static Path metadataFile() throws IOException {
    Path folder = folder(original).resolve("metadata");
    String version = Files.readString(folder.resolve("version-hint.text")).strip();
    return folder.resolve("v" + version + ".metadata.json");
  }

  /** A table in a folder of its own, with the original's history and files. */
  private static String copy() {
    String table = newTable();
    try {
      Files.writeString(
          Files.createDirectories(folder(table).resolve("metadata")).resolve("v1.metadata.json"),
          Files.readString(metadataFile()).replace(folder(original) + "\"", folder(table) + "\""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return table;
  }

  /** New snapshots have random ids, so each id gives way to its sequence number. */
  private static List<Object> outcome(String name, Dataset<Row> result) {
    Table table = load(name);
    Map<String, Object> refs = new TreeMap<>();
    table
        .refs()
        .forEach(
            (key, ref) -> refs.put(key, row(number(table, ref.snapshotId()), ref.maxRefAgeMs())));
    Snapshot head = table.currentSnapshot();
    return row(
        List.of(result.columns()),
        rows(result).stream().map(r -> r.stream().map(v -> number(table, v)).toList()).toList(),
        refs,
        table.history().stream().map(entry -> number(table, entry.snapshotId())).toList(),
        head.operation(),
        Stream.of("source-snapshot-id", "published-wap-id", "total-records")
            .map(head.summary()::get)
            .toList(),
        rows("SELECT * FROM %s", apache(name)).stream().map(Object::toString).sorted().toList());
  }

  private static Object number(Table table, Object value) {
    return value instanceof Long id && table.snapshot(id) != null
        ? "#" + table.snapshot(id).sequenceNumber()
        : value;
  }

  /** In a call, {@code TABLE} stands for the table's name. */
  private static void assertActsLikeApache(String... calls) {
    String ours = copy();
    String theirs = copy();
    for (String call : calls) {
      Dataset<Row> ourResult = call(ours, call);
      Dataset<Row> theirResult =
          apacheSql("CALL apache.system." + call.replace("TABLE", "'" + apache(theirs) + "'"));
      assertThat(outcome(ours, ourResult)).as(call).isEqualTo(outcome(theirs, theirResult));
    }
    sql("INSERT INTO %s VALUES (9, 'z')", apache(ours));
    assertThat(column("SELECT id FROM %s WHERE p = 'z'", ours)).containsExactly(9);
  }

  private static Dataset<Row> call(String table, String call) {
    return sql("CALL serac.system." + call.replace("TABLE", "'" + table + "'"));
  }

  @Test
  void movingMainEqualsApacheIcebergs() {
    Instant beforeSecond = Instant.ofEpochMilli(snapshots.get(1).timestampMillis());
    assertActsLikeApache(
        "ancestors_of(TABLE)",
        "ancestors_of(TABLE, " + id(6) + ")",
        "rollback_to_snapshot(TABLE, " + id(2) + ")",
        "rollback_to_timestamp(TABLE, TIMESTAMP '" + beforeSecond + "')",
        "set_current_snapshot(TABLE, " + id(4) + ")",
        "set_current_snapshot(table => TABLE, ref => 'first')",
        "fast_forward(TABLE, 'main', 'ahead')",
        "fast_forward(TABLE, 'behind', 'main')",
        "fast_forward(TABLE, 'fresh', 'first')");
  }

  @Test
  void publishingEqualsApacheIcebergs() {
    assertActsLikeApache(
        "publish_changes(TABLE, 'added')",
        "cherrypick_snapshot(TABLE, " + id(4) + ")",
        "cherrypick_snapshot(TABLE, " + id(6) + ")",
        "rollback_to_snapshot(TABLE, " + id(2) + ")",
        "publish_changes(TABLE, 'deleted')");
  }

  @Test
  void movesThatWouldLoseOrRepeatCommitsAreRefused() {
    String table = copy();
    call(table, "publish_changes(TABLE, 'added')");
    sql("INSERT INTO %s VALUES (8, 'b')", table);

    Map.of(
            "publish_changes(TABLE, 'added')",
            "already published",
            "cherrypick_snapshot(TABLE, " + id(1) + ")",
            "already published",
            "publish_changes(TABLE, 'deleted')",
            "neither an append",
            "publish_changes(TABLE, 'replaced')",
            table,
            "publish_changes(TABLE, 'typo')",
            "wap.id 'typo'",
            "rollback_to_snapshot(TABLE, " + id(6) + ")",
            "not an ancestor",
            "rollback_to_timestamp(TABLE, '2001-01-01')",
            "no snapshot that old",
            "fast_forward(TABLE, 'main', 'ahead')",
            "commits that ahead lacks",
            "fast_forward(TABLE, 'first', 'main')",
            "is a tag",
            "set_current_snapshot(TABLE)",
            "either")
        .forEach(
            (call, error) ->
                assertThatThrownBy(() -> call(table, call)).hasMessageContaining(error));

    assertThat(column("SELECT id FROM %s ORDER BY id", table)).containsExactly(1, 2, 3, 7, 8);
  }

  @Test
  void registeringEqualsApacheIcebergs() throws IOException {
    String ours = newTable();
    String theirs = apache(newTable());
    String call = "CALL %s.system.register_table('%s', '%s')";

    assertThat(rows(call, "serac", ours, metadataFile()))
        .isEqualTo(rows(apacheSql(call, "apache", theirs, metadataFile())))
        .containsExactly(row(id(7), 3L, 3L));
    assertThat(column("SELECT id FROM %s", apache(ours))).containsExactlyInAnyOrder(1, 2, 7);
    assertThatThrownBy(() -> sql(call, "serac", ours, metadataFile()))
        .hasMessageContaining("already exists");
  }

  @Test
  void argumentsAreConstantExpressionsInAnyLetterCase() {
    String table = copy();
    String name = table.substring("serac.".length());

    assertThat(
            rows(
                "call serac.SYSTEM.Rollback_To_Timestamp(concat('%s', ''), `TIMESTAMP` => now() + INTERVAL 7 DAYS);",
                name))
        .containsExactly(row(id(7), id(7)));
    assertThat(rows("CALL serac.system.ancestors_of(snapshot_id => NULL, TABLE => '%s')", name))
        .hasSize(3);
    assertThat(
            rows(
                spark.sql(
                    "CALL serac.system.ancestors_of(:name, :id)",
                    Map.of("name", name, "id", Long.toString(id(2))))))
        .hasSize(2);
  }

  @Test
  void aMisusedProcedureGivesItsSignature() {
    for (String arguments :
        List.of(
            "TABLE",
            "TABLE, snapshot => 1",
            "TABLE, 1, 2",
            "snapshot_id => 1, TABLE",
            "TABLE, table => 'x'")) {
      assertThatThrownBy(() -> call(original, "rollback_to_snapshot(" + arguments + ")"))
          .isInstanceOf(ParseException.class)
          .hasMessageContaining("rollback_to_snapshot(table STRING, snapshot_id BIGINT)");
    }
    for (String value : List.of("1.5", "'one'", "NULL", "(SELECT max(id) FROM range(3))")) {
      assertThatThrownBy(() -> call(original, "rollback_to_snapshot(TABLE, " + value + ")"))
          .hasMessageContainingAll("snapshot_id", "BIGINT");
    }
    assertThatThrownBy(() -> call(original, "rollback_to_timestamp(TABLE, 1800000000000)"))
        .hasMessageContaining("type TIMESTAMP");
    assertThatThrownBy(() -> call(original, "roll_back(TABLE)"))
        .hasMessageContaining("rollback_to_snapshot");
    assertThatThrownBy(() -> call(newTable(), "ancestors_of(TABLE)"))
        .isInstanceOf(NoSuchTableException.class);
    assertThatThrownBy(() -> call(apache(original), "ancestors_of(TABLE)"))
        .hasMessageContaining("not in the catalog serac");
  }
}
