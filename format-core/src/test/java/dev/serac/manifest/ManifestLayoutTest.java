package dev.serac.manifest;

import static dev.serac.manifest.ApacheTable.STORAGE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Json;
import dev.serac.schema.Values;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stricter readers than Apache Iceberg go by names, headers and logical types. */
class ManifestLayoutTest {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "at", Types.TimestampType.withZone()),
          optional(2, "9 local", Types.TimestampType.withoutZone()),
          optional(3, "amount", Types.DecimalType.of(9, 2)),
          optional(4, "u", Types.UUIDType.get()));

  @TempDir Path folder;
  private ApacheTable apache;
  private TableMetadata table;
  private Snapshot snapshot;
  private ManifestFile theirs;

  private void commitByApache(int version) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(SCHEMA).day("at");
    SCHEMA.columns().forEach(column -> spec.identity(column.name()));
    apache = new ApacheTable(folder, version, spec.build());
    apache
        .table()
        .updateProperties()
        .set("write.manifest.compression-codec", "uncompressed")
        .commit();
    for (long micros : List.of(1L, 2L)) {
      Metrics metrics = new Metrics(1L, null, null, null, null);
      apache.append(metrics, 258, micros, -micros, new BigDecimal("-1.29"), new UUID(1, 2));
    }
    table = apache.metadata();
    snapshot = table.currentSnapshot().orElseThrow();
    theirs = apache.manifests().list(snapshot).get(0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void schemasHeadersAndBoundsAreThoseOfApacheIceberg(int version) throws IOException {
    commitByApache(version);
    ManifestWriter writer = new ManifestWriter(STORAGE, table, 1, () -> folder + "/manifest");
    apache.manifests().entries(theirs).forEach(writer::add);
    ManifestFile ours = writer.finish().get(0);
    ManifestList.assign(STORAGE, table, snapshot.sequenceNumber(), List.of(ours))
        .write(STORAGE, folder + "/list", snapshot.id(), snapshot.parentId());

    assertThat(ours.partitions()).isEqualTo(theirs.partitions());
    Map<String, JsonNode> ofManifest = header(theirs.path());
    if (version == 1) {
      // The spec requires snapshot_id, which Apache Iceberg declares optional.
      ((ObjectNode) ofManifest.get("avro.schema").at("/fields/1"))
          .put("type", "long")
          .remove("default");
    }
    assertThat(header(ours.path())).containsAllEntriesOf(ofManifest);
    Map<String, JsonNode> expected = header(snapshot.manifestList());
    if (version == 1) {
      // It also declares the counts optional, where we always have them.
      expected.remove("avro.schema");
    }
    expected.computeIfPresent("first-row-id", (key, old) -> Json.parse("" + table.nextRowId()));
    assertThat(header(folder + "/list")).containsAllEntriesOf(expected);
  }

  /** A file's header, less the comments, the fields for encryption and the library's own keys. */
  private static Map<String, JsonNode> header(String path) throws IOException {
    Map<String, JsonNode> header = new HashMap<>();
    try (var reader = new DataFileReader<>(new File(path), new GenericDatumReader<>())) {
      for (String key : reader.getMetaKeys()) {
        String text = reader.getMetaString(key);
        header.put(key, text.matches("[a-z]+") ? Json.of(text) : Json.parse(text));
      }
    }
    header.keySet().removeAll(List.of("iceberg.schema", "avro.codec"));
    JsonNode schema = header.get("avro.schema");
    schema.findParents("field-id").forEach(field -> ((ObjectNode) field).remove("doc"));
    for (var fields = schema.get("fields").iterator(); fields.hasNext(); ) {
      if (fields.next().get("name").asText().equals("key_metadata")) {
        fields.remove();
      }
    }
    return header;
  }

  @Test
  void fieldsAreFoundByIdUnderTheirOldNames() throws IOException {
    commitByApache(2);
    replaceInSchema(snapshot.manifestList(), "\"added_files_count\"", "\"added_data_files_\"");
    assertThat(apache.manifests().list(snapshot).get(0).added().files()).isEqualTo(1);
  }

  @Test
  void aDayMayBeAPlainInt() throws IOException {
    commitByApache(2);
    replaceInSchema(theirs.path(), "\"logicalType\":\"date\"", "\"ignoredText\":\"date\"");
    assertThat(apache.manifests().read(theirs).partition(0).values()).startsWith(258);
  }

  @Test
  void boundsAreLittleEndianButForDecimalsAndUuids() {
    commitByApache(2);
    List<Object> values = apache.manifests().read(theirs).partition(0).values();
    assertThat(values)
        .map(value -> Values.toBinary(value).toString())
        .containsExactly(
            "02010000",
            "0200000000000000",
            "FEFFFFFFFFFFFFFF",
            "FF7F",
            "00000000000000010000000000000002");
  }

  private static void replaceInSchema(String path, String old, String sameLength)
      throws IOException {
    String content = Files.readString(Path.of(path), ISO_8859_1);
    assertThat(content).contains(old);
    Files.writeString(Path.of(path), content.replace(old, sameLength), ISO_8859_1);
    Manifests.clearCache();
  }
}
