package dev.serac.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.filter.Truth;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadRequest;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.shaded.org.apache.parquet.example.data.Group;
import org.apache.iceberg.shaded.org.apache.parquet.example.data.simple.NanoTime;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetReader;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.iceberg.shaded.org.apache.parquet.schema.GroupType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.PrimitiveType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type.Repetition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The files of apache/parquet-testing, from many writers, against parquet-java's reading. */
@Tag("external")
class ParquetTestingFilesTest {
  private static final Path FOLDER =
      Path.of(System.getProperty("serac.root"), "../shared/parquet-files").normalize();
  private static final Set<String> WITH_FLOAT16 =
      Set.of(
          "byte_stream_split_extended.gzip.parquet",
          "float16_nonzeros_and_nans.parquet",
          "float16_zeros_and_nans.parquet",
          "floating_orders_nan_count.parquet");

  /** Files that parquet-java cannot read, and their twins that it can. */
  private static final Map<String, String> TWINS =
      Map.of("non_hadoop_lz4_compressed.parquet", "hadoop_lz4_compressed.parquet");

  static List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".parquet"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("names")
  void readsAsParquetJavaDoesOrIsRefusedByName(String name) throws IOException {
    TestFile file = new TestFile(FOLDER.resolve(name));
    if (WITH_FLOAT16.contains(name)) {
      assertThatThrownBy(() -> file.summary().schema()).hasMessageContainingAll(name, "float16");
      return;
    }
    StructType type = file.summary().schema();
    List<Object> expected = new ArrayList<>();
    String twin = FOLDER.resolve(TWINS.getOrDefault(name, name)).toString();
    try (ParquetReader<Group> reader =
        ParquetReader.builder(new GroupReadSupport(), new org.apache.hadoop.fs.Path(twin))
            .build()) {
      for (Group row = reader.read(); row != null; row = reader.read()) {
        expected.add(fields(row, type.fields()));
      }
    }
    assertThat(file.read(byName(type))).isEqualTo(expected);
  }

  @Test
  void byteStreamSplitOfEveryTypeEqualsItsPlainTwin() {
    TestFile file = new TestFile(FOLDER.resolve("byte_stream_split_extended.gzip.parquet"));
    Map.of("int32", Primitive.INT, "int64", Primitive.LONG, "flba5", Primitive.BINARY)
        .forEach(
            (name, type) -> {
              StructType pair =
                  StructType.of(
                      Field.optional(1, name + "_plain", type),
                      Field.optional(2, name + "_byte_stream_split", type));
              assertThat(file.read(byName(pair)))
                  .hasSize(200)
                  .allSatisfy(row -> assertThat(row.get(1)).isNotNull().isEqualTo(row.get(0)));
            });
  }

  private static ReadRequest byName(StructType type) {
    return new ReadRequest(
        type,
        Truth.TRUE,
        Map.of(),
        NameMapping.of(type),
        ReadRequest.WHOLE_FILE,
        100,
        new ReadCounters());
  }

  private static List<Object> fields(Group group, List<Field> fields) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> field(group, i, fields.get(i).type()))
        .toList();
  }

  private static Object field(Group group, int field, Type type) {
    if (group.getType().getType(field).isRepetition(Repetition.REPEATED)) {
      return IntStream.range(0, group.getFieldRepetitionCount(field))
          .mapToObj(i -> value(group, field, i, ((ListType) type).element().type()))
          .toList();
    }
    return group.getFieldRepetitionCount(field) == 0 ? null : value(group, field, 0, type);
  }

  private static Object value(Group parent, int field, int index, Type type) {
    if (!type.isNested()) {
      return primitive(parent, field, index, type);
    }
    Group group = parent.getGroup(field, index);
    if (type instanceof StructType) {
      return fields(group, type.children());
    }
    if (!(group.getType().getType(0) instanceof GroupType repeated)
        || repeated.getName().equals("array")) {
      return field(group, 0, type);
    }
    List<List<Object>> entries =
        IntStream.range(0, group.getFieldRepetitionCount(0))
            .mapToObj(i -> fields(group.getGroup(0, i), type.children()))
            .toList();
    if (type instanceof MapType) {
      Map<Object, Object> map = new LinkedHashMap<>();
      entries.forEach(entry -> map.put(entry.get(0), entry.get(1)));
      return map;
    }
    return entries.stream().map(entry -> entry.get(0)).toList();
  }

  private static Object primitive(Group group, int field, int index, Type type) {
    PrimitiveType stored = group.getType().getType(field).asPrimitiveType();
    String annotation = String.valueOf(stored.getLogicalTypeAnnotation());
    Object raw =
        switch (stored.getPrimitiveTypeName()) {
          case BOOLEAN -> group.getBoolean(field, index);
          case INT32 -> group.getInteger(field, index);
          case INT64 -> group.getLong(field, index);
          case FLOAT -> group.getFloat(field, index);
          case DOUBLE -> group.getDouble(field, index);
          case INT96 -> micros(NanoTime.fromBinary(group.getInt96(field, index)));
          default -> Bytes.copyOf(group.getBinary(field, index).getBytes());
        };
    if (annotation.equals("INTEGER(64,false)")) {
      return new BigDecimal(Long.toUnsignedString((Long) raw));
    }
    if (annotation.equals("INTEGER(32,false)")) {
      return Integer.toUnsignedLong((Integer) raw);
    }
    if (type instanceof DecimalType decimal) {
      return new BigDecimal(
          raw instanceof Bytes bytes
              ? new BigInteger(bytes.toArray())
              : new BigInteger(raw.toString()),
          decimal.scale());
    }
    return annotation.contains("MILLIS") ? (Object) (((Number) raw).longValue() * 1000) : raw;
  }

  private static long micros(NanoTime time) {
    return (time.getJulianDay() - 2_440_588L) * 86_400_000_000L
        + Math.floorDiv(time.getTimeOfDayNanos(), 1000);
  }
}
