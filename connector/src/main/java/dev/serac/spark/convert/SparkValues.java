package dev.serac.spark.convert;

import dev.serac.error.SeracException;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Single values, between the form of {@link Values} and Spark's internal form for the type that
 * {@link SparkTypes} gives. It boxes, so it is not for hot paths.
 */
public final class SparkValues {
  static final long NANOS_PER_MICRO = 1000;

  private SparkValues() {}

  public static @Nullable Object toSpark(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    List<Field> children = type.children();
    return switch (type.kind()) {
      case DECIMAL ->
          Decimal.apply(
              (BigDecimal) value, ((DecimalType) type).precision(), ((DecimalType) type).scale());
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> Math.floorDiv((Long) value, NANOS_PER_MICRO);
      case STRING -> UTF8String.fromBytes(((Bytes) value).toArray());
      case UUID, TIME -> UTF8String.fromString(Values.toText(type, value));
      case BINARY, FIXED, GEOMETRY, GEOGRAPHY -> ((Bytes) value).toArray();
      case STRUCT -> toRow(children, (List<?>) value);
      case LIST -> toArray(children.get(0), (List<?>) value);
      case MAP ->
          new ArrayBasedMapData(
              toArray(children.get(0), ((Map<?, ?>) value).keySet()),
              toArray(children.get(1), ((Map<?, ?>) value).values()));
      case VARIANT -> throw noSingleValue(type);
      default -> value;
    };
  }

  /** A struct's values, such as a partition tuple, as a row. */
  public static InternalRow toRow(List<Field> fields, List<?> values) {
    @Nullable Object[] cells = new Object[fields.size()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = toSpark(fields.get(i).type(), values.get(i));
    }
    return new GenericInternalRow(cells);
  }

  private static ArrayData toArray(Field element, Collection<?> values) {
    return new GenericArrayData(values.stream().map(v -> toSpark(element.type(), v)).toArray());
  }

  /** Converts a value. One that the type cannot hold exactly is refused. */
  public static @Nullable Object fromSpark(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    List<Field> children = type.children();
    try {
      return switch (type.kind()) {
        case DECIMAL ->
            Values.of(type, value instanceof Decimal exact ? exact.toJavaBigDecimal() : value);
        case TIMESTAMP_NS, TIMESTAMPTZ_NS -> Math.multiplyExact((long) value, NANOS_PER_MICRO);
        case STRING -> Bytes.copyOf(((UTF8String) value).getBytes());
        case TIME -> Values.of(type, LocalTime.parse(value.toString()));
        case STRUCT -> fromRow(children, (InternalRow) value);
        case LIST -> fromArray(children.get(0), (ArrayData) value);
        case MAP -> fromMap(children, (MapData) value);
        case VARIANT -> throw noSingleValue(type);
        default -> Values.of(type, value);
      };
    } catch (ArithmeticException | DateTimeException e) {
      throw SeracException.invalid("%s is not a value of type %s.", value, type).causedBy(e);
    }
  }

  public static List<@Nullable Object> fromRow(List<Field> fields, InternalRow row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Field field : fields) {
      int i = values.size();
      Type type = field.type();
      values.add(row.isNullAt(i) ? null : fromSpark(type, row.get(i, SparkTypes.toSpark(type))));
    }
    return values;
  }

  private static List<@Nullable Object> fromArray(Field element, ArrayData array) {
    DataType sparkType = SparkTypes.toSpark(element.type());
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < array.numElements(); i++) {
      values.add(array.isNullAt(i) ? null : fromSpark(element.type(), array.get(i, sparkType)));
    }
    return values;
  }

  private static Object fromMap(List<Field> keyAndValue, MapData map) {
    List<@Nullable Object> keys = fromArray(keyAndValue.get(0), map.keyArray());
    List<@Nullable Object> values = fromArray(keyAndValue.get(1), map.valueArray());
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      entries.put(keys.get(i), values.get(i));
    }
    return entries;
  }

  private static SeracException noSingleValue(Type type) {
    return SeracException.unsupported("A constant of type %s can only be NULL.", type);
  }
}
