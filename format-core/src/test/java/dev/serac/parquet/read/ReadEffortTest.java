package dev.serac.parquet.read;

import static dev.serac.format.ReadCounters.Counter.PAGES_READ;
import static dev.serac.format.ReadCounters.Counter.PAGES_SKIPPED;
import static dev.serac.format.ReadCounters.Counter.ROW_GROUPS_READ;
import static dev.serac.format.ReadCounters.Counter.ROW_GROUPS_SKIPPED;
import static dev.serac.schema.Field.optional;
import static dev.serac.schema.Field.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.filter.Filter;
import dev.serac.filter.Term;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadRequest;
import dev.serac.parquet.ParquetReader;
import dev.serac.schema.Bytes;
import dev.serac.schema.Primitive;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.shaded.org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the reader leaves unread, how much it holds at once, and what it will not read. */
class ReadEffortTest {
  private static final Schema SCHEMA =
      Schema.of(
          required(1, "sorted", Primitive.LONG),
          required(2, "scattered", Primitive.LONG),
          optional(3, "colour", Primitive.STRING));
  private static final int ROWS = 60_000;

  @TempDir private static Path folder;

  /** Three row groups of twenty pages in each column. */
  private static TestFile file;

  private ReadCounters counters;

  @BeforeAll
  static void write() throws IOException {
    file =
        new TestFile(folder.resolve("large"))
            .write(
                "required int64 sorted = 1; required int64 scattered = 2; optional binary colour (STRING) = 3;",
                options ->
                    options
                        .withRowGroupRowCountLimit(20_000)
                        .withPageRowCountLimit(1000)
                        .withBloomFilterNDV("scattered", 200_000),
                ROWS,
                (row, i) ->
                    row.append("sorted", (long) i)
                        .append("scattered", scatter(i))
                        .append("colour", i == 45_000 ? "green" : i % 2 == 0 ? "blue" : "red"));
  }

  private static long scatter(int row) {
    return row * 7919L % ROWS;
  }

  private List<List<Object>> read(StructType projection, Filter filter) {
    ReadRequest request = ReadRequest.of(projection, filter);
    counters = request.counters();
    return file.read(request);
  }

  @Test
  void aSortedKeyReadsOnePageOfEachColumn() throws IOException {
    assertThat(read(SCHEMA.struct(), Term.of(SCHEMA, "sorted").equal(45_000L)))
        .containsExactly(List.of(45_000L, scatter(45_000), Bytes.utf8("green")));
    assertThat(counters.get(ROW_GROUPS_SKIPPED)).isEqualTo(2);
    assertThat(counters.get(PAGES_READ)).isEqualTo(3);
    assertThat(counters.get(PAGES_SKIPPED)).isEqualTo(57);
    assertThat(file.bytesRead()).isLessThan(Files.size(Path.of(file.path())) / 10);
  }

  @Test
  void bloomFiltersPruneAndOtherColumnsAreReadOnlyAroundAMatch() {
    StructType projection = StructType.of(SCHEMA.columns().get(0), ReservedFields.POSITION);
    assertThat(read(projection, Term.of(SCHEMA, "scattered").equal(scatter(50_123))))
        .containsExactly(List.of(50_123L, 50_123L));
    assertThat(counters.get(ROW_GROUPS_READ)).isEqualTo(1);
    assertThat(counters.get(PAGES_READ)).isEqualTo(20 + 1);
  }

  @Test
  void dictionariesPruneWhereBoundsCannot() {
    assertThat(read(SCHEMA.struct(), Term.of(SCHEMA, "colour").equal("green"))).hasSize(1);
    assertThat(counters.get(ROW_GROUPS_SKIPPED)).isEqualTo(2);
  }

  @Test
  void aSmallFileTakesOneRead() throws IOException {
    TestFile small = new TestFile(folder.resolve("small"));
    small.write("required int64 sorted = 1;", 5000, (row, i) -> row.append("sorted", (long) i));
    StructType projection = StructType.of(SCHEMA.columns().get(0));
    assertThat(small.read(projection, Term.of(SCHEMA, "sorted").atLeast(10L))).hasSize(4990);
    assertThat(small.reads()).hasSize(1);
  }

  @Test
  void batchesShrinkAroundHugeValues() throws IOException {
    int huge = 50 << 20;
    TestFile wide = new TestFile(folder.resolve("wide"));
    wide.write(
        "required binary b = 1;",
        options ->
            options
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .withDictionaryEncoding(false)
                .withStatisticsEnabled(false)
                .withMinRowCountForPageSizeCheck(1)
                .withMaxRowCountForPageSizeCheck(1),
        1003,
        (row, i) -> row.append("b", Binary.fromConstantByteArray(new byte[i < 1000 ? 1 : huge])));
    long total = 0;
    ReadRequest request = ReadRequest.of(StructType.of(required(1, "b", Primitive.BINARY)));
    try (BatchReader reader = ParquetReader.open(wide.open(), request)) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        assertThat(batch.column(0).retainedBytes()).isLessThan(2L * huge);
        for (int row = 0; row < batch.size(); row++) {
          total += ((BytesColumn) batch.column(0)).length(row);
        }
      }
    }
    assertThat(total).isEqualTo(1000 + 3L * huge);
  }

  @Test
  void aFlippedBitInAPageFailsItsChecksum() throws IOException {
    byte[] bytes = Files.readAllBytes(Path.of(file.path()));
    bytes[2000] ^= 1;
    TestFile damaged = new TestFile(Files.write(folder.resolve("damaged"), bytes));
    assertThatThrownBy(() -> damaged.read(SCHEMA.struct()))
        .hasMessageContainingAll(damaged.path(), "checksum");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEncryptedFileIsRefusedByName(boolean plainFooter) throws IOException {
    FileEncryptionProperties.Builder encryption =
        FileEncryptionProperties.builder(Bytes.utf8("0123456789abcdef").toArray());
    TestFile secret = new TestFile(folder.resolve("secret"));
    secret.write(
        "required int64 sorted = 1;",
        options ->
            options.withEncryption(
                (plainFooter ? encryption.withPlaintextFooter() : encryption).build()),
        1,
        (row, i) -> row.append("sorted", 1L));
    assertThatThrownBy(() -> secret.read(SCHEMA.struct()))
        .hasMessageContainingAll(secret.path(), "encryption");
  }
}
