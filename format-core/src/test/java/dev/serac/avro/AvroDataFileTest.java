package dev.serac.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.filter.Truth;
import dev.serac.format.BatchReader;
import dev.serac.format.MetricsModes;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadRequest;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.VariantJson;
import dev.serac.settings.Settings;
import dev.serac.storage.InputFile;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AvroDataFileTest {
  private static final Storage STORAGE = new LocalStorage();

  private File file;

  @BeforeEach
  void chooseFile(@TempDir File folder) {
    file = new File(folder, "rows.avro");
  }

  @Test
  void escapedNamesAreAsciiAndDistinct() {
    StructType type =
        StructType.of(
            Field.required(1, "a.b", Primitive.INT),
            Field.required(2, "a_x2Eb", Primitive.INT),
            Field.required(3, "9c", Primitive.INT),
            Field.required(4, "é", Primitive.INT));
    List<Schema.Field> fields = AvroSchemas.of(type, "table").getFields();
    assertThat(fields)
        .extracting(Schema.Field::name)
        .containsExactly("a_x2Eb_", "a_x2Eb", "_9c", "_xE9");
    assertThat(fields.get(0).getProp("iceberg-field-name")).isEqualTo("a.b");
  }

  @Test
  void readsAFileWithoutIdsThroughANameMapping() throws IOException {
    Schema schema =
        new Schema.Parser()
            .parse(
                """
                {"type": "record", "name": "r", "fields": [
                  {"name": "either", "type": ["int", "string"]},
                  {"name": "old", "type": ["int", "null"]},
                  {"name": "suit", "type": {"type": "enum", "name": "s", "symbols": ["A", "B"]}},
                  {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
                  {"name": "day", "type": {"type": "int", "logicalType": "date"}},
                  {"name": "n", "type":
                    {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 1}}]}""");
    try (DataFileWriter<GenericData.Record> writer =
        new DataFileWriter<>(new GenericDatumWriter<GenericData.Record>(schema))) {
      writer.setCodec(CodecFactory.bzip2Codec()).create(schema, file);
      writer.append(
          new GenericRecordBuilder(schema)
              .set("either", "x")
              .set("old", 4)
              .set("suit", new GenericData.EnumSymbol(schema.getField("suit").schema(), "B"))
              .set("at", -5L)
              .set("day", 1)
              .set("n", ByteBuffer.wrap(new byte[] {-2}))
              .build());
    }
    Field old = Field.optional(1, "old", Primitive.LONG);
    List<Field> fields =
        new ArrayList<>(
            List.of(
                old,
                Field.optional(2, "suit", Primitive.STRING),
                Field.optional(3, "at", Primitive.TIMESTAMPTZ),
                Field.optional(4, "day", Primitive.TIMESTAMP),
                Field.optional(5, "n", new DecimalType(9, 1))));
    NameMapping mapping = NameMapping.of(new StructType(fields));
    fields.set(0, old.withName("renamed"));
    fields.add(old.withId(6));

    assertThat(read(new StructType(fields), mapping, ReadRequest.WHOLE_FILE))
        .containsExactly(
            Arrays.asList(
                4L, Bytes.utf8("B"), -5000L, 86_400_000_000L, new BigDecimal("-0.2"), null));
    StructType union = StructType.of(Field.optional(1, "either", Primitive.INT));
    assertThatThrownBy(() -> read(union, NameMapping.EMPTY, ReadRequest.WHOLE_FILE))
        .hasMessageContainingAll(file.getPath(), "either", "union");
  }

  @Test
  void eachBlockBelongsToOneSplitWhereverTheFileIsCut() {
    StructType type =
        StructType.of(
            Field.required(1, "id", Primitive.INT),
            Field.optional(2, "nothing", Primitive.UNKNOWN),
            Field.optional(3, "v", Primitive.VARIANT));
    List<List<Object>> rows =
        IntStream.range(0, 3)
            .mapToObj(i -> Arrays.asList(i, null, VariantJson.fromJson("[" + i + "]")))
            .toList();
    try (AvroWriter writer =
        AvroWriter.ofRows(
            STORAGE.create(file.getPath()), type, Settings.EMPTY, MetricsModes.FULL)) {
      for (List<Object> row : rows) {
        writer.write(Batch.of(type, List.of(row)));
        writer.flush();
      }
      writer.finish();
    }

    for (long cut = 0; cut <= file.length(); cut++) {
      List<List<Object>> found = read(type, NameMapping.EMPTY, new InputFile.Range(0, cut));
      found.addAll(read(type, NameMapping.EMPTY, new InputFile.Range(cut, file.length())));
      assertThat(found).as("cut at %d", cut).isEqualTo(rows);
    }
    try (InputFile input = STORAGE.open(file.getPath(), file.length())) {
      assertThat(AvroReader.metrics(input).recordCount()).isEqualTo(3);
    }
  }

  private List<List<Object>> read(StructType type, NameMapping mapping, InputFile.Range range) {
    ReadRequest request =
        new ReadRequest(type, Truth.TRUE, Map.of(), mapping, range, 2, new ReadCounters());
    List<List<Object>> rows = new ArrayList<>();
    try (BatchReader reader =
        AvroReader.open(STORAGE.open(file.getPath(), file.length()), request)) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        rows.addAll(batch.toRows(type));
      }
    }
    return rows;
  }
}
