package dev.serac.data.read;

import static dev.serac.data.read.SharedTable.STORAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.serac.data.write.FileWriters;
import dev.serac.deletes.Positions;
import dev.serac.deletes.PuffinBlob;
import dev.serac.deletes.PuffinReader;
import dev.serac.deletes.PuffinWriter;
import dev.serac.error.SeracException;
import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.format.BatchWriter;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsModes;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.parquet.read.TestFile;
import dev.serac.partition.Partition;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.InputFile;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.iceberg.shaded.org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded damage gives rows or an error that names the file, and never takes much memory. */
class DamagedFileTest {
  private static final int TRIES = Integer.getInteger("serac.fuzz.tries", 250);
  private static final long MAX_ALLOCATED_BYTES = 128 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final Partition PARTITION = Partition.of(0);
  private static final Schema SCHEMA =
      Schema.of(
          Field.required(1, "id", Primitive.INT),
          Field.optional(2, "name", Primitive.STRING),
          Field.optional(3, "raw", Primitive.BINARY),
          Field.optional(4, "amount", new DecimalType(12, 2)),
          Field.optional(5, "wide", new DecimalType(30, 2)),
          Field.optional(6, "at", Primitive.TIMESTAMPTZ),
          Field.optional(7, "list", ListType.of(8, Primitive.DOUBLE, false)),
          Field.optional(9, "map", MapType.of(10, Primitive.INT, 11, Primitive.UUID, false)));

  private final Random random = new Random(11);
  private String path;

  @BeforeEach
  void choosePath(@TempDir Path folder) {
    path = folder.resolve("file").toString();
  }

  @ParameterizedTest
  @CsvSource({
    "parquet,uncompressed",
    "parquet,zstd",
    "parquet,snappy",
    "orc,none",
    "orc,zlib",
    "orc,zstd",
    "avro,uncompressed",
    "avro,gzip",
    "avro,snappy",
    "avro,zstd"
  })
  void dataFiles(String name, String codec) throws IOException {
    FileFormat format = FileFormat.parse(name);
    StructType type = SCHEMA.struct();
    Settings settings = new Settings(Map.of("write." + name + ".compression-codec", codec));
    FileMetrics metrics = write(format, type, new RandomRows(3).rows(type, 60), settings);
    ContentFile file = ContentFile.data(path, format, PARTITION, metrics, null);
    ReadRequest request = ReadRequest.of(type, Term.of(SCHEMA, "id").atLeast(0));
    fuzz(attempt -> SharedTable.drain(FileReaders.open(STORAGE, file, request), type), false);
  }

  /** With neither compression nor checksums, the damage reaches the decoders of every encoding. */
  @ParameterizedTest
  @CsvSource({"v1,true", "v1,false", "v2,false"})
  void parquetPagesWithoutChecksums(String version, boolean dictionary) throws IOException {
    TestFile file = new TestFile(Path.of(path));
    file.write(
        "required int32 id = 1; optional binary name (STRING) = 2; repeated double list = 7;"
            + "optional fixed_len_byte_array(6) amount (DECIMAL(12,2)) = 4;",
        options ->
            options
                .withPageWriteChecksumEnabled(false)
                .withWriterVersion(WriterVersion.fromString(version))
                .withDictionaryEncoding(dictionary)
                .withPageRowCountLimit(100),
        300,
        (row, i) -> {
          row.append("id", i % 50).append("amount", "abcde" + i % 7);
          for (int element = 0; element < i % 3; element++) {
            row.append("list", element * 0.5);
          }
          if (i % 5 > 0) {
            row.append("name", "name " + i % 9);
          }
        });
    StructType type = SCHEMA.struct();
    fuzz(n -> file.read(type, n % 2 == 0 ? Truth.TRUE : Term.of(SCHEMA, "id").atLeast(0)), false);
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void positionDeleteFiles(FileFormat format) throws IOException {
    List<List<Object>> rows =
        LongStream.range(0, 50).mapToObj(i -> SharedTable.row(Bytes.utf8("data"), i * i)).toList();
    FileMetrics metrics = write(format, DeleteLoader.POSITION_DELETE, rows, Settings.EMPTY);
    ContentFile file = ContentFile.positionDeletes(path, format, PARTITION, metrics, "data");
    fuzz(attempt -> deadPositions(file, attempt), false);
  }

  @Test
  void anAvroFileCutBetweenBlocksIsRefused() throws IOException {
    StructType type = SCHEMA.select(Set.of(1));
    FileMetrics metrics = write(FileFormat.AVRO, type, List.of(List.of(1)), Settings.EMPTY);
    ContentFile file = ContentFile.data(path, FileFormat.AVRO, PARTITION, metrics, null);
    byte[] intact = Files.readAllBytes(Path.of(path));
    for (int length = 0; length < intact.length; length++) {
      Files.write(Path.of(path), Arrays.copyOf(intact, length));
      assertThatThrownBy(() -> FileReaders.open(STORAGE, file, ReadRequest.of(type)))
          .hasMessageContaining(path);
    }
  }

  @Test
  void aDeletionVectorIsNeverMisread() throws IOException {
    ContentFile vector = writeVector(0);
    fuzz(attempt -> deadPositions(vector, attempt), true);
  }

  @Test
  void aDeletionVectorMustHoldAsManyPositionsAsItsEntrySays() {
    ContentFile vector = writeVector(1);
    assertThatThrownBy(() -> deadPositions(vector, 0))
        .hasMessageContainingAll(path, "300 positions, not 301");
  }

  @Test
  void puffinFooters() throws IOException {
    writeVector(0);
    fuzz(
        attempt -> {
          try (InputFile file = STORAGE.open(path, Storage.UNKNOWN_LENGTH)) {
            return PuffinReader.blobs(file);
          }
        },
        false);
  }

  @Test
  void anEncryptedFileIsRefusedByName() {
    FileMetrics metrics = FileMetrics.of(1, 1);
    ContentFile file =
        new ContentFile(
            ContentFile.Content.DATA,
            path,
            FileFormat.ORC,
            PARTITION,
            metrics,
            List.of(),
            null,
            null,
            null,
            null,
            Bytes.utf8("key"));
    assertThatThrownBy(() -> FileReaders.open(STORAGE, file, ReadRequest.of(SCHEMA.struct())))
        .hasMessageContainingAll(path, "encrypted");
  }

  private ContentFile writeVector(int miscount) {
    try (PuffinWriter puffin = new PuffinWriter(STORAGE.create(path))) {
      Positions dead = Positions.of(LongStream.range(0, 300).map(i -> i * i * i * i).toArray());
      PuffinBlob blob = puffin.addDeletionVector("data", dead);
      FileMetrics metrics = FileMetrics.of(dead.count() + miscount, puffin.finish().file());
      return ContentFile.deletionVector(
          path, PARTITION, metrics, "data", new ContentFile.Blob(blob.offset(), blob.length()));
    }
  }

  /** Each attempt poses as another snapshot, to get past the cache. */
  private static Bytes deadPositions(ContentFile deletes, int attempt) {
    List<ManifestEntry> entries = List.of(ManifestEntry.added(attempt, deletes));
    return Bytes.copyOf(DeleteLoader.positions(STORAGE, "data", entries).toBlob());
  }

  private FileMetrics write(
      FileFormat format, StructType type, List<List<Object>> rows, Settings settings) {
    try (BatchWriter writer =
        FileWriters.open(format, STORAGE.create(path), type, settings, MetricsModes.FULL)) {
      writer.write(Batch.of(type, rows));
      return writer.finish();
    }
  }

  /** Where {@code checksummed}, or the file is cut short, a read that succeeds must be right. */
  private void fuzz(Function<Integer, Object> read, boolean checksummed) throws IOException {
    byte[] intact = Files.readAllBytes(Path.of(path));
    Object expected = read.apply(0);
    int failures = 0;
    for (int attempt = 1; attempt <= TRIES; attempt++) {
      byte[] damaged = damage(intact);
      Files.write(Path.of(path), damaged);
      long allocated = THREADS.getCurrentThreadAllocatedBytes();
      try {
        Object found = read.apply(attempt);
        if (checksummed || damaged.length < intact.length) {
          assertThat(found).isEqualTo(expected);
        }
      } catch (SeracException e) {
        assertThat(e).hasMessageContaining(path);
        failures++;
      }
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - allocated)
          .as("bytes allocated in attempt %d", attempt)
          .isLessThan(MAX_ALLOCATED_BYTES);
    }
    assertThat(failures).isGreaterThan(TRIES / 5);
  }

  private byte[] damage(byte[] intact) {
    byte[] damaged = intact.clone();
    int at = random.nextInt(intact.length);
    switch (random.nextInt(4)) {
      case 0 -> damaged = Arrays.copyOf(intact, at);
      case 1 -> damaged[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      case 2 -> damaged[at] = (byte) random.nextInt();
      default -> Arrays.fill(damaged, at, Math.min(at + 4, intact.length), (byte) 0xFE);
    }
    return damaged;
  }
}
