package dev.serac.parquet.read;

import static dev.serac.schema.Field.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.filter.Term;
import dev.serac.schema.ListType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Older writers end pages in the middle of a row, which parquet-java no longer does. */
class SplitRowTest {
  private static final Schema SCHEMA =
      Schema.of(
          required(1, "id", Primitive.INT),
          required(2, "list", ListType.of(3, Primitive.INT, true)));
  private static final int ROWS = 200;
  private static final int LIST_LENGTH = 7;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  @Test
  void aRowMayRunThroughSeveralPages(@TempDir Path folder) throws IOException {
    TestFile file = new TestFile(Files.write(folder.resolve("file"), content()));
    List<List<Object>> rows =
        IntStream.range(0, ROWS)
            .mapToObj(
                id ->
                    List.<Object>of(
                        id,
                        IntStream.range(id * LIST_LENGTH, (id + 1) * LIST_LENGTH).boxed().toList()))
            .toList();
    assertThat(file.read(SCHEMA.struct())).isEqualTo(rows);
    assertThat(file.read(SCHEMA.struct(), Term.of(SCHEMA, "id").in(List.of(1, 100, 199))))
        .containsExactly(rows.get(1), rows.get(100), rows.get(199));
  }

  private byte[] content() throws IOException {
    out.writeBytes(new byte[] {'P', 'A', 'R', '1'});
    List<ColumnChunk> chunks = List.of(chunk("id", 1), chunk("list", LIST_LENGTH));
    List<SchemaElement> schema =
        List.of(
            new SchemaElement("root").setNum_children(2),
            leaf("id", FieldRepetitionType.REQUIRED),
            leaf("list", FieldRepetitionType.REPEATED));
    int start = out.size();
    Util.writeFileMetaData(
        new FileMetaData(1, schema, ROWS, List.of(new RowGroup(chunks, start, ROWS))), out);
    BytesUtils.writeIntLittleEndian(out, out.size() - start);
    out.writeBytes(new byte[] {'P', 'A', 'R', '1'});
    return out.toByteArray();
  }

  private static SchemaElement leaf(String name, FieldRepetitionType repetition) {
    return new SchemaElement(name).setType(Type.INT32).setRepetition_type(repetition);
  }

  /** Counts up from zero, in pages of four values. */
  private ColumnChunk chunk(String name, int valuesPerRow) throws IOException {
    int start = out.size();
    int values = ROWS * valuesPerRow;
    for (int first = 0; first < values; first += 4) {
      ByteArrayOutputStream page = new ByteArrayOutputStream();
      if (valuesPerRow > 1) {
        int repetitions = 0;
        for (int i = 0; i < 4; i++) {
          repetitions |= Math.min(1, (first + i) % valuesPerRow) << i;
        }
        // One packed group of repetition levels, then a run of four definition levels.
        page.writeBytes(new byte[] {2, 0, 0, 0, 3, (byte) repetitions, 2, 0, 0, 0, 8, 1});
      }
      for (int i = 0; i < 4; i++) {
        BytesUtils.writeIntLittleEndian(page, first + i);
      }
      Util.writePageHeader(
          new PageHeader(PageType.DATA_PAGE, page.size(), page.size())
              .setData_page_header(
                  new DataPageHeader(4, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
          out);
      page.writeTo(out);
    }
    int size = out.size() - start;
    return new ColumnChunk(start)
        .setMeta_data(
            new ColumnMetaData(
                Type.INT32,
                List.of(Encoding.PLAIN),
                List.of(name),
                CompressionCodec.UNCOMPRESSED,
                values,
                size,
                size,
                start));
  }
}
