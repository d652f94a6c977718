package dev.serac.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.data.write.FileWriters;
import dev.serac.format.BatchWriter;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsCollector;
import dev.serac.format.MetricsModes;
import dev.serac.format.ValueStats;
import dev.serac.partition.SortOrder;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.FixedType;
import dev.serac.schema.ListType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.SpatialType;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.VariantJson;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.shaded.org.apache.parquet.ParquetReadOptions;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.internal.column.columnindex.BoundaryOrder;
import org.apache.iceberg.shaded.org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.iceberg.shaded.org.apache.parquet.io.LocalInputFile;
import org.apache.iceberg.variants.Variant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ParquetWriterTest {
  private static final String PARQUET = "write.parquet.";

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, 24);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void apacheIcebergReadsTheSameRowsAndRecordsTheSameStatistics(int seed) throws IOException {
    SampleRows sample = new SampleRows(seed);
    StructType type = sample.struct(10, 3);
    var rows = sample.rows(type, 700);
    Map<String, String> properties = new HashMap<>();
    properties.put(
        PARQUET + "compression-codec", List.of("zstd", "snappy", "gzip", "none").get(seed % 4));
    properties.put(PARQUET + "page-version", seed % 3 == 0 ? "v2" : "V1");
    properties.put(PARQUET + "page-row-limit", "" + (40 + seed * 9));
    properties.put(PARQUET + "page-size-bytes", seed % 2 == 0 ? "300" : "100000");
    properties.put(PARQUET + "dict-size-bytes", seed % 5 < 2 ? "400" : "100000");
    properties.put(PARQUET + "row-group-size-bytes", seed % 7 < 3 ? "20000" : "10000000");
    switch (seed % 6) {
      case 1 -> properties.put("write.metadata.metrics.default", "truncate(2)");
      case 2 -> properties.put("write.metadata.metrics.default", "counts");
      case 3 -> properties.put("write.metadata.metrics.max-inferred-column-defaults", "7");
      case 4 -> properties.put("write.metadata.metrics.default", "full");
      default -> {}
    }
    Batch[] batches = {
      Batch.of(type, rows.subList(0, 333)), Batch.of(type, rows.subList(333, 700))
    };

    FileMetrics metrics = write(type, properties, batches);

    assertThat(ApacheParquet.read(path(), type)).isEqualTo(rows);
    assertThat(metrics.sizeInBytes()).isEqualTo(new File(path()).length());
    Map<Integer, ColumnMetrics> columns = new TreeMap<>();
    metrics.columns().forEach((id, column) -> columns.put(id, withoutSize(column)));
    assertThat(columns).isEqualTo(ApacheParquet.metricsOfCopy(path(), type, properties));
    MetricsCollector collector = new MetricsCollector(type, modes(type, properties));
    Arrays.stream(batches).forEach(collector::add);
    columns.values().removeIf(column -> column.valueCount() == null);
    assertThat(collector.finish(Map.of())).isEqualTo(columns);
  }

  @Test
  void indexesDescribeEachPageAndChecksumsHold() throws IOException {
    StructType type = single(Primitive.INT);
    write(
        type,
        Map.of(PARQUET + "page-row-limit", "100"),
        batch(type, 300, i -> i / 100 == 1 ? null : -i));

    try (ParquetFileReader file = open()) {
      ColumnChunkMetaData chunk = firstChunk(file);
      ColumnIndex index = file.readColumnIndex(chunk);
      assertThat(index.getNullCounts()).containsExactly(0L, 100L, 0L);
      assertThat(index.getNullPages()).containsExactly(false, true, false);
      assertThat(index.getBoundaryOrder()).isEqualTo(BoundaryOrder.DESCENDING);
      assertThat(index.getMinValues().get(2).order(ByteOrder.LITTLE_ENDIAN).getInt())
          .isEqualTo(-299);
      assertThat(file.readOffsetIndex(chunk).getFirstRowIndex(2)).isEqualTo(200);
      assertThat(file.readOffsetIndex(chunk).getOffset(0))
          .isEqualTo(chunk.getFirstDataPageOffset());
      assertThat(file.readNextRowGroup().getRowCount()).isEqualTo(300);
    }
  }

  @Test
  void aNanLeavesTheFooterWithoutBoundsThatWouldHideIt() throws IOException {
    StructType type = single(Primitive.DOUBLE);
    write(type, Map.of(), batch(type, 2, i -> i == 0 ? 1.0 : Double.NaN));

    try (ParquetFileReader file = open()) {
      assertThat(firstChunk(file).getStatistics().hasNonNullValue()).isFalse();
      assertThat(file.readColumnIndex(firstChunk(file))).isNull();
    }
  }

  @Test
  void aDictionaryIsKeptOnlyWhileItPays() throws IOException {
    StructType type = single(Primitive.STRING);
    Batch rows = batch(type, 5000, i -> "value " + (i < 200 ? i % 3 : i));
    write(
        type, Map.of(PARQUET + "page-row-limit", "100", PARQUET + "dict-size-bytes", "2000"), rows);

    assertThat(ApacheParquet.read(path(), type)).isEqualTo(rows.toRows(type));
    try (ParquetFileReader file = open()) {
      assertThat(firstChunk(file).getEncodingStats().hasDictionaryEncodedPages()).isTrue();
      assertThat(firstChunk(file).getEncodingStats().hasNonDictionaryEncodedPages()).isTrue();
    }
  }

  @Test
  void gzipOfNoiseThatTurnsIntoRepeatsIsAsSmallAsWithAFullSearch() {
    StructType type = single(Primitive.DOUBLE);
    Random random = new Random(1);
    Batch batch = batch(type, 120_000, i -> i < 60_000 ? random.nextGaussian() : i % 500 / 4.0);
    long searched = write(type, Map.of(PARQUET + "compression-level", "6"), batch).sizeInBytes();
    List<?> rows = ApacheParquet.read(path(), type);
    new LocalStorage().delete(List.of(path()));

    long size = write(type, Map.of(), batch).sizeInBytes();

    assertThat(size).isNotEqualTo(searched).isLessThan(searched * 101 / 100);
    assertThat(ApacheParquet.read(path(), type)).hasSize(120_000).isEqualTo(rows);
  }

  @Test
  void wideDecimalsOfAnyLengthAndSignGetTheirTrueBounds() {
    DecimalType decimal = new DecimalType(38, 0);
    Random random = new Random(2);
    for (int trial = 0; trial < 2000; trial++) {
      BigInteger centre = new BigInteger(random.nextInt(120), random);
      BigInteger signed = random.nextBoolean() ? centre : centre.negate();
      List<BigDecimal> values =
          random
              .ints(4, 0, 100)
              .mapToObj(bits -> new BigDecimal(signed.subtract(new BigInteger(bits, random))))
              .toList();
      ValueStats stats = new ValueStats(decimal);

      stats.cover(batch(single(decimal), 4, values::get).column(0), new int[] {0, 1, 2, 3}, 0, 4);

      assertThat(stats.lower()).isEqualTo(Collections.min(values));
      assertThat(stats.upper()).isEqualTo(Collections.max(values));
    }
  }

  @Test
  void columnsInDictionaryFormKeepTheirValuesAcrossDictionaries() {
    StructType type = single(Primitive.STRING);
    write(type, Map.of(), dictionaryForm("a", "b", "unused"), dictionaryForm("b", "c", "a"));

    assertThat(ApacheParquet.read(path(), type))
        .isEqualTo(batch(type, 200, i -> "" + "abbc".charAt(i / 100 * 2 + i % 2)).toRows(type));
    assertThat(ApacheParquet.read(path(), type, Expressions.equal("c", "bb"))).isEmpty();
  }

  @Test
  void bloomFiltersFindEveryValueAndShrinkToFit() throws IOException {
    StructType type =
        StructType.of(
            Field.required(1, "c", Primitive.STRING), Field.required(2, "n", Primitive.LONG));
    Batch rows =
        Batch.of(
            type, IntStream.range(0, 500).mapToObj(i -> List.of("k" + i * 2, i * 2L)).toList());
    String enabled = PARQUET + "bloom-filter-enabled.column.";

    FileMetrics metrics = write(type, Map.of(enabled + "C", "true", enabled + "n", " TRUE"), rows);

    assertThat(metrics.sizeInBytes()).isLessThan(10_000);
    assertThat(ApacheParquet.read(path(), type, Expressions.equal("c", "k502"))).hasSize(500);
    assertThat(ApacheParquet.read(path(), type, Expressions.equal("c", "k501"))).isEmpty();
    try (ParquetFileReader file = open()) {
      var filter = file.readBloomFilter(file.getRowGroups().get(0).getColumns().get(1));
      assertThat(LongStream.range(0, 500)).allMatch(i -> filter.findHash(filter.hash(i * 2)));
      assertThat(LongStream.range(0, 500).filter(i -> filter.findHash(filter.hash(i * 2 + 1))))
          .hasSizeLessThan(10);
    }
  }

  @Test
  void rowGroupsEndNearTheirSizeAndAreTheSplitOffsets() throws IOException {
    StructType type = single(Primitive.LONG);
    Map<String, String> properties =
        Map.of(PARQUET + "row-group-size-bytes", "8000", PARQUET + "compression-codec", "none");

    FileMetrics metrics = write(type, properties, batch(type, 5000, i -> (long) i));

    try (ParquetFileReader file = open()) {
      assertThat(file.getRowGroups()).hasSize(5);
      assertThat(metrics.splitOffsets())
          .isEqualTo(file.getRowGroups().stream().map(group -> group.getStartingPos()).toList());
    }
  }

  @Test
  void variantsAndSpatialTypesAreAnnotatedAndUnknownIsOmitted() throws IOException {
    StructType type =
        StructType.of(
            Field.optional(1, "v", Primitive.VARIANT),
            Field.optional(2, "u", Primitive.UNKNOWN),
            Field.optional(3, "g", new SpatialType(Type.Kind.GEOMETRY, "")),
            Field.optional(4, "h", new SpatialType(Type.Kind.GEOGRAPHY, "srid:4269, karney")));
    write(
        type,
        Map.of(),
        Batch.of(
            type,
            List.of(Arrays.asList(VariantJson.fromJson("\"text\""), null, null, new byte[] {1}))));

    try (ParquetFileReader file = open()) {
      assertThat(file.getFileMetaData().getSchema().getFields())
          .map(field -> field.getName() + " " + field.getLogicalTypeAnnotation())
          .containsExactly("v VARIANT(1)", "g GEOMETRY", "h GEOGRAPHY(srid:4269,KARNEY)");
    }
    Variant variant =
        ApacheParquet.records(path(), StructType.of(type.fields().get(0)), Expressions.alwaysTrue())
            .get(0)
            .get(0, Variant.class);
    assertThat(variant.value().asPrimitive().get()).isEqualTo("text");
  }

  @Test
  void apacheIcebergFindsUuidsOnBothSidesOfTheSignBit() {
    StructType type = single(Primitive.UUID);
    write(type, Map.of(), batch(type, 2, i -> new UUID(i == 0 ? 1 : -1, 0)));

    assertThat(ApacheParquet.read(path(), type, Expressions.equal("c", new UUID(-1, 0))))
        .hasSize(2);
  }

  @Test
  void aStringThatIsNotUtf8GetsNoBound() {
    StructType type = single(Primitive.STRING);
    Batch rows = batch(type, 2, i -> i == 0 ? "a" : Bytes.copyOf(new byte[] {(byte) 0xFF}));

    assertThat(write(type, Map.of(), rows).columns().values())
        .map(ParquetWriterTest::withoutSize)
        .containsExactly(new ColumnMetrics(null, 2L, 0L, null, Bytes.utf8("a"), null));
  }

  @Test
  void valuesThatTheSchemaForbidsAreRefusedAndLeaveNoFile() {
    assertRefused(
        ListType.of(2, Primitive.INT, true),
        Arrays.asList(1, null),
        "null to the required column c.element");
    assertRefused(new FixedType(2), new byte[3], "3 bytes to the fixed[2] column c");
    assertRefused(
        new DecimalType(9, 0),
        new BigDecimal("4294967297"),
        "4294967297 to the decimal(9, 0) column c");
    assertRefused(StructType.of(), List.of(), "the struct c, which has no fields");
  }

  @Test
  void aBadPropertyIsNamed() {
    assertThatThrownBy(
            () -> write(single(Primitive.INT), Map.of(PARQUET + "bloom-filter-fpp.column.c", "2")))
        .hasMessageContaining("write.parquet.bloom-filter-fpp.column.c is '2'");
    assertThatThrownBy(
            () ->
                modes(
                    single(Primitive.INT),
                    Map.of("write.metadata.metrics.column.c", "truncate(0)")))
        .hasMessageContaining("none, counts, truncate(N) or full");
  }

  private void assertRefused(Type column, Object value, String message) {
    StructType type = single(column);
    assertThatThrownBy(() -> write(type, Map.of(), batch(type, 1, i -> value)))
        .hasMessageContaining(message);
    assertThat(folder).isEmptyDirectory();
  }

  private FileMetrics write(StructType type, Map<String, String> properties, Batch... batches) {
    try (BatchWriter writer =
        FileWriters.open(
            FileFormat.PARQUET,
            new LocalStorage().create(path()),
            type,
            new Settings(properties),
            modes(type, properties))) {
      Arrays.stream(batches).forEach(writer::write);
      return writer.finish();
    }
  }

  private static MetricsModes modes(StructType type, Map<String, String> properties) {
    return MetricsModes.of(new Settings(properties), Schema.of(type), SortOrder.UNSORTED);
  }

  private static Batch dictionaryForm(String... entries) {
    BytesColumn column = new BytesColumn();
    column.resize(100);
    column.useDictionary(
        (BytesColumn) batch(single(Primitive.STRING), entries.length, i -> entries[i]).column(0));
    Arrays.setAll(column.ids(), row -> row % 2);
    return new Batch(100, List.of(column));
  }

  private static StructType single(Type type) {
    return StructType.of(Field.optional(1, "c", type));
  }

  private static Batch batch(StructType type, int size, IntFunction<Object> value) {
    return Batch.of(
        type,
        IntStream.range(0, size).mapToObj(i -> Collections.singletonList(value.apply(i))).toList());
  }

  private static ColumnMetrics withoutSize(ColumnMetrics column) {
    return new ColumnMetrics(
        null,
        column.valueCount(),
        column.nullCount(),
        column.nanCount(),
        column.lowerBound(),
        column.upperBound());
  }

  private ParquetFileReader open() throws IOException {
    return ParquetFileReader.open(
        new LocalInputFile(Path.of(path())),
        ParquetReadOptions.builder().usePageChecksumVerification().build());
  }

  private static ColumnChunkMetaData firstChunk(ParquetFileReader file) {
    return file.getRowGroups().get(0).getColumns().get(0);
  }

  private String path() {
    return folder.resolve("file.parquet").toString();
  }
}
