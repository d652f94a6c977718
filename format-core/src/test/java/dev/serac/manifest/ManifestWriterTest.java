package dev.serac.manifest;

import static dev.serac.manifest.ApacheTable.STORAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.manifest.ManifestFile.Count;
import dev.serac.manifest.ManifestFile.FieldSummary;
import dev.serac.metadata.TableDefinition;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.partition.Plain;
import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.SchemaJson;
import dev.serac.schema.Values;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestWriterTest {
  private static final long SNAPSHOT = 77;

  @TempDir Path folder;

  private TableMetadata table(int version, String... properties) {
    TableDefinition definition =
        TableDefinition.of(Schema.of(Field.optional(1, "9 d.é", Primitive.DOUBLE)))
            .partitionedBy(Plain.IDENTITY, "9 d.é")
            .withProperties(Map.of("format-version", "" + version))
            .withProperties(
                properties.length == 0 ? Map.of() : Map.of(properties[0], properties[1]));
    return TableMetadata.create(
        definition.creation(UUID.randomUUID().toString(), folder.toString()), 0);
  }

  private List<ManifestFile> write(TableMetadata table, List<ManifestEntry> entries) {
    ManifestWriter writer =
        new ManifestWriter(STORAGE, table, SNAPSHOT, () -> folder + "/" + UUID.randomUUID());
    entries.forEach(writer::add);
    return writer.finish();
  }

  private static ContentFile file(String path, Double partition, long rows) {
    return ContentFile.data(
        path, FileFormat.ORC, Partition.of(0, partition), FileMetrics.of(rows, 9), null);
  }

  private static ManifestEntry existing(long sequenceNumber, ContentFile file) {
    return new ManifestEntry(
        ManifestEntry.Status.EXISTING, 5, sequenceNumber, sequenceNumber, file);
  }

  private static List<ManifestEntry> read(TableMetadata table, ManifestList list) {
    Manifests manifests = Manifests.of(table, STORAGE);
    return list.manifests().stream().flatMap(file -> manifests.entries(file).stream()).toList();
  }

  @Test
  void keepsEveryFieldOfEveryKindOfFile() {
    TableMetadata table = table(3);
    Partition partition = Partition.of(0, -0.0);
    FileMetrics metrics =
        new FileMetrics(
            3,
            99,
            Map.of(
                1, new ColumnMetrics(1L, 2L, 3L, 4L, Bytes.EMPTY, Bytes.utf8("z".repeat(200))),
                70_000, new ColumnMetrics(null, 2L, null, null, null, null)),
            List.of(4L, 50L));
    List<ManifestEntry> entries =
        List.of(
            existing(
                0,
                ContentFile.data("a", FileFormat.AVRO, partition, metrics, 2).withFirstRowId(8L)),
            existing(
                2,
                ContentFile.equalityDeletes("b", FileFormat.ORC, partition, metrics, List.of(1))),
            existing(
                3, ContentFile.positionDeletes("c", FileFormat.PARQUET, partition, metrics, "a")),
            existing(
                    4,
                    ContentFile.deletionVector(
                        "d", partition, metrics, "a", new ContentFile.Blob(4, 30)))
                .deletedBy(SNAPSHOT));

    ManifestList list = ManifestList.assign(STORAGE, table, 9, write(table, entries));

    assertThat(read(table, list)).isEqualTo(entries);
    assertThat(list.manifests())
        .extracting(ManifestFile::minSequenceNumber)
        .containsExactly(0L, 2L);
  }

  @Test
  void eachAttemptToCommitGivesAddedFilesItsOwnSequenceNumber() {
    TableMetadata table = table(2);
    List<ManifestFile> written =
        write(
            table,
            List.of(
                ManifestEntry.added(SNAPSHOT, file("new", 1.0, 1)),
                ManifestEntry.added(SNAPSHOT, 0, file("compacted", 1.0, 1))));

    for (long attempt : List.of(5L, 6L)) {
      List<ManifestEntry> entries =
          read(table, ManifestList.assign(STORAGE, table, attempt, written));
      assertThat(entries)
          .extracting(ManifestEntry::dataSequenceNumber)
          .containsExactly(attempt, 0L);
      assertThat(entries).extracting(ManifestEntry::fileSequenceNumber).containsOnly(attempt);
    }
  }

  @Test
  void onlyLiveFilesWithoutARowIdInheritOne() {
    TableMetadata table = table(3);
    List<ManifestEntry> entries =
        List.of(
            existing(1, file("upgraded", 1.0, 10)),
            existing(1, file("numbered", 1.0, 20).withFirstRowId(500L)),
            existing(1, file("gone", 1.0, 40)).deletedBy(SNAPSHOT),
            ManifestEntry.added(SNAPSHOT, file("new", 1.0, 80)));

    ManifestList list = ManifestList.assign(STORAGE, table, 2, write(table, entries));

    assertThat(read(table, list))
        .extracting(entry -> entry.file().firstRowId())
        .containsExactly(0L, 500L, null, 10L);
    assertThat(list.addedRows()).isEqualTo(110);
  }

  @Test
  void summariesOrderTheZerosAndLeaveOutNullAndNaN() {
    List<ManifestEntry> entries = new ArrayList<>();
    for (Double value : new Double[] {0.0, null, -0.0, Double.NaN}) {
      entries.add(ManifestEntry.added(SNAPSHOT, file("f" + value, value, 2)));
    }

    ManifestFile manifest = write(table(2), entries).get(0);

    assertThat(manifest.partitions())
        .containsExactly(new FieldSummary(true, true, Values.toBinary(-0.0), Values.toBinary(0.0)));
    assertThat(manifest.added()).isEqualTo(new Count(4, 8L));
  }

  @Test
  void rollsAtTheTargetSizeAndKeepsTheOrder() {
    TableMetadata table = table(2, "commit.manifest.target-size-bytes", "20000");
    List<String> paths =
        IntStream.range(0, 5000).mapToObj(i -> UUID.randomUUID().toString()).toList();

    List<ManifestFile> written =
        write(
            table,
            paths.stream().map(path -> ManifestEntry.added(SNAPSHOT, file(path, 1.0, 1))).toList());

    assertThat(written)
        .hasSizeGreaterThan(2)
        .allMatch(file -> file.length() == new File(file.path()).length());
    assertThat(read(table, ManifestList.assign(STORAGE, table, 1, written)))
        .extracting(entry -> entry.file().path())
        .isEqualTo(paths);
  }

  @Test
  void aNewManifestNeedsNoReadingBack() {
    TableMetadata table = table(2);
    List<ManifestFile> written =
        write(table, List.of(ManifestEntry.added(SNAPSHOT, file("a", 1.0, 1))));
    STORAGE.delete(List.of(written.get(0).path()));

    assertThat(Manifests.of(table, STORAGE).read(written.get(0)).path(0)).isEqualTo("a");
  }

  @Test
  void worksOutTheCountsThatVersionOneLeftOut() {
    TableMetadata table = table(1);
    ManifestFile known =
        write(table, List.of(ManifestEntry.added(SNAPSHOT, file("a", 1.0, 7)))).get(0);
    Count some = new Count(null, null);
    ManifestFile bare =
        new ManifestFile(
            known.path(),
            known.length(),
            0,
            false,
            0,
            0,
            SNAPSHOT,
            some,
            some,
            some,
            List.of(),
            null);

    assertThat(ManifestList.assign(STORAGE, table, 0, List.of(bare)))
        .isEqualTo(ManifestList.assign(STORAGE, table, 0, List.of(known)));
  }

  @Test
  void versionOneHasTheHeaderAndFieldsThatOtherReadersRequire() throws IOException {
    TableMetadata table = table(1);
    ManifestFile manifest =
        write(table, List.of(ManifestEntry.added(SNAPSHOT, file("a", 1.0, 1)))).get(0);

    try (DataFileReader<GenericRecord> reader =
        new DataFileReader<>(new File(manifest.path()), new GenericDatumReader<>())) {
      assertThat(reader.getSchema().getName()).isEqualTo("manifest_entry");
      assertThat(reader.getSchema().getField("snapshot_id").schema().isUnion()).isFalse();
      assertThat(reader.getMetaString("schema"))
          .isEqualTo(SchemaJson.toJson(table.schema()).toString());
      assertThat(reader.getMetaString("partition-spec")).startsWith("[{");
      assertThat(List.of("schema-id", "partition-spec-id", "format-version", "content"))
          .map(reader::getMetaString)
          .containsExactly("0", "0", "1", "data");
      assertThat(((GenericRecord) reader.next().get("data_file")).get("block_size_in_bytes"))
          .isEqualTo(64L << 20);
    }
  }

  @Test
  void refusesDeletesThatTheFormatVersionCannotRecord() {
    ContentFile vector =
        ContentFile.deletionVector(
            "v", Partition.of(0, 1.0), FileMetrics.of(1, 9), "a", new ContentFile.Blob(4, 5));

    assertThatThrownBy(() -> write(table(2), List.of(ManifestEntry.added(SNAPSHOT, vector))))
        .hasMessageContaining("Set format-version to 3");
  }
}
