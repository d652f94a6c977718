package dev.serac.parquet.read;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;
import static org.apache.parquet.format.Type.INT96;

import dev.serac.error.SeracException;
import dev.serac.schema.DecimalType;
import dev.serac.schema.FixedType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A primitive column of a file, read as a table's type. Values, dictionaries and statistics all
 * take this one way from the plain encoding to a column.
 */
final class Leaf {
  private static final int INT96_WIDTH = 12;
  private static final int UUID_WIDTH = 16;
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  private final FileField field;
  private final SchemaElement element;
  private final StoredType stored;
  private final Type type;
  private final @Nullable LongUnaryOperator adjustment;
  private final boolean rebased;
  private final boolean direct;
  private final LongColumn numbers = new LongColumn();
  private final Column unconverted;

  Leaf(FileField field, Type type, LegacyCalendar calendar) {
    this.field = field;
    this.element = field.element();
    this.stored = StoredType.of(element);
    this.type = type;
    if (!isReadable()) {
      throw mismatch(field, type);
    }
    rebased =
        element.type == INT96
            ? calendar.int96()
            : calendar.dates()
                && (stored.natural() == Primitive.DATE
                    || stored.natural() == Primitive.TIMESTAMPTZ);
    adjustment = adjustment(calendar);
    unconverted =
        switch (element.type) {
          case BOOLEAN, INT32, FLOAT -> new IntColumn();
          case INT64, DOUBLE -> new LongColumn();
          case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new BytesColumn();
        };
    direct = adjustment == null && unconverted.getClass() == Column.empty(type).getClass();
  }

  /** Reads a column in the type nearest to its physical one, which never fails. */
  static Leaf asStored(FileField field) {
    SchemaElement bare =
        new SchemaElement(field.name())
            .setType(field.element().type)
            .setType_length(field.element().type_length);
    return new Leaf(
        new FileField(
            field.shape(), bare, field.optional(), field.levels(), List.of(), field.leafIndex()),
        Objects.requireNonNull(StoredType.of(bare).natural()),
        new LegacyCalendar(false, false, "UTC"));
  }

  static SeracException mismatch(FileField field, Type type) {
    Type natural =
        field.shape() == FileField.Shape.PRIMITIVE
            ? StoredType.of(field.element()).natural()
            : null;
    Object layout = field.element().isSetType() ? field.element().type : field.shape();
    return SeracException.unsupported(
        "its column %s is stored as %s, which cannot be read as %s. Rewrite the file with the table's types.",
        field.name(), natural == null ? layout : natural + " in " + layout, type);
  }

  FileField field() {
    return field;
  }

  Type type() {
    return type;
  }

  boolean isBinary() {
    return element.type == BYTE_ARRAY || element.type == FIXED_LEN_BYTE_ARRAY;
  }

  boolean isUnsigned() {
    return stored.unsigned();
  }

  /** Whether values keep the order in which the file's statistics were taken. */
  boolean keepsOrder() {
    return type.isOrdered()
        && stored.natural() != null
        && element.type != INT96
        && !(rebased && element.type == INT64);
  }

  /** Whether each value is the very number or byte string that the file holds. */
  boolean isVerbatim() {
    return adjustment == null && element.type != INT96 && !stored.unsigned();
  }

  /** The bytes of one value in a {@link Page}, or -1 if each has its own length. */
  int width() {
    return switch (element.type) {
      case BOOLEAN, INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> INT96_WIDTH;
      case FIXED_LEN_BYTE_ARRAY -> element.type_length;
      case BYTE_ARRAY -> -1;
    };
  }

  private boolean isReadable() {
    Type natural = stored.natural();
    boolean decimal = natural instanceof DecimalType && !stored.unsigned();
    boolean integer = (element.type == INT32 || element.type == INT64) && !decimal;
    boolean fixed = element.type == FIXED_LEN_BYTE_ARRAY;
    if (fixed && element.type_length < 1) {
      return false;
    }
    return switch (type.kind()) {
      case BOOLEAN -> element.type == BOOLEAN;
      case INT, DATE -> integer && element.type == INT32;
      case LONG -> integer;
      case TIME -> natural == Primitive.TIME ? integer : natural == Primitive.LONG;
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          element.type == INT96
              || (integer && (element.type == INT64 || natural == Primitive.DATE));
      case FLOAT -> element.type == FLOAT;
      case DOUBLE -> element.type == FLOAT || element.type == DOUBLE;
      case DECIMAL ->
          natural instanceof DecimalType from
              && (isBinary() || element.type == INT32 || element.type == INT64)
              && from.scale() == ((DecimalType) type).scale()
              && from.precision() <= ((DecimalType) type).precision();
      case STRING, BINARY, GEOMETRY, GEOGRAPHY -> isBinary() && !decimal;
      case UUID -> fixed && element.type_length == UUID_WIDTH;
      case FIXED -> fixed && element.type_length == ((FixedType) type).length();
      case UNKNOWN, VARIANT, STRUCT, LIST, MAP -> false;
    };
  }

  /** What turns a stored number into the type's, or null if they are the same. */
  private @Nullable LongUnaryOperator adjustment(LegacyCalendar calendar) {
    if (element.type == FLOAT && type == Primitive.DOUBLE) {
      return bits -> Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits));
    }
    if (stored.unsigned() && !(type instanceof DecimalType)) {
      return element.type == INT32 && type == Primitive.LONG
          ? value -> value & 0xFFFF_FFFFL
          : this::requireSigned;
    }
    if (stored.natural() == Primitive.DATE) {
      long units = type.isTimestamp() ? Values.unitsPerDay(type) : 1;
      if (rebased) {
        return days -> scale(LegacyCalendar.rebaseDays(days), units);
      }
      return units == 1 ? null : days -> scale(days, units);
    }
    return type.isTimestamp() || type == Primitive.TIME ? timeAdjustment(calendar) : null;
  }

  private @Nullable LongUnaryOperator timeAdjustment(LegacyCalendar calendar) {
    long to = Values.unitsPerSecond(type);
    long from = element.type == INT96 ? to : stored.unitsPerSecond();
    // Nanoseconds do not reach back to the years in which the calendars differ.
    boolean rebase = rebased && !type.hasNanoseconds();
    if (from == to || from == 0) {
      return rebase ? calendar::rebaseMicros : null;
    }
    if (from > to) {
      return ticks -> Math.floorDiv(ticks, from / to);
    }
    LongUnaryOperator scaled = ticks -> scale(ticks, to / from);
    return rebase ? scaled.andThen(calendar::rebaseMicros) : scaled;
  }

  private long scale(long value, long factor) {
    try {
      return Math.multiplyExact(value, factor);
    } catch (ArithmeticException e) {
      throw outOfRange(Long.toString(value)).causedBy(e);
    }
  }

  private long requireSigned(long value) {
    if (value < 0) {
      throw outOfRange(
          element.type == INT32
              ? Integer.toUnsignedString((int) value)
              : Long.toUnsignedString(value));
    }
    return value;
  }

  private SeracException outOfRange(String value) {
    return SeracException.invalid(
        "its column %s holds %s, which is out of range for %s. Give the column a wider type.",
        field.name(), value, type);
  }

  /** Appends the next values of a page in the plain encoding. */
  void read(Page plain, int count, Column target) {
    if (direct) {
      plain.readPlain(width(), count, target);
      return;
    }
    unconverted.clear();
    plain.readPlain(width(), count, unconverted);
    LongColumn longs = target instanceof LongColumn own ? own : numbers;
    numbers.clear();
    int start = longs.size();
    longs.resize(start + count);
    long[] values = longs.values();
    toLongs(values, start, count);
    for (int i = start; adjustment != null && i < start + count; i++) {
      values[i] = adjustment.applyAsLong(values[i]);
    }
    if (longs == numbers) {
      appendNumbers(target);
    }
  }

  private void toLongs(long[] target, int start, int count) {
    if (unconverted instanceof IntColumn ints) {
      int[] values = ints.values();
      for (int i = 0; i < count; i++) {
        target[start + i] = values[i];
      }
    } else if (unconverted instanceof LongColumn longs) {
      System.arraycopy(longs.values(), 0, target, start, count);
    } else {
      BytesColumn bytes = (BytesColumn) unconverted;
      for (int i = 0; i < count; i++) {
        target[start + i] =
            element.type == INT96
                ? int96(bytes.data(), bytes.start(i))
                : BytesColumn.toLong(bytes.data(), bytes.start(i), bytes.length(i));
      }
    }
  }

  /** Goes straight to the type's unit, because nanoseconds would overflow after the year 2262. */
  private long int96(byte[] data, int offset) {
    long nanos = Page.longAt(data, offset);
    long days = Page.intAt(data, offset + Long.BYTES) - JULIAN_DAY_OF_EPOCH;
    long units = Values.unitsPerDay(type);
    // Spark's writer lets the last microsecond timestamps wrap around, and this undoes it.
    return type.hasNanoseconds()
        ? Math.addExact(scale(days, units), nanos)
        : days * units + Math.floorDiv(nanos, 1000);
  }

  private void appendNumbers(Column target) {
    int start = target.size();
    target.resize(start + numbers.size());
    for (int i = 0; i < numbers.size(); i++) {
      long value = numbers.values()[i];
      if (target instanceof BytesColumn decimals) {
        BigInteger number = BigInteger.valueOf(value);
        boolean wrapped = stored.unsigned() && value < 0;
        byte[] bytes =
            (wrapped ? number.add(BigInteger.ONE.shiftLeft(Long.SIZE)) : number).toByteArray();
        decimals.set(start + i, bytes, 0, bytes.length);
      } else {
        ((IntColumn) target).values()[start + i] = (int) value;
      }
    }
  }
}
