package dev.serac.it.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantValue;
import org.apache.spark.sql.Row;
import scala.collection.JavaConverters;

/**
 * Rows from Spark and from Apache Iceberg's Java reader in one form. That reader knows the types
 * which its Spark connector refuses.
 */
record GenericRows(Schema schema) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  static GenericRows of(Path metadataFile) throws IOException {
    return new GenericRows(TableMetadataParser.fromJson(Files.readString(metadataFile)).schema());
  }

  /** The rows of every Parquet file under a folder. */
  List<Object> readByApache(Path folder) throws IOException {
    List<Object> rows = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".parquet")).toList()) {
        try (CloseableIterable<Object> records =
            Parquet.read(org.apache.iceberg.Files.localInput(file.toFile()))
                .project(schema)
                .createReaderFunc(
                    stored ->
                        GenericParquetReaders.buildReader(schema, stored, timeInFolderName(file)))
                .build()) {
          records.forEach(record -> rows.add(plain(schema.asStruct(), record)));
        }
      }
    }
    return rows;
  }

  /** The only partitioned table among these leaves its time column out of its files. */
  private Map<Integer, LocalTime> timeInFolderName(Path file) {
    String[] pair = URLDecoder.decode(file.getParent().getFileName().toString(), UTF_8).split("=");
    return pair.length < 2
        ? Map.of()
        : Map.of(schema.findField(pair[0]).fieldId(), LocalTime.parse(pair[1]));
  }

  List<Object> fromSpark(List<Row> rows) {
    return rows.stream().map(row -> plain(schema.asStruct(), row)).toList();
  }

  private static Object plain(Type type, Object value) {
    if (value == null) {
      return null;
    } else if (type.isStructType()) {
      return listOf(
          type.asStructType().fields().size(),
          i ->
              plain(
                  type.asStructType().fields().get(i).type(),
                  value instanceof Row row
                      ? row.get(i)
                      : ((StructLike) value).get(i, Object.class)));
    } else if (type.isListType()) {
      List<?> items =
          value instanceof scala.collection.Seq<?> seq
              ? JavaConverters.seqAsJavaList(seq)
              : (List<?>) value;
      return listOf(items.size(), i -> plain(type.asListType().elementType(), items.get(i)));
    } else if (type.isMapType()) {
      Map<Object, Object> entries =
          new HashMap<>(
              value instanceof scala.collection.Map<?, ?> map
                  ? JavaConverters.mapAsJavaMap(map)
                  : (Map<?, ?>) value);
      entries.replaceAll((key, item) -> plain(type.asMapType().valueType(), item));
      return entries;
    } else if (type.typeId() == Type.TypeID.UUID && value instanceof byte[] bytes) {
      return UUIDUtil.convert(bytes).toString();
    } else if (type.isVariantType()) {
      // In a list, a variant's null differs from SQL's.
      return listOf(
          1,
          i ->
              value instanceof Variant variant
                  ? plain(variant.value())
                  : plain(parse((String) value)));
    }
    return leaf(value);
  }

  private static Object leaf(Object value) {
    if (value instanceof ByteBuffer buffer) {
      return leaf(ByteBuffers.toByteArray(buffer));
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    } else if (value instanceof LocalTime time) {
      return ISO_LOCAL_TIME.format(time);
    }
    return value instanceof UUID ? value.toString() : value;
  }

  private static Object plain(VariantValue variant) {
    return switch (variant.type()) {
      case ARRAY -> listOf(variant.asArray().numElements(), i -> plain(variant.asArray().get(i)));
      case OBJECT -> {
        Map<String, Object> members = new HashMap<>();
        variant
            .asObject()
            .fieldNames()
            .forEach(name -> members.put(name, plain(variant.asObject().get(name))));
        yield members;
      }
      case DATE -> DateTimeUtil.dateFromDays((Integer) variant.asPrimitive().get()).toString();
      case TIME -> leaf(DateTimeUtil.timeFromMicros((Long) variant.asPrimitive().get()));
      case TIMESTAMPNTZ -> timestamp(variant);
      case TIMESTAMPNTZ_NANOS ->
          DateTimeUtil.timestampFromNanos((Long) variant.asPrimitive().get()).toString();
      case TIMESTAMPTZ -> timestamp(variant) + "+00:00";
      default -> {
        Object value = variant.asPrimitive().get();
        yield value instanceof Number ? number(value.toString()) : leaf(value);
      }
    };
  }

  private static String timestamp(VariantValue micros) {
    return ISO_LOCAL_DATE_TIME.format(
        DateTimeUtil.timestampFromMicros((Long) micros.asPrimitive().get()));
  }

  private static Object plain(JsonNode node) {
    if (node.isArray()) {
      return listOf(node.size(), i -> plain(node.get(i)));
    } else if (node.isObject()) {
      Map<String, Object> members = new HashMap<>();
      node.properties().forEach(member -> members.put(member.getKey(), plain(member.getValue())));
      return members;
    }
    return node.isNumber() ? number(node.asText()) : JSON.convertValue(node, Object.class);
  }

  /** JSON has only strings for NaN and the infinities. */
  private static Object number(String text) {
    return Double.isFinite(Double.parseDouble(text))
        ? new BigDecimal(text).stripTrailingZeros()
        : text;
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Object> listOf(int size, Function<Integer, Object> item) {
    return IntStream.range(0, size).boxed().map(item).toList();
  }
}
