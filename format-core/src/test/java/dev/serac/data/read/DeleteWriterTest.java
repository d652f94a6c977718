package dev.serac.data.read;

import static dev.serac.data.read.SharedTable.STORAGE;
import static dev.serac.data.read.SharedTable.row;
import static org.apache.iceberg.FileFormat.AVRO;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.data.write.DeleteWriter;
import dev.serac.data.write.DeleteWriter.Target;
import dev.serac.deletes.Positions;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ContentFile;
import dev.serac.partition.Partition;
import dev.serac.scan.ScanFile;
import dev.serac.schema.StructType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Serac's position deletes and deletion vectors, as Apache Iceberg reads them. */
class DeleteWriterTest {
  private static final Schema SCHEMA = new Schema(required(1, "id", Types.IntegerType.get()));

  private SharedTable table;
  private DataFile first;
  private DataFile second;

  @BeforeEach
  void createTwoFiles(@TempDir Path folder) {
    table = SharedTable.create(folder, SCHEMA, 2);
    first = table.append(AVRO, IntStream.range(0, 4).mapToObj(i -> row(i)).toList());
    second = table.append(AVRO, IntStream.range(10, 5010).mapToObj(i -> row(i)).toList());
    table.apache().updateSpec().addField("id").commit();
  }

  @ParameterizedTest
  @CsvSource({"parquet,file,2", "orc,partition,1", "avro,File,2", "parquet,partition,1"})
  void writesPositionDeleteFilesUnderTheDataFilesSpec(
      String format, String granularity, int count) {
    DeleteWriter.Result result =
        commit(
            Map.of("write.delete.format.default", format, DeleteWriter.GRANULARITY, granularity),
            target(second, Positions.of(LongStream.range(1, 5000).toArray())),
            target(first, Positions.of(3)),
            target(first, Positions.of(0)));
    assertThat(result.added())
        .hasSize(count)
        .allMatch(file -> file.path().endsWith("." + format) && file.partition().specId() == 0);
    assertBothRead(1, 2, 10);
  }

  @Test
  void aFileScopedDeleteFileReplacesTheOneBefore() {
    ContentFile earlier = commit(Map.of(), target(first, Positions.of(0))).added().get(0);
    DeleteWriter.Result result = commit(Map.of(), target(first, Positions.of(1)));
    assertThat(result.replaced()).extracting(ContentFile::path).containsExactly(earlier.path());
    assertThat(result.added()).extracting(ContentFile::recordCount).containsExactly(2L);
  }

  @Test
  void aVectorAbsorbsAllEarlierPositionsButLeavesSharedFilesInPlace() {
    table.commit(table.writePositions(AVRO, Map.of(first, List.of(0L), second, List.of(0L))));
    ContentFile own = commit(Map.of(), target(first, Positions.of(1))).added().get(0);
    table.apache().updateProperties().set("format-version", "3").commit();

    DeleteWriter.Result result = commit(Map.of(), target(first, Positions.of(2)));
    assertThat(result.replaced()).extracting(ContentFile::path).containsExactly(own.path());
    assertThat(result.added()).extracting(ContentFile::recordCount).containsExactly(3L);

    DeleteWriter.Result next =
        commit(
            Map.of(),
            target(first, Positions.of(2)),
            target(second, Positions.of(LongStream.range(2, 5000).toArray())));
    assertThat(next.replaced())
        .extracting(ContentFile::key)
        .containsExactly(result.added().get(0).key());
    assertThat(next.added())
        .hasSize(2)
        .extracting(ContentFile::path)
        .containsOnly(next.added().get(0).path());
    assertBothRead(3, 11);
  }

  @Test
  void refusesVersionOne(@TempDir Path folder) {
    SharedTable old = SharedTable.create(folder, SCHEMA, 1);
    assertThatThrownBy(() -> DeleteWriter.of(old.metadata(), STORAGE, Map.of()))
        .hasMessageContainingAll(folder.toString(), "format-version");
  }

  private void assertBothRead(int... ids) {
    List<List<Object>> expected = IntStream.of(ids).mapToObj(id -> row(id)).toList();
    assertThat(table.readByApache()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(table.read(table.type())).containsExactlyInAnyOrderElementsOf(expected);
  }

  private Target target(DataFile data, Positions dead) {
    ScanFile source =
        table.files().stream()
            .filter(file -> file.file().path().equals(data.location()))
            .findFirst()
            .orElseThrow();
    return new Target(source, dead);
  }

  private DeleteWriter.Result commit(Map<String, String> properties, Target... targets) {
    DeleteWriter.Result result =
        DeleteWriter.of(table.metadata(), STORAGE, properties).write(List.of(targets));
    RowDelta delta =
        table
            .apache()
            .newRowDelta()
            .validateFromSnapshot(table.apache().currentSnapshot().snapshotId());
    result.added().forEach(file -> delta.addDeletes(toApache(file)));
    result.replaced().forEach(file -> delta.removeDeletes(toApache(file)));
    delta.commit();
    return result;
  }

  private DeleteFile toApache(ContentFile file) {
    FileMetadata.Builder builder =
        FileMetadata.deleteFileBuilder(table.apache().specs().get(0))
            .ofPositionDeletes()
            .withPath(file.path())
            .withFileSizeInBytes(file.sizeInBytes())
            .withRecordCount(file.recordCount())
            .withReferencedDataFile(file.referencedDataFile());
    if (file.blob() != null) {
      builder.withContentOffset(file.blob().offset()).withContentSizeInBytes(file.blob().length());
    }
    return builder.build();
  }

  @Test
  void positionDeletesAreSortedByPathAndThenPosition() {
    ContentFile file =
        commit(
                Map.of(DeleteWriter.GRANULARITY, "partition"),
                target(first, Positions.of(3)),
                target(second, Positions.of(2, 1)),
                target(first, Positions.of(0)))
            .added()
            .get(0);

    StructType type = DeleteLoader.POSITION_DELETE;
    assertThat(SharedTable.drain(FileReaders.open(STORAGE, file, ReadRequest.of(type)), type))
        .hasSize(4)
        .isSortedAccordingTo(Partition.TUPLE_ORDER);
  }
}
