package dev.serac.data.read;

import dev.serac.schema.Bytes;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;

/** Converts between Serac's single values and those of Apache Iceberg's generic records. */
final class ApacheValues {
  private ApacheValues() {}

  static Object toApache(org.apache.iceberg.types.Type type, Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case STRING -> ((Bytes) value).toUtf8();
      case UUID -> UUIDUtil.convert(((Bytes) value).toArray());
      case FIXED -> ((Bytes) value).toArray();
      case BINARY -> ByteBuffer.wrap(((Bytes) value).toArray());
      case TIMESTAMP_NANO ->
          type.toString().contains("tz")
              ? DateTimeUtil.timestamptzFromNanos((Long) value)
              : DateTimeUtil.timestampFromNanos((Long) value);
      case STRUCT -> {
        Record record = GenericRecord.create(type.asStructType());
        for (int i = 0; i < record.size(); i++) {
          record.set(
              i, toApache(type.asStructType().fields().get(i).type(), ((List<?>) value).get(i)));
        }
        yield record;
      }
      case LIST ->
          ((List<?>) value)
              .stream().map(element -> toApache(type.asListType().elementType(), element)).toList();
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        ((Map<?, ?>) value)
            .forEach(
                (key, item) ->
                    map.put(
                        toApache(type.asMapType().keyType(), key),
                        toApache(type.asMapType().valueType(), item)));
        yield map;
      }
      default -> GenericDataUtil.internalToGeneric(type, value);
    };
  }

  static List<Object> fromApache(Type type, StructLike record) {
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < type.children().size(); i++) {
      values.add(valueFromApache(type.children().get(i).type(), record.get(i, Object.class)));
    }
    return values;
  }

  private static Object valueFromApache(Type type, Object value) {
    if (value instanceof StructLike record) {
      return fromApache(type, record);
    }
    if (value instanceof List<?> list) {
      return list.stream()
          .map(item -> valueFromApache(type.children().get(0).type(), item))
          .toList();
    }
    if (value instanceof Map<?, ?> source) {
      Map<Object, Object> map = new LinkedHashMap<>();
      source.forEach(
          (key, item) ->
              map.put(
                  valueFromApache(type.children().get(0).type(), key),
                  valueFromApache(type.children().get(1).type(), item)));
      return map;
    }
    if (value instanceof ByteBuffer buffer) {
      return Bytes.copyOf(ByteBuffers.toByteArray(buffer));
    }
    return value == null
        ? null
        : Values.of(type, value instanceof OffsetDateTime time ? time.toInstant() : value);
  }
}
