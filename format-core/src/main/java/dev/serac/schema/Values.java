package dev.serac.schema;

import dev.serac.error.SeracException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Single values, for literals, defaults, bounds and partition tuples.
 *
 * <p>Each type has one Java form: {@code Boolean}; {@code Integer} for int and date; {@code Long}
 * for long, time and timestamps, in the type's unit; {@code Float}; {@code Double}; {@code
 * BigDecimal} at the type's scale; {@link Bytes} for string, uuid, fixed, binary and spatial types;
 * a {@code List} for a struct, a list, or a variant's metadata and value; a {@code Map} for a map.
 */
public final class Values {
  private static final long SECONDS_PER_DAY = 86_400;

  private Values() {}

  /** How many of a time's or timestamp's units make a second. */
  public static long unitsPerSecond(Type type) {
    return type.hasNanoseconds() ? 1_000_000_000L : 1_000_000L;
  }

  public static long unitsPerDay(Type type) {
    return unitsPerSecond(type) * SECONDS_PER_DAY;
  }

  /** Orders two values of one type as SQL does: NaN is highest, and the two zeros are equal. */
  @SuppressWarnings("unchecked") // Each ordered type's Java form is comparable to itself.
  public static int compare(Object left, Object right) {
    if (left instanceof Double || left instanceof Float) {
      // Adding zero turns -0.0 into 0.0.
      return Double.compare(
          ((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
    }
    return ((Comparable<Object>) left).compareTo(right);
  }

  /**
   * Converts an everyday Java value, such as a {@code String}, {@code LocalDate} or {@code
   * Instant}, to an ordered type's form. A conversion that would change the value is refused.
   */
  public static Object of(Type type, Object value) {
    try {
      return switch (type.kind()) {
        case BOOLEAN -> (Boolean) value;
        case INT -> Math.toIntExact(integer(value));
        case LONG -> integer(value);
        case FLOAT -> (Float) value;
        case DOUBLE ->
            value instanceof Float single ? (Object) single.doubleValue() : (Double) value;
        case DECIMAL ->
            (value instanceof BigDecimal exact ? exact : new BigDecimal(value.toString()))
                .setScale(((DecimalType) type).scale());
        case DATE ->
            Math.toIntExact(value instanceof LocalDate date ? date.toEpochDay() : integer(value));
        case TIME ->
            value instanceof LocalTime time
                ? ticks(type, LocalDate.EPOCH.atTime(time))
                : integer(value);
        case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> ticks(type, value);
        case STRING -> value instanceof String text ? Bytes.utf8(text) : (Bytes) value;
        case UUID -> value instanceof Bytes ? value : uuid(value.toString());
        default -> value instanceof byte[] array ? Bytes.copyOf(array) : (Bytes) value;
      };
    } catch (ClassCastException | ArithmeticException | IllegalArgumentException e) {
      throw SeracException.invalid(
              "The %s %s is not a value of type %s.", value.getClass().getSimpleName(), value, type)
          .causedBy(e);
    }
  }

  private static long integer(Object value) {
    return value instanceof Long || value instanceof Integer
        ? ((Number) value).longValue()
        : new BigDecimal(((Number) value).toString()).longValueExact();
  }

  private static long ticks(Type type, Object value) {
    Object point = value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : value;
    if (!(point instanceof Instant instant)) {
      return integer(value);
    }
    return BigDecimal.valueOf(instant.getEpochSecond())
        .add(BigDecimal.valueOf(instant.getNano(), 9))
        .multiply(BigDecimal.valueOf(unitsPerSecond(type)))
        .longValueExact();
  }

  private static Bytes uuid(String text) {
    // The library would pad a group that is too short, and cut one that is too long.
    UUID id = UUID.fromString(text);
    if (!id.toString().equalsIgnoreCase(text)) {
      throw new IllegalArgumentException(text);
    }
    return Bytes.copyOf(
        ByteBuffer.allocate(16)
            .putLong(id.getMostSignificantBits())
            .putLong(id.getLeastSignificantBits())
            .array());
  }

  /** Restates a value of type {@code from} in the type that its column was promoted to. */
  public static Object promote(Type from, Type to, Object value) {
    if (from == Primitive.DATE && to.isTimestamp()) {
      return Math.multiplyExact(unitsPerDay(to), (int) (Integer) value);
    }
    return from.kind() == to.kind() ? value : of(to, value);
  }

  /** Encodes a bound (spec, "Binary single-value serialization"). */
  public static Bytes toBinary(Object value) {
    ByteBuffer buffer = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    if (value instanceof Boolean flag) {
      buffer.put((byte) (flag ? 1 : 0));
    } else if (value instanceof Integer number) {
      buffer.putInt(number);
    } else if (value instanceof Long number) {
      buffer.putLong(number);
    } else if (value instanceof Float number) {
      buffer.putFloat(number);
    } else if (value instanceof Double number) {
      buffer.putDouble(number);
    } else if (value instanceof BigDecimal number) {
      return Bytes.copyOf(number.unscaledValue().toByteArray());
    } else {
      return (Bytes) value;
    }
    return Bytes.copyOf(buffer.array(), 0, buffer.position());
  }

  /** Decodes a bound. Four bytes in an eight-byte type date from before the column's promotion. */
  public static Object fromBinary(Type type, Bytes binary) {
    ByteBuffer buffer = binary.asBuffer().order(ByteOrder.LITTLE_ENDIAN);
    boolean narrow = binary.length() == Integer.BYTES;
    return switch (type.kind()) {
      case BOOLEAN -> buffer.get() != 0;
      case INT, DATE -> buffer.getInt();
      case LONG, TIME -> narrow ? buffer.getInt() : buffer.getLong();
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          narrow ? promote(Primitive.DATE, type, buffer.getInt()) : (Object) buffer.getLong();
      case FLOAT -> buffer.getFloat();
      case DOUBLE -> narrow ? buffer.getFloat() : buffer.getDouble();
      case DECIMAL ->
          new BigDecimal(new BigInteger(binary.toArray()), ((DecimalType) type).scale());
      default -> binary;
    };
  }

  /** Decodes a bound that any writer may have left. One that is absent or malformed is null. */
  public static @Nullable Object fromBound(Type type, @Nullable Bytes bound) {
    try {
      return bound == null || type == Primitive.UNKNOWN ? null : fromBinary(type, bound);
    } catch (BufferUnderflowException | NumberFormatException | ArithmeticException malformed) {
      return null;
    }
  }

  /** Prints a value for people: ISO 8601 for dates and times, hexadecimal for bytes. */
  public static String toText(Type type, Object value) {
    return switch (type.kind()) {
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case DATE -> LocalDate.ofEpochDay((Integer) value).toString();
      case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(dateTime(type, (Long) value));
      case TIMESTAMP, TIMESTAMP_NS ->
          DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(dateTime(type, (Long) value));
      case TIMESTAMPTZ, TIMESTAMPTZ_NS ->
          DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(dateTime(type, (Long) value)) + "+00:00";
      case STRING -> ((Bytes) value).toUtf8();
      case UUID -> {
        ByteBuffer halves = ((Bytes) value).asBuffer();
        yield new UUID(halves.getLong(), halves.getLong()).toString();
      }
      default -> value.toString();
    };
  }

  private static LocalDateTime dateTime(Type type, long ticks) {
    return LocalDate.EPOCH
        .atStartOfDay()
        .plus(ticks, type.hasNanoseconds() ? ChronoUnit.NANOS : ChronoUnit.MICROS);
  }
}
