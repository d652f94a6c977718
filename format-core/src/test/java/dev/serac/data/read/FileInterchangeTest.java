package dev.serac.data.read;

import static dev.serac.data.read.SharedTable.STORAGE;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.write.FileWriters;
import dev.serac.format.BatchWriter;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsModes;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.vector.Batch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** ORC and Avro data files of every type, from each library to the other. */
class FileInterchangeTest {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.IntegerType.get()),
          optional(2, "9 lives", Types.BooleanType.get()),
          optional(3, "größe", Types.LongType.get()),
          optional(4, "f", Types.FloatType.get()),
          optional(5, "d", Types.DoubleType.get()),
          optional(6, "small", Types.DecimalType.of(9, 2)),
          optional(7, "medium", Types.DecimalType.of(18, 0)),
          optional(8, "wide", Types.DecimalType.of(38, 10)),
          optional(9, "day", Types.DateType.get()),
          optional(10, "time", Types.TimeType.get()),
          optional(11, "local", Types.TimestampType.withoutZone()),
          optional(12, "instant", Types.TimestampType.withZone()),
          optional(13, "local_ns", Types.TimestampNanoType.withoutZone()),
          optional(14, "instant_ns", Types.TimestampNanoType.withZone()),
          optional(15, "a-b", Types.StringType.get()),
          optional(16, "uuid", Types.UUIDType.get()),
          optional(17, "fixed", Types.FixedType.ofLength(3)),
          optional(18, "binary", Types.BinaryType.get()),
          optional(
              19,
              "struct",
              Types.StructType.of(
                  required(20, "x", Types.LongType.get()),
                  optional(21, "tags", Types.ListType.ofOptional(22, Types.StringType.get())))),
          optional(
              23,
              "by_name",
              Types.MapType.ofOptional(
                  24,
                  25,
                  Types.StringType.get(),
                  Types.StructType.of(optional(26, "y", Types.DecimalType.of(9, 2))))),
          required(
              27,
              "by_number",
              Types.MapType.ofRequired(
                  28,
                  29,
                  Types.IntegerType.get(),
                  Types.ListType.ofRequired(30, Types.DateType.get()))));

  private final TimeZone zone = TimeZone.getDefault();
  private SharedTable table;
  private List<List<Object>> rows;

  @BeforeEach
  void createTableAwayFromUtc(@TempDir Path folder) {
    TimeZone.setDefault(TimeZone.getTimeZone("America/St_Johns"));
    table = SharedTable.create(folder, SCHEMA, 3);
    rows = new RandomRows(7).rows(table.type(), 1300);
  }

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(zone);
  }

  @ParameterizedTest
  @CsvSource({
    "orc,zlib",
    "orc,zstd",
    "orc,snappy",
    "orc,none",
    "avro,gzip",
    "avro,zstd",
    "avro,snappy",
    "avro,uncompressed"
  })
  void eachLibraryReadsWhatTheOtherWrote(String format, String codec) {
    Map<String, String> properties = Map.of("write." + format + ".compression-codec", codec);
    properties.forEach((key, value) -> table.apache().updateProperties().set(key, value).commit());
    org.apache.iceberg.DataFile theirs =
        table.append(org.apache.iceberg.FileFormat.fromString(format), rows);
    assertThat(table.read(table.type())).isEqualTo(rows);

    String path = table.apache().location() + "/data/ours." + format;
    FileMetrics metrics = write(FileFormat.parse(format), path, new Settings(properties));
    table
        .apache()
        .newOverwrite()
        .deleteFile(theirs)
        .addFile(
            DataFiles.builder(table.apache().spec())
                .withPath(path)
                .withFileSizeInBytes(metrics.sizeInBytes())
                .withRecordCount(metrics.recordCount())
                .build())
        .commit();
    assertThat(table.readByApache()).isEqualTo(rows);
    assertThat(table.read(table.type())).isEqualTo(rows);
    assertThat(metrics.recordCount()).isEqualTo(rows.size());
    assertThat(metrics.columns().get(3).nullCount())
        .isEqualTo(rows.stream().filter(row -> row.get(2) == null).count());
  }

  private FileMetrics write(FileFormat format, String path, Settings properties) {
    StructType type = table.type();
    try (BatchWriter writer =
        FileWriters.open(format, STORAGE.create(path), type, properties, MetricsModes.FULL)) {
      writer.write(Batch.of(type, rows.subList(0, 100)));
      writer.flush();
      writer.write(Batch.of(type, rows.subList(100, rows.size())));
      return writer.finish();
    }
  }
}
