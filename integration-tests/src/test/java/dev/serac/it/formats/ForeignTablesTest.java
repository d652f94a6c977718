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

  /** Only row counts are recorded for these, so values are checked against their own labels. */
  @Test
  void tablesThatApacheIcebergCannotReadHaveTheRightValues() throws IOException {
    assertThat(asJson(load("impala/iceberg_v3_default_value_orc")))
        .containsExactly("{\"i\":1,\"j\":-1}", "{\"i\":2,\"j\":2}");
    assertThat(rows(load("duckdb-iceberg/partition_time").select("partition_col")))
        .containsExactlyInAnyOrder(row("08:21:09"), row("12:34:56"));
    assertThat(rows(load("impala/trino_variant").select("descr", "v")))
        .contains(
            row("NULL", null),
            row("variant null", "null"),
            row("decimal4 3.14", "3.14"),
            row("array [1,2,3]", "[1,2,3]"));
  }

  private static Dataset<Row> load(String name) throws IOException {
    return load(
        tables()
            .filter(table -> table.getName().equals(name))
            .findFirst()
            .orElseThrow()
            .getPayload());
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
