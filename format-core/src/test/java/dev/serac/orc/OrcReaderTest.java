package dev.serac.orc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.filter.Filter;
import dev.serac.filter.Term;
import dev.serac.format.BatchReader;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsModes;
import dev.serac.format.ReadCounters.Counter;
import dev.serac.format.ReadRequest;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Primitive;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Values;
import dev.serac.schema.VariantJson;
import dev.serac.settings.Settings;
import dev.serac.storage.InputFile;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrcReaderTest {
  private static final Storage STORAGE = new LocalStorage();

  private String path;

  @BeforeEach
  void choosePath(@TempDir Path folder) {
    path = folder.resolve("rows.orc").toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "zstd", "lz4"})
  void skipsStripesAndRowGroupsInColumnsOfEveryEncoding(String codec) throws IOException {
    Schema schema =
        Schema.of(
            Field.required(1, "id", Primitive.LONG),
            Field.optional(2, "few", Primitive.STRING),
            Field.optional(3, "many", Primitive.STRING),
            Field.optional(4, "flag", Primitive.BOOLEAN),
            Field.optional(5, "amount", new DecimalType(12, 2)),
            Field.optional(6, "at", Primitive.TIMESTAMP),
            Field.optional(7, "list", ListType.of(8, Primitive.DOUBLE, true)));
    List<List<Object>> rows =
        IntStream.range(0, 45_000).mapToObj(OrcReaderTest::variedRow).toList();
    write(
        schema,
        Map.of(
            "write.orc.compression-codec", codec, "write.orc.bloom.filter.columns", "ID, dropped"),
        List.of(rows.subList(0, 1000), rows.subList(1000, rows.size())));
    try (InputFile file = STORAGE.open(path, Storage.UNKNOWN_LENGTH)) {
      OrcFooter footer = new OrcFooter(file);
      Stripe stripe = new Stripe(footer, footer.stripes().get(0));
      assertThat(IntStream.range(0, 8).filter(id -> stripe.has(id, Kind.BLOOM_FILTER_UTF8)))
          .containsExactly(1);
    }
    Filter filter = Term.of(schema, "id").in(List.of(12_345, 44_000));

    ReadRequest request = ReadRequest.of(schema.struct(), filter);
    List<List<Object>> expected = new ArrayList<>(rows.subList(11_000, 21_000));
    expected.addAll(rows.subList(41_000, 45_000));
    assertThat(read(request).equals(expected)).isTrue();
    assertThat(request.counters().get(Counter.ROW_GROUPS_SKIPPED)).isEqualTo(1);
    assertThat(request.counters().get(Counter.PAGES_SKIPPED)).isEqualTo(3);
    StructType positions = StructType.of(ReservedFields.POSITION, schema.columns().get(0));
    assertThat(read(ReadRequest.of(positions, filter)))
        .hasSize(14_000)
        .allMatch(row -> row.get(0).equals(row.get(1)));
  }

  @Test
  void bloomFiltersSkipRowGroupsThatBoundsLetBy() {
    Schema schema =
        Schema.of(
            Field.optional(1, "id", Primitive.INT), Field.optional(2, "name", Primitive.STRING));
    List<List<Object>> rows =
        IntStream.range(0, 30_000)
            .map(i -> i % 10_000 * 3 + i / 10_000 - 100)
            .mapToObj(id -> Arrays.<Object>asList(id == 0 ? null : id, Bytes.utf8("naïve " + id)))
            .toList();
    write(
        schema,
        Map.of("write.orc.bloom.filter.columns", "id,name", "write.orc.bloom.filter.fpp", "0.0001"),
        List.of(rows));
    Schema promoted = Schema.of(schema.columns().get(0).withType(Primitive.LONG));

    assertThat(read(ReadRequest.of(schema.struct(), Term.of(schema, "name").equal("naïve 500"))))
        .hasSize(10_000)
        .contains(List.of(500, Bytes.utf8("naïve 500")));
    assertThat(
            read(ReadRequest.of(promoted.struct(), Term.of(promoted, "id").in(List.of(-2, 500)))))
        .hasSize(20_000)
        .contains(List.of(-2L), List.of(500L));
    Term id = Term.of(schema, "id");
    assertThat(read(ReadRequest.of(schema.struct(), Filter.or(id.equal(500), id.isNull()))))
        .contains(Arrays.asList(null, Bytes.utf8("naïve 0")));
  }

  private static List<Object> variedRow(int i) {
    return Arrays.asList(
        (long) i,
        i % 7 == 0 ? null : Bytes.utf8("kind " + i % 3),
        i % 11 == 0 ? null : Bytes.utf8("name " + i),
        i % 13 == 0 ? null : i % 3 == 0,
        BigDecimal.valueOf(i * 10L, 2),
        i * 1_000_003L,
        i % 5 == 0 ? null : Collections.nCopies(i % 3, i / 2.0));
  }

  @Test
  void aNaNHidesNoRowFromAFilter() {
    Schema schema = Schema.of(Field.required(1, "d", Primitive.DOUBLE));
    write(schema, Map.of(), List.of(List.of(List.of(1.0), List.of(Double.NaN))));
    assertThat(read(ReadRequest.of(schema.struct(), Term.of(schema, "d").greaterThan(5.0))))
        .contains(List.of(Double.NaN));
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, -999, -500_000, -999_000, -999_001, -1_000_000, -1_000_001, 0, 1})
  void timestampsAroundTheEpochKeepTheirSign(long micros) {
    Schema schema = Schema.of(Field.required(1, "at", Primitive.TIMESTAMPTZ));
    write(schema, Map.of(), List.of(List.of(List.of(micros))));
    assertThat(read(ReadRequest.of(schema.struct(), Term.of(schema, "at").equal(micros))))
        .containsExactly(List.of(micros));
  }

  @Test
  void holdsVariantsAndOmitsUnknownColumns() {
    Schema schema =
        Schema.of(
            Field.optional(1, "nothing", Primitive.UNKNOWN),
            Field.optional(2, "v", Primitive.VARIANT));
    List<List<Object>> rows =
        List.of(
            Arrays.asList(null, VariantJson.fromJson("{\"a\":[1]}")), Arrays.asList(null, null));
    write(schema, Map.of(), List.of(rows));
    assertThat(read(ReadRequest.of(schema.struct()))).isEqualTo(rows);
  }

  @ParameterizedTest
  @EnumSource(names = {"V_0_11", "V_0_12"})
  void readsHivesFilesInTheWritersZoneAndCalendar(OrcFile.Version version) throws IOException {
    writeAsHiveInLosAngeles(version);
    Field day = Field.optional(3, "day", Primitive.DATE);
    StructType type =
        StructType.of(
            Field.optional(1, "tiny", Primitive.LONG),
            Field.optional(2, "code", Primitive.STRING),
            day,
            Field.optional(4, "at", Primitive.TIMESTAMP));
    LocalDate oldDay = LocalDate.of(1200, 3, 1);
    assertThat(read(ReadRequest.of(type, Term.of(Schema.of(type), "day").equal(oldDay))))
        .containsExactly(
            List.of(
                -3L,
                Bytes.utf8("ab"),
                (int) oldDay.toEpochDay(),
                Values.of(Primitive.TIMESTAMP, LocalDateTime.parse("2020-07-01T12:00:00.25"))));

    Schema zoned = Schema.of(Field.optional(4, "at", Primitive.TIMESTAMPTZ));
    Instant instant = Instant.parse("2020-07-01T19:00:00.25Z");
    assertThat(read(ReadRequest.of(zoned.struct(), Term.of(zoned, "at").equal(instant))))
        .containsExactly(List.of(Values.of(Primitive.TIMESTAMPTZ, instant)));
    assertThatThrownBy(() -> read(ReadRequest.of(StructType.of(day.withType(Primitive.STRING)))))
        .hasMessageContainingAll(path, "field day as date", "string");
  }

  @Test
  void anImportedFileHasMetricsThroughANameMapping() throws IOException {
    writeAsHiveInLosAngeles(OrcFile.Version.V_0_12);
    Schema schema =
        Schema.of(
            Field.optional(8, "tiny", Primitive.INT), Field.optional(9, "at", Primitive.TIMESTAMP));
    try (InputFile file = STORAGE.open(path, Storage.UNKNOWN_LENGTH)) {
      FileMetrics metrics =
          new OrcMetrics(file).metrics(schema, NameMapping.of(schema.struct()), MetricsModes.FULL);
      assertThat(metrics.recordCount()).isEqualTo(1);
      assertThat(metrics.splitOffsets()).containsExactly(3L);
      assertThat(metrics.columns().get(8))
          .extracting(
              ColumnMetrics::nullCount, ColumnMetrics::lowerBound, ColumnMetrics::upperBound)
          .containsExactly(0L, Values.toBinary(-3), Values.toBinary(-3));
      assertThat(metrics.columns().get(9).lowerBound()).isNull();
    }
  }

  private void writeAsHiveInLosAngeles(OrcFile.Version version) throws IOException {
    TimeZone zone = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
    TypeDescription schema =
        TypeDescription.fromString("struct<tiny:tinyint,code:char(4),day:date,at:timestamp>");
    try (Writer writer =
        OrcFile.createWriter(
            new org.apache.hadoop.fs.Path(path),
            OrcFile.writerOptions(new Configuration()).version(version).setSchema(schema))) {
      VectorizedRowBatch batch = schema.createRowBatch(1);
      batch.size = 1;
      ((LongColumnVector) batch.cols[0]).vector[0] = -3;
      ((BytesColumnVector) batch.cols[1]).setVal(0, Bytes.utf8("ab").toArray());
      // The Julian 1 March 1200 is the proleptic 8 March.
      ((LongColumnVector) batch.cols[2]).vector[0] = LocalDate.of(1200, 3, 8).toEpochDay();
      ((TimestampColumnVector) batch.cols[3]).set(0, Timestamp.valueOf("2020-07-01 12:00:00.25"));
      writer.addRowBatch(batch);
    } finally {
      TimeZone.setDefault(zone);
    }
  }

  private void write(
      Schema schema, Map<String, String> properties, List<List<List<Object>>> stripes) {
    try (OrcWriter writer =
        new OrcWriter(
            STORAGE.create(path), schema.struct(), new Settings(properties), MetricsModes.FULL)) {
      for (List<List<Object>> rows : stripes) {
        writer.write(Batch.of(schema.struct(), rows));
        writer.flush();
      }
      writer.finish();
    }
  }

  private List<List<Object>> read(ReadRequest request) {
    List<List<Object>> rows = new ArrayList<>();
    try (BatchReader reader = OrcReader.open(STORAGE.open(path, Storage.UNKNOWN_LENGTH), request)) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        rows.addAll(batch.toRows(request.projection()));
      }
    }
    return rows;
  }
}
