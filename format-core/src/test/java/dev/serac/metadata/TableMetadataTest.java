package dev.serac.metadata;

import static dev.serac.commit.Fixtures.SCHEMA;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.error.SeracException.Kind.CORRUPT;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;
import static dev.serac.error.SeracException.Kind.UNSUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.partition.Bucket;
import dev.serac.partition.PartitionField;
import dev.serac.partition.Plain;
import dev.serac.partition.SortOrder;
import dev.serac.partition.Temporal;
import dev.serac.schema.Field;
import dev.serac.schema.Json;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.SchemaJson;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableMetadataTest {
  private static final String OLDEST_FORM =
      """
      {"format-version": 1, "location": "s3://b/t/", "last-updated-ms": 5, "last-column-id": 1,
       "schema": {"type": "struct", "fields": [{"id": 1, "name": "x", "required": false, "type": "decimal(9,2)"}]},
       "partition-spec": [{"name": "x", "transform": "identity", "source-id": 1}],
       "vendor": {"snapshots": [1]}, "properties": {"n": 3},
       "current-snapshot-id": 9007199254740993,
       "snapshots": [ {"snapshot-id": 9007199254740993, "timestamp-ms": 5, "vendor": ["é"], "manifests": ["m.avro"]} ]}
      """;

  private TableMetadata table = TableMetadata.create(definition(2).creation("id", "/t"), 0);

  private static TableMetadata read(String json) {
    return MetadataReader.read("v1.metadata.json", json.getBytes(UTF_8));
  }

  @Test
  void snapshotsThatWereReadBeforeAreReusedOnlyWhereTheBytesAgree() {
    commit(1, Ref.MAIN);
    commit(2, Ref.MAIN);
    commit(3, Ref.MAIN);
    List<Snapshot> known = table.snapshots();
    commit(4, Ref.MAIN);
    String json = new String(MetadataWriter.write(table, false), UTF_8);
    String edited = json.replace("\"sequence-number\":2,", "\"sequence-number\":2,\"vendor\":1,");

    for (String text : List.of(json, edited)) {
      TableMetadata again = MetadataReader.read("v2.metadata.json", text.getBytes(UTF_8), known);
      assertThat(MetadataWriter.write(again, false)).asString(UTF_8).isEqualTo(text);
      assertThat(again.snapshots().get(0)).isSameAs(known.get(0));
      assertThat(again.snapshots().get(1) == known.get(1)).isEqualTo(text.equals(json));
    }
  }

  private void create(TableDefinition definition) {
    table = TableMetadata.create(definition.creation("id", "/t"), 0);
  }

  private void alter(Function<TableMetadata, List<Change>> edit) {
    table = table.apply(edit.apply(table), table.lastUpdatedMillis() + 10);
  }

  private void commit(long id, String branch) {
    Long parent = table.currentSnapshot().map(Snapshot::id).orElse(null);
    Snapshot snapshot =
        Snapshot.next(
            table, id, parent, table.lastUpdatedMillis() + 10, "append", Map.of(), "list", 1);
    alter(
        now ->
            List.of(new Change.AddSnapshot(snapshot), new Change.SetRef(branch, Ref.branch(id))));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void apacheIcebergPrintsBackWhatWeWrite(int version) {
    create(definition(version).sortedBy(List.of(new SortOrder.Key(3, Temporal.DAY, true, false))));
    assertThat(Json.parse(MetadataWriter.write(table, false)).get("current-snapshot-id").isNull())
        .isEqualTo(version == 3);
    commit(100, "main");
    commit(200, "side");
    table = table.storedAt("earlier.json");
    StatisticsFile.Blob blob =
        new StatisticsFile.Blob("theta", 100, 1, List.of(1), Map.of("ndv", "4"));
    alter(
        now ->
            List.of(
                new Change.SetRef("v", new Ref(100, false, null, null, 7L)),
                new Change.SetStatistics(new StatisticsFile(100, "s.puffin", 9, 4, List.of(blob))),
                new Change.SetPartitionStatistics(
                    new PartitionStatisticsFile(100, "p.parquet", 9))));
    alter(now -> Changes.spec(now, edit -> edit.drop("p").add(List.of("id"), new Bucket(4), null)));

    String ours = new String(MetadataWriter.write(table, false), UTF_8);
    String theirs = TableMetadataParser.toJson(TableMetadataParser.fromJson(ours));
    assertThat(Json.parse(ours)).isEqualTo(Json.parse(theirs));
    TableMetadata again = MetadataReader.read("gz", MetadataWriter.write(read(theirs), true));
    assertThat(Json.parse(MetadataWriter.write(again, false))).isEqualTo(Json.parse(ours));
  }

  @Test
  void theOldestFormReadsAndKeepsItsVersionAndItsSnapshotsForeignFields() {
    TableMetadata old = read(OLDEST_FORM);
    assertThat(old.spec().fields().get(0).fieldId())
        .isEqualTo(old.lastPartitionId())
        .isEqualTo(1000);
    assertThat(old.location()).isEqualTo("s3://b/t");
    assertThat(old.properties()).containsEntry("n", "3");

    TableMetadata next =
        read(new String(MetadataWriter.write(old.apply(List.of(), 6), false), UTF_8));
    Snapshot snapshot = next.currentSnapshot().orElseThrow();
    assertThat(next.formatVersion()).isEqualTo(1);
    assertThat(snapshot.id()).isEqualTo(9007199254740993L);
    assertThat(snapshot.inlineManifests()).containsExactly("m.avro");
    assertThat(snapshot.toJson().at("/vendor/0").asText()).isEqualTo("é");
    assertThat(
            read(OLDEST_FORM.replace("t-id\": 9007199254740993,\n", "t-id\": -1,\n"))
                .currentSnapshot())
        .isEmpty();
  }

  @Test
  void everyTruncationIsCorruptAndNamesTheFile() {
    commit(100, "main");
    for (boolean gzip : List.of(false, true)) {
      byte[] whole = MetadataWriter.write(table, gzip);
      for (int length = 0; length < whole.length; length++) {
        byte[] part = Arrays.copyOf(whole, length);
        assertFails(CORRUPT, () -> MetadataReader.read("the file", part))
            .withMessageContaining("the file");
      }
    }
    assertFails(CORRUPT, () -> read("{\"x\":" + "[".repeat(100_000)));
    assertFails(
        CORRUPT,
        () -> read(OLDEST_FORM.replace("\"last-column-id\": 1", "\"last-column-id\": \"1\"")));
  }

  @Test
  void newerVersionsEncryptionAndBadPropertiesAreRefusedByName() {
    assertFails(UNSUPPORTED, () -> read(OLDEST_FORM.replace("version\": 1", "version\": 4")))
        .withMessageContaining("format-version is 4");
    assertFails(UNSUPPORTED, () -> read(OLDEST_FORM.replace("\"n\"", "\"encryption.key-id\"")))
        .withMessageContaining("encryption");
    for (String key :
        List.of("format-version", "commit.retry.num-retries", "write.metadata.compression-codec")) {
      assertFails(
              INVALID_INPUT,
              () -> alter(now -> Changes.properties(now, Map.of(key, "many"), Set.of())))
          .withMessageContaining(key);
    }
    assertFails(
        INVALID_INPUT,
        () -> alter(now -> Changes.properties(now, Map.of("format-version", "1"), Set.of())));
  }

  @Test
  void aVersionIsAnIdThenARefThenASequenceNumberOnMain() {
    commit(100, "main");
    commit(200, "side");
    commit(1, "main");
    commit(400, "main");
    alter(now -> List.of(new Change.SetRef("4", Ref.tag(100))));

    assertThat(
            List.of("1", "4", " 3 ", "side").stream()
                .map(version -> Versions.resolve(table, version).id()))
        .containsExactly(1L, 100L, 1L, 200L);
    assertFails(INVALID_INPUT, () -> Versions.resolve(table, "2"))
        .withMessageContainingAll("[1, 3, 4]", "[main, side, 4]", "[100, 200, 1, 400]");
    create(definition(1));
    commit(100, "main");
    assertFails(INVALID_INPUT, () -> Versions.resolve(table, "0"));
  }

  @Test
  void timeTravelFollowsRollbacksAndStopsAtAnExpiredSnapshot() {
    commit(100, "main");
    commit(200, "main");
    alter(now -> List.of(new Change.SetRef("main", Ref.branch(100))));
    assertThat(List.of(19, 20, 30).stream().map(millis -> Versions.asOf(table, millis).id()))
        .containsExactly(100L, 200L, 100L);

    alter(now -> List.of(new Change.RemoveSnapshots(Set.of(200L))));
    assertFails(INVALID_INPUT, () -> Versions.asOf(table, 25))
        .withMessageContaining("00:00:00.030Z or later");
  }

  @Test
  void aDroppedSourceColumnStillTypesItsOldSpec() {
    assertFails(
            INVALID_INPUT, () -> alter(now -> Changes.schema(now, edit -> edit.drop(List.of("p")))))
        .withMessageContaining("partition field p");
    alter(now -> Changes.schema(now, edit -> edit.widen(List.of("p"), Primitive.LONG)));
    alter(now -> Changes.spec(now, edit -> edit.drop("P")));
    alter(
        now ->
            Changes.schema(
                now,
                edit ->
                    edit.drop(List.of("p"))
                        .add(List.of(), Field.optional(0, "p", Primitive.STRING))));

    assertThat(table.partitionType(0)).hasToString("struct<p: long>");
    assertThat(table.allFields())
        .hasToString("struct<id: long, ts: timestamptz, p: string, p_2: long>");
  }

  @Test
  void aPartitionFieldAddedAgainKeepsItsIdExceptInVersionOne() {
    alter(now -> Changes.spec(now, edit -> edit.drop("p")));
    alter(now -> Changes.spec(now, edit -> edit.add(List.of("p"), Plain.IDENTITY, null)));
    assertThat(table.spec().id()).isZero();

    create(definition(1));
    alter(now -> Changes.spec(now, edit -> edit.drop("p").add(List.of("p"), Plain.IDENTITY, null)));
    assertThat(table.spec().fields())
        .containsExactly(
            new PartitionField(2, 1000, "p_1000", Plain.VOID),
            new PartitionField(2, 1001, "p", Plain.IDENTITY));
  }

  @Test
  void unsoundPartitioningIsRefused() {
    assertFails(INVALID_INPUT, () -> definition(2).partitionedBy(Plain.IDENTITY, "P"))
        .withMessageContaining("already");
    assertFails(INVALID_INPUT, () -> definition(2).partitionedBy(Temporal.DAY, "id"))
        .withMessageContaining("long");
    assertFails(
        INVALID_INPUT,
        () -> Changes.spec(table, edit -> edit.add(List.of("ts"), Temporal.DAY, "id")));
    create(
        TableDefinition.of(Schema.of(Field.optional(1, "d", Primitive.DATE)))
            .partitionedBy(new Bucket(2), "d")
            .withProperties(Map.of("format-version", "3")));
    assertFails(
            INVALID_INPUT,
            () ->
                alter(
                    now ->
                        Changes.schema(now, edit -> edit.widen(List.of("d"), Primitive.TIMESTAMP))))
        .withMessageContaining("d_bucket");
  }

  @Test
  void propertiesAndTheNameMappingFollowRenamedColumns() {
    String metrics = "write.metadata.metrics.column.";
    String mapping = SchemaJson.toJson(NameMapping.of(SCHEMA.struct())).toString();
    create(
        definition(2)
            .withProperties(
                Map.of(
                    metrics + "id",
                    "full",
                    metrics + "ts",
                    "none",
                    TableMetadata.NAME_MAPPING,
                    mapping)));
    alter(
        now ->
            Changes.schema(
                now,
                edit ->
                    edit.rename(List.of("id"), "key")
                        .drop(List.of("ts"))
                        .add(List.of(), Field.optional(0, "ts", Primitive.INT))));

    assertThat(table.settings().under(metrics)).isEqualTo(Map.of("key", "full"));
    assertThat(table.nameMapping().find("id").orElseThrow().names()).containsExactly("id", "key");
    assertThat(table.nameMapping().find("ts").orElseThrow().fieldId()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aReplacedColumnOfAnotherTypeGetsANewId(int version) {
    create(definition(version));
    alter(
        TableDefinition.of(Schema.of(Field.optional(1, "p", Primitive.STRING)))
                .partitionedBy(Plain.IDENTITY, "p")
            ::replacementOf);

    assertThat(table.formatVersion()).isEqualTo(version);
    assertThat(table.spec().fields())
        .last()
        .isEqualTo(new PartitionField(4, 1001, "p", Plain.IDENTITY));
    assertThat(table.partitionType(0)).hasToString("struct<p: int>");
  }
}
