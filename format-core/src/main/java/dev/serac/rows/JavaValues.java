package dev.serac.rows;

import dev.serac.error.SeracException;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.FixedType;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts rows between everyday Java values and the stored forms of {@link Values}. */
enum JavaValues {
  TO_STORED,
  FROM_STORED;

  static List<@Nullable Object> toStored(StructType type, List<?> row) {
    return TO_STORED.struct(type, row);
  }

  static List<@Nullable Object> fromStored(StructType type, List<?> row) {
    return FROM_STORED.struct(type, row);
  }

  private List<@Nullable Object> struct(StructType type, List<?> row) {
    if (row.size() != type.fields().size()) {
      throw SeracException.invalid(
          "%d values were given for %s. Give one for each field.", row.size(), type);
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < row.size(); i++) {
      values.add(convert(type.fields().get(i), row.get(i)));
    }
    return values;
  }

  private @Nullable Object convert(Field field, @Nullable Object value) {
    Type type = field.type();
    if (value == null) {
      if (field.required() && this == TO_STORED) {
        throw SeracException.invalid(
            "%s is required, but null was given. Give it a value.", field.name());
      }
      return null;
    }
    if (type instanceof StructType struct && value instanceof List<?> row) {
      return struct(struct, row);
    }
    if (type instanceof ListType list && value instanceof List<?> items) {
      List<@Nullable Object> converted = new ArrayList<>();
      items.forEach(item -> converted.add(convert(list.element(), item)));
      return converted;
    }
    if (type instanceof MapType map && value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
      entries.forEach(
          (key, item) -> converted.put(convert(map.key(), key), convert(map.value(), item)));
      return converted;
    }
    if (type == Primitive.VARIANT) {
      return value;
    }
    return this == TO_STORED ? stored(field, value) : everyday(type, value);
  }

  private static Object stored(Field field, Object value) {
    Type type = field.type();
    Object stored = Values.of(type, value);
    if (type.isNested()
        || type == Primitive.UNKNOWN
        || (type instanceof DecimalType decimal
            && ((BigDecimal) stored).precision() > decimal.precision())
        || (type instanceof FixedType fixed && ((Bytes) stored).length() != fixed.length())) {
      throw SeracException.invalid("%s does not fit %s of type %s.", stored, field.name(), type);
    }
    return stored;
  }

  private static Object everyday(Type type, Object value) {
    return switch (type.kind()) {
      case STRING -> ((Bytes) value).toUtf8();
      case UUID -> UUID.fromString(Values.toText(type, value));
      case DATE -> LocalDate.ofEpochDay((Integer) value);
      case TIME -> LocalTime.MIDNIGHT.plus((Long) value, ChronoUnit.MICROS);
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> instant(type, (Long) value);
      case TIMESTAMP, TIMESTAMP_NS ->
          LocalDateTime.ofInstant(instant(type, (Long) value), ZoneOffset.UTC);
      default -> value;
    };
  }

  private static Instant instant(Type type, long ticks) {
    return Instant.EPOCH.plus(ticks, type.hasNanoseconds() ? ChronoUnit.NANOS : ChronoUnit.MICROS);
  }
}
