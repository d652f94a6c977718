package dev.serac.vector;

import dev.serac.error.SeracException;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.MapType;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Moves single {@link Values} in and out of columns. It boxes, so it is not for hot paths. */
public final class ColumnValues {
  /** The children of a variant's column. */
  public static final List<Field> VARIANT_PARTS =
      List.of(
          Field.required(-1, "metadata", Primitive.BINARY),
          Field.required(-2, "value", Primitive.BINARY));

  private ColumnValues() {}

  public static @Nullable Object get(Column column, Type type, int row) {
    if (column.isNull(row)) {
      return null;
    }
    if (column instanceof IntColumn ints) {
      int value = ints.values()[row];
      return switch (type.kind()) {
        case BOOLEAN -> value != 0;
        case FLOAT -> Float.intBitsToFloat(value);
        default -> value;
      };
    }
    if (column instanceof LongColumn longs) {
      long value = longs.values()[row];
      return switch (type.kind()) {
        case DOUBLE -> Double.longBitsToDouble(value);
        case DECIMAL -> BigDecimal.valueOf(value, ((DecimalType) type).scale());
        default -> value;
      };
    }
    if (column instanceof BytesColumn bytes) {
      return type instanceof DecimalType decimal
          ? new BigDecimal(
              new BigInteger(bytes.data(), bytes.start(row), bytes.length(row)), decimal.scale())
          : Bytes.copyOf(bytes.data(), bytes.start(row), bytes.length(row));
    }
    if (column instanceof StructColumn struct) {
      return getAll(struct.children(), parts(type), row);
    }
    return getCollection((ListColumn) column, type, row);
  }

  static List<@Nullable Object> getAll(List<Column> columns, List<Field> fields, int row) {
    List<@Nullable Object> values = new ArrayList<>(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      values.add(get(columns.get(i), fields.get(i).type(), row));
    }
    return values;
  }

  private static Object getCollection(ListColumn lists, Type type, int row) {
    int start = lists.starts()[row];
    int end = start + lists.lengths()[row];
    if (type instanceof MapType) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int i = start; i < end; i++) {
        List<@Nullable Object> entry =
            getAll(((StructColumn) lists.elements()).children(), type.children(), i);
        map.put(entry.get(0), entry.get(1));
      }
      return map;
    }
    List<@Nullable Object> list = new ArrayList<>();
    for (int i = start; i < end; i++) {
      list.add(get(lists.elements(), type.children().get(0).type(), i));
    }
    return list;
  }

  /** Appends a value in its type's form, or in any form that {@link Values#of} takes. */
  public static void append(Column column, Type type, @Nullable Object value) {
    if (value == null) {
      column.appendNull();
    } else if (column instanceof StructColumn struct) {
      appendStruct(struct, parts(type), (List<?>) value);
    } else if (column instanceof ListColumn lists) {
      appendCollection(lists, type, value);
    } else {
      appendLeaf(column, Values.of(type, value));
    }
  }

  private static void appendStruct(StructColumn struct, List<Field> fields, List<?> values) {
    if (values.size() != fields.size()) {
      throw SeracException.invalid(
          "%s has %d values, but %s needs %d.",
          values, values.size(), new StructType(fields), fields.size());
    }
    struct.appendPresent();
    for (int i = 0; i < fields.size(); i++) {
      append(struct.child(i), fields.get(i).type(), values.get(i));
    }
  }

  private static void appendCollection(ListColumn lists, Type type, Object value) {
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, item) ->
              appendStruct(
                  (StructColumn) lists.elements(), type.children(), Arrays.asList(key, item)));
      lists.appendLast(map.size());
    } else {
      List<?> list = (List<?>) value;
      list.forEach(element -> append(lists.elements(), type.children().get(0).type(), element));
      lists.appendLast(list.size());
    }
  }

  private static void appendLeaf(Column column, Object value) {
    if (column instanceof BytesColumn bytes) {
      byte[] array = Values.toBinary(value).toArray();
      bytes.append(array, 0, array.length);
    } else if (column instanceof IntColumn ints) {
      ints.append((int) bits(value));
    } else {
      ((LongColumn) column).append(bits(value));
    }
  }

  /** The number that stands for a value in an {@link IntColumn} or {@link LongColumn}. */
  public static long bits(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    if (value instanceof Float number) {
      return Float.floatToRawIntBits(number);
    }
    if (value instanceof Double number) {
      return Double.doubleToRawLongBits(number);
    }
    return value instanceof BigDecimal number
        ? number.unscaledValue().longValueExact()
        : ((Number) value).longValue();
  }

  /** Replaces a column's content with {@code count} copies of one value. */
  public static void fill(Column column, Type type, @Nullable Object value, int count) {
    column.clear();
    Column single = Column.empty(type);
    append(single, type, value);
    if (value != null && column instanceof BytesColumn bytes) {
      bytes.resize(count);
      bytes.useDictionary((BytesColumn) single);
      Arrays.fill(bytes.ids(), 0, count, 0);
    } else {
      column.append(single, new int[count], 0, count);
    }
  }

  /** The fields of a type that a {@link StructColumn} holds. */
  public static List<Field> parts(Type type) {
    return type == Primitive.VARIANT ? VARIANT_PARTS : type.children();
  }
}
