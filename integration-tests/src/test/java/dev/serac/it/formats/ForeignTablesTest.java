package dev.serac.it.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.serac.it.SparkTest;
import dev.serac.schema.Bytes;
import dev.serac.schema.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that other engines wrote, against the results recorded beside them. */
@Tag("external")
class ForeignTablesTest extends SparkTest {
  private static final Path ROOT =
      Path.of(System.getProperty("serac.root"), "../shared/foreign-tables").normalize();
  private static final String AS_JSON =
      """
      to_json(struct(*), map('timestampFormat', "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
                             'timestampNTZFormat', "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"))""";

  static Stream<Named<JsonNode>> tables() throws IOException {
    JsonNode index = Json.parse(Files.readAllBytes(ROOT.resolve("index.json")));
    return Json.asList(index, table -> Named.of(Json.text(table, "name"), table)).stream();
  }

  @ParameterizedTest
  @MethodSource("tables")
  void givesItsRecordedResult(JsonNode table) {
    withConf(
        "spark.sql.session.timeZone",
        "UTC",
        () -> {
          Dataset<Row> data = load(table);
          List<String> rows = asJson(data);
          assertThat(rows).hasSize(Json.intValue(table, "row_count"));
          assertThat(data.count()).isEqualTo(rows.size());
          if (!table.has("reference_error")) {
            assertThat(data.schema().catalogString()).isEqualTo(Json.text(table, "spark_schema"));
            assertThat(DigestUtils.sha256Hex(String.join("\n", rows)))
                .as(
                    "rows %s, recorded %s",
                    rows.subList(0, Math.min(3, rows.size())), table.get("first_rows"))
                .isEqualTo(Json.text(table, "sha256"));
          }
        });
  }

  /**
   * Only row counts are recorded for these. They hold no deletes, so their files are their rows.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "duckdb-iceberg/add_columns_with_defaults",
        "duckdb-iceberg/add_columns_with_defaults_in_struct",
        "duckdb-iceberg/partition_time",
        "impala/trino_nested_variant",
        "impala/trino_variant"
      })
  void typesThatSparkLacksEqualThoseOfApacheIcebergsJavaReader(String name) throws IOException {
    JsonNode table = named(name);
    Path folder = ROOT.resolve(Json.text(table, "dir"));
    GenericRows generic = GenericRows.of(folder.resolve(Json.text(table, "metadata")));
    List<Object> expected = generic.readByApache(folder);
    withConf(
        "spark.sql.datetime.java8API.enabled",
        "true",
        () ->
            assertThat(generic.fromSpark(load(table).collectAsList()))
                .hasSize(Json.intValue(table, "row_count"))
                .containsExactlyInAnyOrderElementsOf(expected));
  }

  /** No reader of Apache Iceberg's takes an ORC file that lacks a column with a default. */
  @Test
  void anOrcFileTakesTheInitialDefault() throws IOException {
    assertThat(asJson(load(named("impala/iceberg_v3_default_value_orc"))))
        .containsExactly("{\"i\":1,\"j\":-1}", "{\"i\":2,\"j\":2}");
  }

  private static JsonNode named(String name) throws IOException {
    return tables()
        .filter(table -> table.getName().equals(name))
        .findFirst()
        .orElseThrow()
        .getPayload();
  }

  private static Dataset<Row> load(JsonNode table) {
    Path folder = ROOT.resolve(Json.text(table, "dir"));
    return spark
        .read()
        .format("serac")
        .option("moved-from", String.join(",", Json.list(table, "moved_from", Json::asText)))
        .option("moved-to", folder.toString())
        .load(folder.resolve(Json.text(table, "metadata")).toString());
  }

  /** In Spark's order, which is that of the UTF-8 bytes. */
  private static List<String> asJson(Dataset<Row> data) {
    return data.selectExpr(AS_JSON).as(Encoders.STRING()).collectAsList().stream()
        .sorted(Comparator.comparing(Bytes::utf8))
        .toList();
  }
}
