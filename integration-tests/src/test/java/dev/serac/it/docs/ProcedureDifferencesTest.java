package dev.serac.it.docs;

import dev.serac.filter.Truth;
import dev.serac.maintain.compact.Compaction;
import dev.serac.spark.ResolvedName;
import dev.serac.storage.Workers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.spark.actions.SparkActions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the differences in procedures that docs/switching.md lists, on both engines. */
@Tag("external")
class ProcedureDifferencesTest {
  private static final String EXPIRE =
      "CALL $c.system.expire_snapshots('$t', TIMESTAMP '2999-01-01')";

  @ParameterizedTest
  @MethodSource({"maintenance", "imports"})
  void isAsDocumented(Difference difference) {
    difference.check();
  }

  static Stream<Difference> maintenance() {
    return Stream.of(
        new Difference(
            "A conflict in one group",
            ProcedureDifferencesTest::compactBesideADelete,
            "fails: Cannot commit rewrite",
            "[[3]]"),
        new Difference(
            "`rewrite_data_files` with `sort`",
            engine ->
                engine
                    .given("CREATE TABLE $t AS SELECT id % 3 AS a FROM range(0, 6, 1, 2)")
                    .run(
                        "CALL $c.system.rewrite_data_files('$t', 'sort', 'a', map('min-file-size-bytes', '0'))")
                    .get(0)
                    .get(0),
            "0",
            "2"),
        new Difference(
            "Position delete files that",
            engine -> {
              String call = "CALL $c.system.rewrite_position_delete_files('$t')";
              return engine
                  .given(
                      "CREATE TABLE $t TBLPROPERTIES ('write.delete.mode' = 'merge-on-read') AS SELECT id FROM range(0, 10, 1, 5)",
                      "DELETE FROM $t WHERE id % 2 = 0")
                  .run(call, call)
                  .get(0)
                  .get(0);
            },
            "5",
            "0"),
        new Difference(
            "`remove_orphan_files`",
            engine -> {
              engine.given("CREATE TABLE $t (a INT)");
              Path inner = engine.folder().resolve("inner");
              Engine.serac().query("SELECT 1 AS a").write().format("serac").save(inner.toString());
              return removesAnyOf(engine, inner);
            },
            "true",
            "false"),
        new Difference(
            "`remove_orphan_files`",
            engine -> {
              engine.given("CREATE TABLE $t (a INT)", "CREATE TABLE $t_source AS SELECT 1 AS a");
              Path checkpoint = engine.folder().resolve("checkpoint");
              engine.stream(
                  engine.session.readStream().table(engine.table + "_source"),
                  engine.table,
                  checkpoint);
              return removesAnyOf(engine, checkpoint);
            },
            "true",
            "false"),
        new Difference(
            "`DROP TABLE` without `PURGE`",
            engine -> {
              engine.run("CREATE TABLE $t AS SELECT 1 AS a", "DROP TABLE $t");
              return Files.exists(engine.folder().resolve("data"));
            },
            "false",
            "true"),
        new Difference(
            "`compute_partition_stats`",
            engine -> {
              String call = "CALL $c.system.compute_partition_stats('$t')";
              Object file =
                  engine
                      .run(
                          "CREATE TABLE $t PARTITIONED BY (id) AS SELECT id FROM range(2)",
                          call,
                          "DELETE FROM $t WHERE id = 0",
                          call)
                      .get(0)
                      .get(0);
              return engine.session.read().parquet((String) file).count();
            },
            "2",
            "1"));
  }

  /** Two partitions of two files. One file gets a delete after the table was loaded. */
  private static Object compactBesideADelete(Engine engine) {
    String insert = "INSERT INTO $t SELECT id, id % 2 FROM range(4)";
    engine.given(
        "CREATE TABLE $t (id BIGINT, p BIGINT) PARTITIONED BY (p) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')",
        insert,
        insert.replace("(4)", "(4, 8)"));
    var theirs = engine.api();
    var ours =
        ResolvedName.of(
                engine.session, List.of(engine.table.replaceFirst("^\\w+", "serac").split("\\.")))
            .load();
    engine.given("DELETE FROM $t WHERE id = 0");
    Map<String, String> options = Map.of("rewrite-all", "true");
    if (engine.catalog.equals("apache")) {
      SparkActions.get(engine.session).rewriteDataFiles(theirs).options(options).execute();
    } else {
      new Compaction(ours, "main", Truth.TRUE, null, options, bytes -> Workers.LOCAL).run(false);
    }
    return engine.run("SELECT count(*) FROM $t.data_files");
  }

  private static boolean removesAnyOf(Engine engine, Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
      }
    }
    return !engine.run("CALL $c.system.remove_orphan_files('$t')").isEmpty();
  }

  static Stream<Difference> imports() {
    return Stream.of(
        new Difference(
            "Expiry or purge of data files",
            engine -> {
              engine.given("CREATE TABLE $t (a INT)").addFiles("parquet", "SELECT 1 AS a");
              return engine.run("DELETE FROM $t", EXPIRE).get(0).get(0);
            },
            "1",
            "0"),
        new Difference(
            "`changed_partition_count`",
            engine -> engine.given("CREATE TABLE $t (a INT)").addFiles("parquet", "SELECT 1 AS a"),
            "[[1, null]]",
            "[[1, 1]]"),
        new Difference(
            "Importing files whose column names",
            engine -> {
              engine
                  .given("CREATE TABLE $t (id INT, a INT)")
                  .addFiles("parquet", "SELECT 0 AS id, 1 AS A");
              return engine.run("SELECT a FROM $t");
            },
            "[[null]]",
            "[[1]]"),
        new Difference(
            "A column that takes a name",
            engine -> {
              engine
                  .given("CREATE TABLE $t (id INT, a INT)")
                  .addFiles("parquet", "SELECT 0 AS id, 1 AS a");
              return engine.run(
                  "ALTER TABLE $t DROP COLUMN a",
                  "ALTER TABLE $t ADD COLUMN a INT",
                  "SELECT a FROM $t");
            },
            "[[1]]",
            "[[null]]"));
  }
}
