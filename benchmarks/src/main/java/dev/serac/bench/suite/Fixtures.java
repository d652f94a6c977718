package dev.serac.bench.suite;

import static dev.serac.bench.engine.Step.execute;
import static dev.serac.bench.engine.Step.perform;
import static dev.serac.bench.engine.Step.query;

import dev.serac.bench.engine.Engine;
import dev.serac.bench.engine.Fixture;
import dev.serac.bench.engine.Folders;
import dev.serac.bench.engine.IcebergApi;
import dev.serac.bench.engine.Session;
import dev.serac.bench.engine.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.stream.IntStream;

/** The tables that workloads run on. After changing one, rename it or run with --rebuild. */
final class Fixtures {
  static final Fixture EMPTY = Fixture.of("empty", Step.NOTHING);

  static final Fixture LINEITEM = Fixture.of("lineitem", load("lineitem"));

  /** Names the columns, since some engines move a partition column to the end. */
  static final Step LINEITEM_DIGEST =
      query(
          """
          SELECT count(*), sum(hash(l_orderkey, l_partkey, l_suppkey, l_linenumber, l_quantity,
            l_extendedprice, l_discount, l_tax, l_returnflag, l_linestatus, l_shipdate,
            l_commitdate, l_receiptdate, l_shipinstruct, l_shipmode, l_comment))
          FROM lineitem""");

  /** Defines {@code source.sample}, a tenth of lineitem. */
  static final Step SAMPLE_SOURCE =
      perform(
          s ->
              s.defineSource(
                  "sample", "SELECT * FROM source.lineitem WHERE pmod(hash(l_orderkey), 10) = 0"));

  static final Fixture SAMPLE =
      Fixture.of(
          "sample",
          SAMPLE_SOURCE.then(execute("CREATE TABLE lineitem AS SELECT * FROM source.sample")));

  /** One row of lineitem in a hundred, from all over the table. A tenth of them have new keys. */
  private static final String CHANGES =
      """
      SELECT IF(l_orderkey % 1000 = 1, -l_orderkey, l_orderkey) AS l_orderkey, l_partkey, l_suppkey,
        l_linenumber, l_quantity + 1 AS l_quantity, l_extendedprice, l_discount, l_tax,
        l_returnflag, l_linestatus, l_shipdate, l_commitdate, l_receiptdate, l_shipinstruct,
        l_shipmode, l_comment
      FROM source.lineitem WHERE l_orderkey % 100 = 1""";

  static final Step MERGE =
      perform(s -> s.defineSource("changes", CHANGES))
          .then(
              execute(
                  """
          MERGE INTO lineitem t USING source.changes s
          ON t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber
          WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"""));

  /** Each engine ignores the other's properties. */
  static final Step ENABLE_VECTORS =
      execute(
          """
          ALTER TABLE lineitem SET TBLPROPERTIES ('format-version' = '3',
            'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read',
            'write.merge.mode' = 'merge-on-read', 'delta.enableDeletionVectors' = 'true')""");

  static final Fixture WITH_VECTORS = LINEITEM.derive("vectors", ENABLE_VECTORS);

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
          perform(
              s ->
                  s.sql(
                      "CREATE TABLE events AS SELECT id, 'info' AS level FROM range(0, %1$d, 1, %1$d)"
                          .formatted(s.scaled(300)))));

  static final Fixture EVENTS =
      Fixture.of("events", execute("CREATE TABLE events (id BIGINT, level STRING)"));

  static final Step INSERT_EVENT = execute("INSERT INTO events VALUES (1, 'info')");

  static final Fixture HISTORY =
      EVENTS.derive(
          "history",
          INSERT_EVENT.times(s -> s.scaledHistory(300)).then(perform(Fixtures::leaveOrphans)));

  static final Fixture MANY_PARTITIONS =
      Fixture.of(
          "many-partitions",
          perform(
              s ->
                  s.sql(
                      "CREATE TABLE events PARTITIONED BY (id) AS SELECT id, 'info' AS level FROM range(%d)"
                          .formatted(s.scaled(200)))));

  static final Fixture MANY_FILES =
      Fixture.of("many-files", perform(s -> IcebergApi.createManyFiles(s)));

  static final Step APPEND_FILE = perform(s -> s.api("events").append());

  static final Fixture MANY_SNAPSHOTS =
      EVENTS.derive("many-snapshots", APPEND_FILE.times(s -> s.scaledHistory(1000)));

  private Fixtures() {}

  /** The number of a table's rows, and a hash of them all. */
  static Step digest(String table) {
    return query("SELECT count(*), sum(hash(*)) FROM " + table);
  }

  /** Creates a TPC-H table. Above scale 1 it adopts the source's files, which saves minutes. */
  static Step load(String table) {
    String create = "CREATE TABLE %1$s AS SELECT * FROM source.%1$s".formatted(table);
    return perform(
        session -> {
          if (session.scale() <= 1) {
            session.sql(create);
          } else if (session.engine().hasFileCatalog()) {
            session.sql(create + " LIMIT 0");
            session.sql(
                "CALL system.add_files('db.%s', '`parquet`.`%s`')"
                    .formatted(table, session.sourceFolder(table)));
          } else {
            session.sql("SELECT * FROM source." + table);
            Folders.mirror(session.sourceFolder(table), session.folder(table));
            if (session.engine() == Engine.DELTA) {
              session.sql("CONVERT TO DELTA parquet.`%s`".formatted(session.folder(table)));
            }
          }
        });
  }

  private static void leaveOrphans(Session session) throws IOException {
    for (int i = 0; i < 10; i++) {
      Files.setLastModifiedTime(
          Files.createFile(session.folder("events").resolve("data/orphan-" + i + ".parquet")),
          FileTime.fromMillis(0));
    }
  }
}
