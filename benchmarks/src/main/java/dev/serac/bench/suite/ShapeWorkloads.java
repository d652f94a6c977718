package dev.serac.bench.suite;

import static dev.serac.bench.engine.Step.execute;
import static dev.serac.bench.engine.Step.perform;
import static dev.serac.bench.engine.Step.scan;

import dev.serac.bench.engine.Engine;
import dev.serac.bench.engine.Fixture;
import dev.serac.bench.engine.Step;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A write and a full scan of each of several kinds of table, all unlike {@code lineitem}. */
final class ShapeWorkloads {
  private static final int PARTITIONS = 2000;

  private static final Step SPARSE =
      generate(
          "sparse",
          40_000,
          IntStream.range(1, 300)
              .mapToObj(
                  i ->
                      "IF(pmod(hash(id, %1$d), 20) = 0, %2$s, NULL) AS c%1$d"
                          .formatted(
                              i, List.of("id * 7", "id / 8", "string(id % 1000)").get(i % 3)))
              .collect(Collectors.joining(", ")));

  /** Pieces of 0.5 to 3.5 KB from 8 MB of text. Spark cuts bytes faster than characters. */
  private static final Step STRINGS =
      generate(
          "strings",
          80_000,
          """
          string(substring(
            (SELECT binary(rpad(concat_ws(' ', collect_list(l_comment)), 8000000, max(l_comment)))
              FROM (SELECT l_comment FROM source.lineitem LIMIT 300000)),
            1 + pmod(hash(id), 7990000), 500 + pmod(hash(id, 1), 3000))) AS body""");

  private static final Step DOUBLES =
      generate(
          "doubles",
          1_500_000,
          """
          rand(1) AS uniform, randn(2) AS normal, exp(randn(3) * 5) AS skewed, sin(id / 1000) AS wave,
          round(rand(4) * 1000, 2) AS price, round(randn(5) * 8 + 15, 1) AS temperature""");

  private static final Step DECIMALS =
      generate(
          "decimals",
          1_000_000,
          """
          CAST(CAST(xxhash64(id) AS DECIMAL(19, 0)) * 1234567890123456789 AS DECIMAL(38, 0)) AS whole,
          CAST(xxhash64(id, 1) * 1.234567890123456789 AS DECIMAL(38, 18)) AS fraction,
          CAST(pmod(hash(id), 10000000) * 0.01 AS DECIMAL(38, 10)) AS amount,
          CAST(id % 50 AS DECIMAL(38, 10)) AS quantity""");

  private static final Step NESTED =
      generate(
          "deep",
          250_000,
          """
          named_struct('user', named_struct('name', concat('user-', id % 9999), 'home',
              named_struct('city', named_struct('code', id % 300, 'area', IF(id % 7 = 0, NULL, id / 3)))),
            'visits', transform(sequence(0, id % 4), v -> named_struct('at', id + v, 'pages',
              map(concat('page-', (id + v) % 40), transform(sequence(0, (id + v) % 3), c ->
                named_struct('x', hash(id, v, c) % 2000, 'tags', array(c, v))))))) AS profile""");

  private static final Step PARTITIONED =
      perform(
          s ->
              generate(
                      "partitioned",
                      500_000,
                      "rand(1) AS reading, md5(string(id)) AS token, int(id %% %d) AS part"
                          .formatted(Math.min(PARTITIONS, s.scaled(PARTITIONS))))
                  .run(s));

  /** By default Apache Iceberg opens all the files at once, which overflows a 3 GB heap. */
  private static final Step CREATE_PARTITIONED =
      execute("CREATE TABLE shape PARTITIONED BY (part) AS SELECT * FROM source.partitioned")
          .except(
              Engine.ICEBERG,
              execute(
                  """
                  CREATE TABLE shape PARTITIONED BY (part)
                  TBLPROPERTIES ('write.spark.fanout.enabled' = 'false')
                  AS SELECT * FROM source.partitioned"""));

  static final List<Workload> ALL =
      Stream.of(
              shape("sparse", "300 columns, 95% null", SPARSE, "sparse", "zstd"),
              shape("strings", "long strings", STRINGS, "strings", "zstd"),
              shape("doubles", "doubles", DOUBLES, "doubles", "zstd"),
              shape("decimals", "decimals of 38 digits", DECIMALS, "decimals", "zstd"),
              shape("deep", "deep nesting", NESTED, "deep", "zstd"),
              shape("snappy", "lineitem, snappy", Fixtures.SAMPLE_SOURCE, "sample", "snappy"),
              shape("gzip", "lineitem, gzip", Fixtures.SAMPLE_SOURCE, "sample", "gzip"),
              shape("doubles-gzip", "doubles, gzip", DOUBLES, "doubles", "gzip"),
              writeAndRead(
                  "partitions",
                  "2,000 partitions",
                  Pace.REWRITE,
                  PARTITIONED.then(CREATE_PARTITIONED)))
          .flatMap(List::stream)
          .toList();

  private ShapeWorkloads() {}

  /** Defines a source of {@code id} and more columns. */
  private static Step generate(String name, long rowsAtScaleOne, String columns) {
    return perform(
        s ->
            s.defineSource(
                name,
                "SELECT id, %s FROM range(0, %d, 1, %d)"
                    .formatted(columns, s.scaled(rowsAtScaleOne), Math.max(2, s.scaled(2)))));
  }

  /** Iceberg tables take their codec from a property, and the others from the session. */
  private static List<Workload> shape(
      String name, String title, Step defineSource, String source, String codec) {
    return writeAndRead(
        name,
        title,
        Pace.CHANGE,
        defineSource
            .then(perform(s -> s.conf().set("spark.sql.parquet.compression.codec", codec)))
            .then(
                execute(
                    """
                    CREATE TABLE shape TBLPROPERTIES ('write.parquet.compression-codec' = '%s')
                    AS SELECT * FROM source.%s"""
                        .formatted(codec, source))));
  }

  private static List<Workload> writeAndRead(
      String name, String title, Pace writePace, Step create) {
    Step digest = Fixtures.digest("shape");
    return List.of(
        new Workload(
                "shape." + name + ".write",
                "Write " + title,
                2,
                writePace,
                Engines.TABLE_WRITERS,
                Fixtures.EMPTY,
                create)
            .checkedBy(digest),
        new Workload(
                "shape." + name + ".read",
                "Read " + title,
                1,
                Pace.QUERY,
                Engines.WRITERS,
                Fixture.of("shape-" + name, create),
                scan("SELECT * FROM shape"))
            .checkedBy(digest));
  }
}
