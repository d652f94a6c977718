package dev.serac.data.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.format.FileFormat;
import dev.serac.manifest.ContentFile;
import dev.serac.parquet.write.ApacheParquet;
import dev.serac.parquet.write.SampleRows;
import dev.serac.partition.Bucket;
import dev.serac.partition.Partition;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.partition.SortOrder;
import dev.serac.partition.Temporal;
import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Values;
import dev.serac.settings.Settings;
import dev.serac.storage.FileInfo;
import dev.serac.storage.LocalStorage;
import dev.serac.vector.Batch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DataWriterTest {
  private static final Schema NUMBERS = Schema.of(Field.optional(1, "n", Primitive.LONG));
  private static final PartitionField BY_BUCKET = new PartitionField(1, 1000, "b", new Bucket(5));

  @TempDir Path table;
  @TempDir Path spill;

  @ParameterizedTest
  @ValueSource(longs = {20_000, 16 << 20, 1 << 30})
  void eachPartitionGetsOneFileWithItsRowsInOrderUnderAnyBudget(long memoryBytes) {
    SampleRows sample = new SampleRows(memoryBytes);
    List<Field> fields = new ArrayList<>(sample.struct(8, 2).fields());
    fields.add(
        Field.optional(900, "s", StructType.of(Field.required(901, "key", Primitive.STRING))));
    fields.add(Field.optional(902, "flag", Primitive.BOOLEAN));
    StructType type = new StructType(fields);
    var rows = sample.rows(type, 1200);
    Bucket bucket = new Bucket(4);
    WriteSpec write =
        spec(
            Schema.of(type),
            new PartitionField(901, 1000, "b", bucket),
            new PartitionField(999, 1001, "dropped", Plain.VOID),
            new PartitionField(902, 1002, "flag", Plain.IDENTITY));
    Map<Partition, List<Object>> expected = new HashMap<>();
    for (var row : rows) {
      Object key = row.get(8) instanceof List<?> struct ? struct.get(0) : null;
      Partition partition =
          Partition.of(3, bucket.applyToValue(Primitive.STRING, key), null, row.get(9));
      expected.computeIfAbsent(partition, added -> new ArrayList<>()).add(row);
    }

    List<ContentFile> files;
    try (DataWriter writer = DataWriter.fanOut(write, new WriteBudget(memoryBytes, spill))) {
      for (int from = 0; from < rows.size(); from += 200) {
        writer.write(Batch.of(type, rows.subList(from, from + 200)));
      }
      files = writer.finish();
    }

    assertThat(files).hasSameSizeAs(expected.keySet()).hasSizeGreaterThan(2);
    assertThat(files)
        .allSatisfy(
            file ->
                assertThat(ApacheParquet.read(file.path(), type))
                    .isEqualTo(expected.get(file.partition())));
    assertThat(spill).isEmptyDirectory();
  }

  @Test
  void onlyAFewFilesAreOpenAtOnce() {
    WriteSpec write = spec(NUMBERS, new PartitionField(1, 1000, "n", Plain.IDENTITY));
    try (DataWriter writer = DataWriter.fanOut(write, new WriteBudget(32 << 20, spill))) {
      writer.write(numbers(0, 2000));
      assertThat(filesOnDisk()).hasSize(4);
    }
    assertThat(filesOnDisk()).isEmpty();
  }

  @Test
  void allNansAreOnePartitionAndTheZerosAreTwo() {
    Schema schema = Schema.of(Field.optional(1, "d", Primitive.DOUBLE));
    double otherNan = Double.longBitsToDouble(0xFFF8000000000123L);
    WriteSpec write = spec(schema, new PartitionField(1, 1000, "d", Plain.IDENTITY));
    try (DataWriter writer = DataWriter.fanOut(write, WriteBudget.of(write))) {
      writer.write(
          Batch.of(
              schema.struct(),
              List.of(List.of(Double.NaN), List.of(0.0), List.of(otherNan), List.of(-0.0))));
      assertThat(writer.finish()).map(ContentFile::recordCount).containsExactly(2L, 1L, 1L);
    }
  }

  @Test
  void filesRollAtTheTargetSize() {
    WriteSpec write =
        spec(NUMBERS)
            .withSettings(
                Map.of(
                    WriteSpec.TARGET_FILE_SIZE, "8000", "write.parquet.compression-codec", "none"));
    try (DataWriter writer = DataWriter.clustered(write, WriteBudget.of(write))) {
      IntStream.range(0, 25).forEach(i -> writer.write(numbers(i * 100, i * 100 + 100)));
      assertThat(writer.finish()).map(ContentFile::recordCount).containsExactly(1000L, 1000L, 500L);
    }
  }

  @Test
  void aKnownPartitionTakesReservedColumns() {
    WriteSpec write =
        spec(NUMBERS, BY_BUCKET).withExtraColumns(ReservedFields.ROW_ID).withSortOrderId(4);
    StructType type = write.schema().struct();
    try (DataWriter writer = DataWriter.clustered(write, WriteBudget.of(write))) {
      writer.write(Partition.of(3, 2), Batch.of(type, List.of(List.of(1L, 77L))));
      ContentFile file = writer.finish().get(0);

      assertThat(file.path()).startsWith(table + "/data/b=2/");
      assertThat(file.sortOrderId()).isEqualTo(4);
      assertThat(file.metrics().columns().get(ReservedFields.ROW_ID.id()).lowerBound())
          .isEqualTo(Values.toBinary(77L));
    }
  }

  @Test
  void abortDeletesFinishedFilesAndClosingDoesNot() {
    DataWriter writer = DataWriter.fanOut(spec(NUMBERS, BY_BUCKET), new WriteBudget(1, spill));
    writer.write(numbers(0, 100));
    writer.finish();
    writer.close();
    assertThat(filesOnDisk()).hasSize(5);

    writer.abort();
    assertThat(filesOnDisk()).isEmpty();
  }

  @Test
  void partitionFoldersAreEscapedAndBounded() {
    WriteSpec write =
        spec(
            Schema.of(
                Field.optional(1, "s", Primitive.STRING),
                Field.optional(2, "ts", Primitive.TIMESTAMPTZ)),
            new PartitionField(1, 1000, "a/b", Plain.IDENTITY),
            new PartitionField(2, 1001, "ts_hour", Temporal.HOUR));

    assertThat(location(write, Bytes.utf8("../é %"), -1))
        .startsWith(table + "/data/a%2Fb=..%2F%C3%A9+%25/ts_hour=1969-12-31-23/");
    assertThat(location(write, Bytes.utf8("é".repeat(300)), null))
        .matches(".*/data/a%2Fb=(%C3%A9){32}/ts_hour=null/[-0-9a-f]{36}\\.parquet");
  }

  @Test
  void theObjectStorageLayoutSpreadsFiles() {
    WriteSpec write =
        spec(NUMBERS, BY_BUCKET).withSettings(Map.of("write.object-storage.enabled", "true"));
    String bits = "([01]{4}/){3}[01]{8}";

    assertThat(location(write, 1)).matches(".*/data/" + bits + "/b=1/[^/]+");
    assertThat(
            location(
                write.withSettings(Map.of("write.object-storage.partitioned-paths", "false")), 1))
        .matches(".*/data/" + bits + "-[^/]+");
    assertThat(location(write.withSettings(Map.of("write.data.path", "s3://bucket/all/")), 1))
        .matches("s3://bucket/all/" + bits + "/[^/]+/" + table.getFileName() + "/b=1/[^/]+");
    assertThatThrownBy(
            () -> location(write.withSettings(Map.of("write.location-provider.impl", "x.Y")), 1))
        .hasMessageContaining("write.location-provider.impl");
  }

  private WriteSpec spec(Schema schema, PartitionField... fields) {
    return new WriteSpec(
        new LocalStorage(),
        table.toString(),
        schema,
        new PartitionSpec(3, List.of(fields)),
        SortOrder.UNSORTED,
        0,
        Settings.EMPTY);
  }

  private static String location(WriteSpec write, Object... partition) {
    return write.newLocation(Partition.of(3, partition), FileFormat.PARQUET);
  }

  private static Batch numbers(long from, long to) {
    return Batch.of(NUMBERS.struct(), LongStream.range(from, to).mapToObj(List::of).toList());
  }

  private List<FileInfo> filesOnDisk() {
    List<FileInfo> files = new ArrayList<>();
    new LocalStorage().walk(table.toString(), files::add);
    return files;
  }
}
