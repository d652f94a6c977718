package dev.serac.parquet.read;

import static dev.serac.schema.Field.required;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.filter.Term;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.MapType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Footers and layouts as Parquet's early writers left them. */
class OldWriterTest {
  private static final Schema TEXT = Schema.of(required(1, "s", Primitive.STRING));

  private TestFile file;

  @BeforeEach
  void choosePath(@TempDir Path folder) {
    file = new TestFile(folder.resolve("file.parquet"));
  }

  @Test
  void textBoundsInSignedOrderAreIgnored() throws IOException {
    List<String> values = List.of("é", "a", "z");
    file.write("required binary s (STRING) = 1;", 3, (row, i) -> row.append("s", values.get(i)));
    age(
        chunk ->
            chunk.setStatistics(
                new Statistics().setMin("é".getBytes(UTF_8)).setMax("z".getBytes(UTF_8))));

    for (String value : values) {
      assertThat(file.read(TEXT.struct(), Term.of(TEXT, "s").equal(value)))
          .containsExactly(List.of(Bytes.utf8(value)));
    }
  }

  @Test
  void aDictionaryProvesNothingIfLaterPagesMayBePlain() throws IOException {
    file.write(
        "required binary s (STRING) = 1;",
        options -> options.withPageRowCountLimit(100).withDictionaryPageSize(500),
        1000,
        (row, i) -> row.append("s", i < 300 ? "common" : "value " + i));
    Term text = Term.of(TEXT, "s");
    assertThat(file.read(TEXT.struct(), text.equal("value 900"))).hasSize(1);

    age(ColumnMetaData::unsetEncoding_stats);
    assertThat(file.read(TEXT.struct(), text.equal("value 900"))).hasSize(1);
  }

  @Test
  void aMapIsKnownByItsStructure() throws IOException {
    file.write(
        "optional group m (MAP) = 1 { repeated group map (MAP_KEY_VALUE) { required int32 k = 2; optional int32 v = 3; } }",
        1,
        (row, i) -> row.addGroup("m").addGroup("map").append("k", 1).append("v", 2));
    Field map = Field.optional(1, "m", MapType.of(2, Primitive.INT, 3, Primitive.INT, false));
    assertThat(file.read(StructType.of(map))).containsExactly(List.of(Map.of(1, 2)));
  }

  @Test
  void aSmallNegativeDecimalMayBeStoredInAnyLayout() throws IOException {
    file.write(
        "required int64 a (DECIMAL(5,2)) = 1; required binary b (DECIMAL(5,2)) = 2; required fixed_len_byte_array(3) c (DECIMAL(5,2)) = 3;",
        50,
        (row, i) ->
            row.append("a", -129L)
                .append("b", Binary.fromConstantByteArray(new byte[] {-1, 127}))
                .append("c", Binary.fromConstantByteArray(new byte[] {-1, -1, 127})));
    for (int precision : List.of(5, 30)) {
      DecimalType type = new DecimalType(precision, 2);
      Schema schema =
          Schema.of(required(1, "a", type), required(2, "b", type), required(3, "c", type));
      assertThat(file.read(schema.struct(), Term.of(schema, "c").lessThan(0)))
          .hasSize(50)
          .containsOnly(Collections.nCopies(3, new BigDecimal("-1.29")));
    }
  }

  /** Edits the only chunk's metadata, and takes away what came with page indexes. */
  private void age(Consumer<ColumnMetaData> edit) throws IOException {
    byte[] bytes = Files.readAllBytes(Path.of(file.path()));
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    int start = bytes.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
    footer.unsetColumn_orders();
    ColumnChunk chunk = footer.getRow_groups().get(0).getColumns().get(0);
    chunk.unsetColumn_index_offset();
    chunk.unsetOffset_index_offset();
    chunk.unsetOffset_index_length();
    chunk.unsetColumn_index_length();
    edit.accept(chunk.getMeta_data());

    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(
        ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(out.size() - start).array());
    out.write(bytes, 0, 4);
    Files.write(Path.of(file.path()), out.toByteArray());
  }
}
