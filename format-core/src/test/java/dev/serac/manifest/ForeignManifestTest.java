package dev.serac.manifest;

import static dev.serac.manifest.ApacheTable.STORAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.metadata.MetadataReader;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.scan.Scan;
import dev.serac.schema.Bytes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Manifests as early and unusual writers left them, in a version 1 snapshot without a list. */
class ForeignManifestTest {
  @TempDir Path folder;

  private Scan scan(String transform, int sourceId, String partitionFields, String tuple)
      throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                """
                {"type": "record", "name": "manifest_entry", "fields": [
                  {"name": "status", "type": "int"},
                  {"name": "snapshot_id", "type": "long"},
                  {"name": "data_file", "type": {"type": "record", "name": "r2", "fields": [
                    {"name": "file_path", "type": "string"},
                    {"name": "file_format", "type": "string"},
                    {"name": "partition", "type": {"type": "record", "name": "r102", "fields": [%s]}},
                    {"name": "record_count", "type": "long"},
                    {"name": "file_size_in_bytes", "type": "long"},
                    {"name": "file_ordinal", "type": "int"}]}}]}
                """
                    .formatted(partitionFields));
    String entry =
        """
        {"status": 0, "snapshot_id": 3, "data_file": {"file_path": "a", "file_format": "parquet",
         "partition": %s, "record_count": 2, "file_size_in_bytes": 9, "file_ordinal": 0}}
        """
            .formatted(tuple);
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.setMeta("partition-spec-id", "1").create(schema, folder.resolve("m.avro").toFile());
      writer.append(
          new GenericDatumReader<>(schema)
              .read(null, DecoderFactory.get().jsonDecoder(schema, entry)));
    }
    String json =
        """
        {"format-version": 1, "location": "%1$s", "last-updated-ms": 1, "last-column-id": 9,
         "schema": {"type": "struct", "fields": [{"id": 1, "name": "p", "required": false, "type": "long"}]},
         "default-spec-id": 0, "partition-specs": [{"spec-id": 0, "fields": []}, {"spec-id": 1, "fields": [
           {"name": "p", "transform": "%2$s", "source-id": %3$d, "field-id": 1001}]}],
         "current-snapshot-id": 4,
         "snapshots": [{"snapshot-id": 4, "timestamp-ms": 1, "manifests": ["%1$s/m.avro"]}]}
        """
            .formatted(folder, transform, sourceId);
    TableMetadata table = MetadataReader.read("v1.json", json.getBytes(StandardCharsets.UTF_8));
    return Scan.of(table, STORAGE, table.currentSnapshot().orElseThrow());
  }

  private static String intField(String more) {
    return "{\"name\": \"other\", \"type\": \"int\"" + more + "}";
  }

  private static Partition partition(Scan scan) {
    return scan.plan().files().get(0).file().partition();
  }

  @Test
  void readsFieldsWithoutIdsAndPromotesPartitionValues() throws IOException {
    ManifestEntry entry =
        scan("identity", 1, intField(""), "{\"other\": 7}").plan().files().get(0).entry();

    assertThat(entry.file().partition()).isEqualTo(Partition.of(1, 7L));
    assertThat(List.of(entry.snapshotId(), entry.dataSequenceNumber(), entry.fileSequenceNumber()))
        .containsExactly(3L, 0L, 0L);
  }

  @Test
  void matchesPartitionFieldsByPositionWhereTheirIdsDiffer() throws IOException {
    assertThat(partition(scan("identity", 1, intField(", \"field-id\": 1000"), "{\"other\": 7}")))
        .isEqualTo(Partition.of(1, 7L));
  }

  @Test
  void keepsTheValuesOfAnUnknownTransform() throws IOException {
    assertThat(partition(scan("zorder", 1, intField(""), "{\"other\": 7}")))
        .isEqualTo(Partition.of(1, Bytes.utf8("7")));
  }

  @Test
  void keepsTheValuesOfASourceThatNoSchemaHas() throws IOException {
    assertThat(partition(scan("identity", 9, intField(""), "{\"other\": 7}")))
        .isEqualTo(Partition.of(1, 7L));
  }

  @Test
  void refusesPartitionsThatLackAField() throws IOException {
    Scan scan = scan("identity", 1, "", "{}");

    assertThatThrownBy(scan::plan).hasMessageContainingAll("m.avro", "lack the field p");
  }
}
