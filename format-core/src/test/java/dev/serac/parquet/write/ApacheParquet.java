package dev.serac.parquet.write;

import dev.serac.format.ColumnMetrics;
import dev.serac.schema.Bytes;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.SchemaJson;
import dev.serac.schema.StructType;
import dev.serac.schema.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.Files;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Apache Iceberg's Parquet reader and writer, in Serac's terms. */
public final class ApacheParquet {
  private ApacheParquet() {}

  public static List<@Nullable Object> read(String path, StructType type) {
    return read(path, type, Expressions.alwaysTrue());
  }

  /** The rows of the row groups that the filter may match. */
  static List<@Nullable Object> read(String path, StructType type, Expression filter) {
    return records(path, type, filter).stream().map(ApacheParquet::plain).toList();
  }

  /**
   * The statistics that Apache Iceberg records when it writes the same rows, without sizes or
   * ranges of UUIDs.
   */
  static Map<Integer, ColumnMetrics> metricsOfCopy(
      String path, StructType type, Map<String, String> properties) throws IOException {
    org.apache.iceberg.Schema schema = schema(type);
    FileAppender<StructLike> appender =
        Parquet.write(new InMemoryOutputFile())
            .schema(schema)
            .set("write.parquet.compression-codec", "uncompressed")
            .metricsConfig(MetricsConfig.from(properties, schema, null))
            .createWriterFunc(InternalWriter::createWriter)
            .build();
    try (appender) {
      appender.addAll(records(path, type, Expressions.alwaysTrue()));
    }
    Metrics metrics = appender.metrics();
    Map<Integer, ColumnMetrics> columns = new TreeMap<>();
    for (int id : metrics.columnSizes().keySet()) {
      boolean bounded =
          Schema.of(type).require(id).field().type() != Primitive.UUID
              || Objects.equals(metrics.lowerBounds().get(id), metrics.upperBounds().get(id));
      columns.put(
          id,
          new ColumnMetrics(
              null,
              metrics.valueCounts().get(id),
              metrics.nullValueCounts().get(id),
              metrics.nanValueCounts().get(id),
              bounded ? (Bytes) plain(metrics.lowerBounds().get(id)) : null,
              bounded ? (Bytes) plain(metrics.upperBounds().get(id)) : null));
    }
    return columns;
  }

  /** Writes a file's rows again through parquet-java, under some table properties. */
  public static void copy(String path, String target, StructType type, Map<String, String> settings)
      throws IOException {
    try (FileAppender<StructLike> appender =
        Parquet.write(Files.localOutput(target))
            .schema(schema(type))
            .setAll(settings)
            .createWriterFunc(InternalWriter::createWriter)
            .overwrite()
            .build()) {
      appender.addAll(records(path, type, Expressions.alwaysTrue()));
    }
  }

  static List<StructLike> records(String path, StructType type, Expression filter) {
    org.apache.iceberg.Schema schema = schema(type);
    try (CloseableIterable<StructLike> records =
        Parquet.read(Files.localInput(path))
            .project(schema)
            .filter(filter)
            .createReaderFunc(file -> InternalReader.create(schema, file))
            .build()) {
      List<StructLike> all = new ArrayList<>();
      records.forEach(all::add);
      return all;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static org.apache.iceberg.Schema schema(StructType type) {
    return SchemaParser.fromJson(SchemaJson.toJson(Schema.of(type)).toString());
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof StructLike struct) {
      List<@Nullable Object> fields = new ArrayList<>();
      for (int i = 0; i < struct.size(); i++) {
        fields.add(plain(struct.get(i, Object.class)));
      }
      return fields;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(ApacheParquet::plain).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, item) -> entries.put(plain(key), plain(item)));
      return entries;
    }
    if (value instanceof ByteBuffer buffer) {
      return Bytes.copyOf(ByteBuffers.toByteArray(buffer));
    }
    if (value instanceof UUID) {
      return Values.of(Primitive.UUID, value);
    }
    return value instanceof CharSequence text ? Bytes.utf8(text.toString()) : value;
  }
}
