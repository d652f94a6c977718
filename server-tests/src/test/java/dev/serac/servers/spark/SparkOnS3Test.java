package dev.serac.servers.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.loopback.Program;
import dev.serac.loopback.Relay;
import dev.serac.loopback.RestServer;
import dev.serac.loopback.Seaweed;
import dev.serac.manifest.Manifests;
import dev.serac.schema.Json;
import dev.serac.servers.Servers;
import dev.serac.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.S3Client;

@Tag("external")
class SparkOnS3Test extends ServerSparkTest {
  private static final String SERAC = "dev.serac.spark.SeracCatalog";
  private static final Relay S3 = Servers.seaweed().relay();

  private final Path folder = Program.scratch("catalog");

  private static Settings onS3(String scheme) {
    return new Settings(
            scheme.equals("s3") ? Seaweed.sdkSettings(S3.url()) : Seaweed.s3aSettings(S3.url()))
        .with(Map.of("warehouse", scheme + "://" + Seaweed.BUCKET + "/" + Servers.newName()));
  }

  private String jdbcCatalog(String scheme) {
    return addCatalog(
        SERAC,
        onS3(scheme)
            .with(Map.of("type", "jdbc", "uri", "jdbc:sqlite:" + folder.resolve("db")))
            .values());
  }

  /** What S3 was asked while a statement ran, such as "PUT manifest". */
  private static List<String> requestsOf(String statement, Object... args) {
    S3.takeRequests();
    sql(statement, args);
    return S3.takeRequests().stream().map(SparkOnS3Test::describe).toList();
  }

  /**
   * How many round trips a statement waits for. A stall can only add some, so it is the least of
   * three.
   */
  private static int roundsOf(String statement, Object... args) {
    S3.delayEachRequest(Duration.ofMillis(100));
    try {
      return IntStream.range(0, 3)
          .map(
              run -> {
                S3.takeRounds();
                sql(statement, args);
                return S3.takeRounds();
              })
          .min()
          .orElseThrow();
    } finally {
      S3.delayEachRequest(Duration.ZERO);
    }
  }

  private static String describe(String request) {
    String[] words = request.split(" ");
    if (words[1].contains("list-type")) {
      return "LIST";
    }
    return words[0]
        + " "
        + words[1]
            .replaceFirst(".*/snap-.*", "manifest-list")
            .replaceFirst(".*\\.avro", "manifest")
            .replaceFirst(".*\\.metadata\\.json", "metadata")
            .replaceFirst(".*version-hint.*", "hint")
            .replaceFirst(".*\\.parquet", "data");
  }

  @Test
  void aSmallCommitThroughJdbcOnlyWrites() {
    String table = jdbcCatalog("s3") + ".db.t";
    sql("CREATE TABLE %s USING serac AS SELECT 1 AS id", table);

    assertThat(requestsOf("INSERT INTO %s VALUES (2)", table))
        .containsExactlyInAnyOrder("PUT data", "PUT manifest", "PUT manifest-list", "PUT metadata");
    assertThat(roundsOf("INSERT INTO %s VALUES (3)", table)).isEqualTo(2);
  }

  @Test
  void aSmallCommitToTheFileCatalogNeitherListsNorRenames() {
    String table = addCatalog(SERAC, onS3("s3").with(Map.of("type", "hadoop")).values()) + ".db.t";
    sql("CREATE TABLE %s USING serac AS SELECT 1 AS id", table);

    // A load is two rounds: the hint, then that version together with a check for the next.
    List<String> load = List.of("GET hint", "GET metadata", "HEAD metadata", "HEAD metadata");
    assertThat(requestsOf("EXPLAIN SELECT * FROM %s", table))
        .containsExactlyInAnyOrderElementsOf(load);
    assertThat(requestsOf("INSERT INTO %s VALUES (2)", table))
        .containsOnlyOnce(
            "PUT data", "PUT manifest", "PUT manifest-list", "PUT metadata", "PUT hint")
        .doesNotContain("LIST")
        .hasSize(5 + 2 * load.size() + 2);
    assertThat(roundsOf("INSERT INTO %s VALUES (3)", table)).isEqualTo(8);
  }

  @Test
  void aPlanReadsEachManifestOnceAndALookUpOnlyItsPages() {
    String table = jdbcCatalog("s3") + ".db.t";
    sql("CREATE TABLE %s (id BIGINT, text STRING) USING serac", table);
    for (int start : List.of(0, 200_000)) {
      sql(
          "INSERT INTO %s SELECT id, md5(string(id)) FROM RANGE(%d, %d, 1, 1)",
          table, start, start + 200_000);
    }
    String lookUp = "SELECT text FROM " + table + " WHERE id = 7";
    Manifests.clearCache();

    assertThat(requestsOf("EXPLAIN " + lookUp))
        .containsExactly("GET manifest-list", "GET manifest", "GET manifest");
    assertThat(requestsOf(lookUp))
        .as("the footer, then the pages")
        .containsExactly("GET data", "GET data");
    assertThat(sql(lookUp)).containsExactly("8f14e45fceea167a5a36dedd4bea2543");
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3", "s3a"})
  void theObjectStorageLayoutIsWrittenChangedAndPurgedWithNoRename(String scheme) {
    String catalog = jdbcCatalog(scheme);
    String table = catalog + ".db.t";
    S3.takeRequests();
    sql(
        "CREATE TABLE %s USING serac PARTITIONED BY (p) TBLPROPERTIES ('write.object-storage.enabled' = 'true') AS SELECT id, concat('a b/', id %% 2) AS p FROM RANGE(6)",
        table);
    sql("DELETE FROM %s WHERE id = 1", table);

    assertThat(sql("SELECT p, sum(id) FROM %s GROUP BY p", table))
        .containsExactlyInAnyOrder("a b/0 6", "a b/1 8");
    assertThat(sql("SELECT _file FROM %s", table))
        .allMatch(file -> file.matches(scheme + "://.*/data/[01]{4}/.*"));
    assertThat(S3.takeRequests()).noneMatch(request -> request.contains("x-amz-copy-source"));
    for (String shown :
        List.of("EXPLAIN EXTENDED SELECT * FROM", "DESCRIBE EXTENDED", "SHOW CREATE TABLE")) {
      assertThat(sql("%s %s", shown, table)).noneMatch(line -> line.contains(Seaweed.SECRET));
    }

    String prefix =
        SPARK.conf().get("spark.sql.catalog." + catalog + ".warehouse").replaceFirst(".*/", "")
            + "/";
    sql("DROP TABLE %s PURGE", table);
    try (S3Client client = Servers.seaweed().client()) {
      assertThat(
              client.listObjectsV2(list -> list.bucket(Seaweed.BUCKET).prefix(prefix)).contents())
          .allMatch(object -> object.key().endsWith("/"));
    }
  }

  @Test
  void aStreamResumesOnTheFileCatalog() throws Exception {
    copyByStream(addCatalog(SERAC, onS3("s3").with(Map.of("type", "hadoop")).values()));
  }

  @Test
  void aStreamResumesThroughRest() throws Exception {
    try (RestServer server = new RestServer(onS3("s3").values())) {
      copyByStream(
          addCatalog(SERAC, onS3("s3").with(Map.of("type", "rest", "uri", server.url())).values()));
    }
  }

  private void copyByStream(String catalog) throws Exception {
    sql("CREATE NAMESPACE %s.db", catalog);
    sql("CREATE TABLE %s.db.source (id BIGINT) USING serac", catalog);
    sql("CREATE TABLE %s.db.sink (id BIGINT) USING serac", catalog);
    for (int start : List.of(0, 2)) {
      sql("INSERT INTO %s.db.source SELECT id FROM RANGE(%d, %d)", catalog, start, start + 2);
      SPARK
          .readStream()
          .table(catalog + ".db.source")
          .writeStream()
          .trigger(Trigger.AvailableNow())
          .option("checkpointLocation", folder.resolve("checkpoint").toString())
          .toTable(catalog + ".db.sink")
          .awaitTermination();
    }

    assertThat(sql("SELECT id FROM %s.db.sink", catalog))
        .containsExactlyInAnyOrder("0", "1", "2", "3");
  }

  @Test
  void pyIcebergTakesTurnsThroughJdbc() throws Exception {
    takeTurns(jdbcCatalog("s3"), Map.of("type", "sql", "uri", "sqlite:///" + folder.resolve("db")));
  }

  @Test
  void pyIcebergTakesTurnsThroughRest() throws Exception {
    try (RestServer server = new RestServer(onS3("s3").values())) {
      Map<String, String> rest = Map.of("type", "rest", "uri", server.url());
      takeTurns(addCatalog(SERAC, onS3("s3").with(rest).values()), rest);
    }
  }

  private void takeTurns(String catalog, Map<String, String> forPython) throws Exception {
    sql("CREATE NAMESPACE %s.db", catalog);
    sql(
        """
        CREATE TABLE %s.db.from_serac USING serac PARTITIONED BY (kind) AS
        SELECT id, 'k' || id %% 2 AS kind, TIMESTAMP '2026-07-14 10:00:00' AS at, array('t' || id) AS tags FROM RANGE(4)""",
        catalog);
    Settings settings =
        onS3("s3")
            .only(key -> !key.equals("io-impl"))
            .with(forPython)
            // Without a region, PyArrow would ask Amazon for the bucket's.
            .with(
                Map.of(
                    "s3.region",
                    Seaweed.REGION,
                    "s3.request-timeout",
                    "120",
                    "s3.connect-timeout",
                    "120"));
    String printed =
        Program.start(
                folder,
                Servers.python(
                    "take_turn.py", catalog, Json.of(settings.values()).toString(), "db"))
            .output();

    assertThat(printed.lines().filter(line -> line.startsWith("row")))
        .containsExactly(
            "row 2 k0 2026-07-14T10:00:00+00:00 ['t2']",
            "row 3 k1 2026-07-14T10:00:00+00:00 ['t3']");
    String query = "SELECT id, kind, string(at), size(tags) FROM %s.db.%s WHERE id > 2";
    assertThat(sql(query, catalog, "from_python"))
        .containsExactlyInAnyOrder("8 py 2026-07-15 00:00:00 1", "9 null 2026-07-15 00:00:00 0");
    assertThat(sql(query, catalog, "from_serac"))
        .hasSize(3)
        .containsAll(sql(query, catalog, "from_python"));
  }
}
