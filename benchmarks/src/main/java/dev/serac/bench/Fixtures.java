package dev.serac.bench;

import static dev.serac.bench.Step.execute;
import static dev.serac.bench.Step.perform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.stream.IntStream;

/** The tables that workloads run on. After changing one, rename it or run with --rebuild. */
final class Fixtures {
  static final Fixture EMPTY = Fixture.of("empty", Step.NOTHING);

  static final Step CREATE_LINEITEM =
      execute("CREATE TABLE lineitem AS SELECT * FROM source.lineitem");

  static final Fixture LINEITEM = Fixture.of("lineitem", CREATE_LINEITEM);

  static final Step MERGE =
      execute(
          """
          MERGE INTO lineitem t USING source.changes s
          ON t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber
          WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *""");

  /** Each engine ignores the other's properties. */
  static final Fixture WITH_VECTORS =
      LINEITEM.derive(
          "vectors",
          execute(
              """
              ALTER TABLE lineitem SET TBLPROPERTIES ('format-version' = '3',
                'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read',
                'write.merge.mode' = 'merge-on-read', 'delta.enableDeletionVectors' = 'true')"""));

  static final Fixture DELETED =
      WITH_VECTORS.derive("deleted", execute("DELETE FROM lineitem WHERE l_quantity <= 3"));

  static final Fixture EQUALITY_DELETED =
      LINEITEM.derive("equality-deleted", perform(s -> IcebergApi.deleteOrdersByEquality(s)));

  static final Fixture ORC =
      Fixture.of(
          "orc",
          execute(
              """
              CREATE TABLE lineitem TBLPROPERTIES
                ('write.format.default' = 'orc', 'write.orc.compression-codec' = 'zstd')
              AS SELECT * FROM source.lineitem"""));

  static final Fixture NESTED =
      Fixture.of(
          "nested",
          execute(
              """
              CREATE TABLE nested AS SELECT l_orderkey,
                named_struct('quantity', l_quantity, 'price', l_extendedprice, 'mode', l_shipmode)
                  AS item,
                array(l_discount, l_tax) AS rates,
                map('part', l_partkey, 'supplier', l_suppkey) AS ids
              FROM source.lineitem"""));

  static final Fixture SIXTY_FILES =
      Fixture.of(
          "sixty-files",
          execute(
              """
              CREATE TABLE lineitem AS
              SELECT /*+ REPARTITION_BY_RANGE(60, l_orderkey) */ * FROM source.lineitem"""));

  static final Fixture TEN_FILES =
      Fixture.of(
          "ten-files",
          execute(
              """
              CREATE TABLE lineitem TBLPROPERTIES ('write.delete.mode' = 'merge-on-read',
                'write.delete.granularity' = 'partition') AS
              SELECT /*+ REPARTITION(10, l_orderkey) */ * FROM source.lineitem WHERE l_linenumber = 3"""));

  static final Fixture SIX_DELETE_FILES =
      TEN_FILES.derive(
          "six-delete-files",
          IntStream.rangeClosed(1, 6)
              .mapToObj(quantity -> execute("DELETE FROM lineitem WHERE l_quantity = " + quantity))
              .reduce(Step::then)
              .orElseThrow());

  static final Fixture TINY_FILES =
      Fixture.of(
          "tiny-files",
          execute("CREATE TABLE events AS SELECT id, 'info' AS level FROM range(0, 300, 1, 300)"));

  static final Fixture EVENTS =
      Fixture.of("events", execute("CREATE TABLE events (id BIGINT, level STRING)"));

  static final Step INSERT_EVENT = execute("INSERT INTO events VALUES (1, 'info')");

  static final Fixture HISTORY =
      EVENTS.derive("history", INSERT_EVENT.times(300).then(perform(Fixtures::leaveOrphans)));

  static final Fixture MANY_PARTITIONS =
      Fixture.of(
          "many-partitions",
          execute(
              "CREATE TABLE events PARTITIONED BY (id) AS SELECT id, 'info' AS level FROM range(200)"));

  static final Fixture MANY_FILES =
      Fixture.of("many-files", perform(s -> IcebergApi.createManyFiles(s)));

  static final Step APPEND_FILE = perform(s -> s.api("events").append());

  static final Fixture MANY_SNAPSHOTS = EVENTS.derive("many-snapshots", APPEND_FILE.times(1000));

  private Fixtures() {}

  private static void leaveOrphans(Session session) throws IOException {
    for (int i = 0; i < 10; i++) {
      Files.setLastModifiedTime(
          Files.createFile(session.folder("events").resolve("data/orphan-" + i + ".parquet")),
          FileTime.fromMillis(0));
    }
  }
}
