package dev.serac.orc;

import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.io.IOException;
import java.time.LocalDate;
import java.util.TimeZone;
import org.apache.hadoop.hive.common.type.CalendarUtils;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.TypeDescription;
import org.apache.orc.TypeDescription.Category;
import org.apache.orc.impl.IntegerReader;

/** Decoders of fixed-width values, which promote them to a field's present type. */
final class NumberDecoders {
  /** ORC counts seconds from this day in the writer's zone. */
  private static final LocalDate EPOCH = LocalDate.of(2015, 1, 1);

  private static final int NANOS_PER_MILLI = 1_000_000;
  private static final int[] NANO_SCALES = {
    1, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000
  };

  private NumberDecoders() {}

  /** Gives each value as a column holds it. */
  private interface Source {
    long next() throws IOException;
  }

  /** Whether a stored type of fixed width can be read as a given one. */
  static boolean canRead(Category stored, Type type) {
    return switch (stored) {
      case BOOLEAN -> type == Primitive.BOOLEAN;
      case BYTE, SHORT, INT -> type == Primitive.INT || type == Primitive.LONG;
      // Spark stores timestamps without a zone as microseconds.
      case LONG -> type == Primitive.LONG || type == Primitive.TIME || type == Primitive.TIMESTAMP;
      case DATE -> type == Primitive.DATE || type.isTimestamp();
      case FLOAT -> type.isFloatingPoint();
      case DOUBLE -> type == Primitive.DOUBLE;
      case TIMESTAMP, TIMESTAMP_INSTANT -> type.isTimestamp();
      default -> false;
    };
  }

  static ValuesDecoder of(Stripe stripe, TypeDescription stored, Type type, Column column)
      throws IOException {
    int id = stored.getId();
    return switch (stored.getCategory()) {
      case BOOLEAN -> from(stripe.bits(id, Kind.DATA)::next, column);
      case BYTE -> from(stripe.byteRuns(id)::next, column);
      case FLOAT -> from(floats(stripe.bytes(id, Kind.DATA), type), column);
      case DOUBLE -> doubles(stripe.bytes(id, Kind.DATA), (LongColumn) column);
      case TIMESTAMP, TIMESTAMP_INSTANT -> from(timestamps(stripe, stored, type), column);
      case DATE -> dates(stripe, id, type, column);
      default -> integers(stripe.integers(id, Kind.DATA, true), column);
    };
  }

  private static ValuesDecoder from(Source source, Column column) {
    return (from, to) -> {
      for (int row = from; row < to; row++) {
        if (!column.isNull(row)) {
          set(column, row, source.next());
        }
      }
    };
  }

  /** The commonest types have loops of their own, in which the call for a value is inlined. */
  private static ValuesDecoder integers(IntegerReader source, Column column) {
    return (from, to) -> {
      for (int row = from; row < to; row++) {
        if (!column.isNull(row)) {
          set(column, row, source.next());
        }
      }
    };
  }

  private static ValuesDecoder doubles(OrcStream source, LongColumn column) {
    return (from, to) -> {
      long[] values = column.values();
      for (int row = from; row < to; row++) {
        if (!column.isNull(row)) {
          values[row] = source.readFixed(Double.BYTES);
        }
      }
    };
  }

  private static void set(Column column, int row, long value) {
    if (column instanceof IntColumn ints) {
      ints.values()[row] = (int) value;
    } else {
      ((LongColumn) column).values()[row] = value;
    }
  }

  private static Source floats(OrcStream source, Type type) {
    return type == Primitive.FLOAT
        ? () -> source.readFixed(Float.BYTES)
        : () ->
            Double.doubleToRawLongBits(Float.intBitsToFloat((int) source.readFixed(Float.BYTES)));
  }

  private static ValuesDecoder dates(Stripe stripe, int id, Type type, Column column)
      throws IOException {
    IntegerReader stored = stripe.integers(id, Kind.DATA, true);
    boolean rebase = stripe.file().rebasesCalendar();
    if (type == Primitive.DATE && !rebase) {
      return integers(stored, column);
    }
    long unitsPerDay = type == Primitive.DATE ? 1 : Values.unitsPerDay(type);
    return from(
        () -> {
          int day = (int) stored.next();
          return Math.multiplyExact(
              unitsPerDay, rebase ? CalendarUtils.convertDateToProleptic(day) : day);
        },
        column);
  }

  /**
   * A column of type {@code timestamp} holds instants that the writer's zone turns into wall-clock
   * times. A field with a zone gets the instant, and one without gets the time.
   */
  private static Source timestamps(Stripe stripe, TypeDescription stored, Type type)
      throws IOException {
    IntegerReader seconds = stripe.integers(stored.getId(), Kind.DATA, true);
    IntegerReader fractions = stripe.integers(stored.getId(), Kind.SECONDARY, false);
    TimeZone zone =
        stored.getCategory() == Category.TIMESTAMP
            ? stripe.writerZone()
            : TimeZone.getTimeZone("UTC");
    long epoch = EPOCH.atStartOfDay(zone.toZoneId()).toEpochSecond();
    boolean wallClock = !type.hasZone();
    boolean rebase = stripe.file().rebasesCalendar();
    long unitsPerSecond = Values.unitsPerSecond(type);
    return () -> {
      long fraction = fractions.next();
      long nanos = (fraction >> 3) * NANO_SCALES[(int) fraction & 7];
      long second = seconds.next() + epoch;
      // Writers round milliseconds towards zero, where the fraction counts up from the second
      // below.
      second -= second < 0 && nanos >= NANOS_PER_MILLI ? 1 : 0;
      long millis = second * 1000 + (wallClock ? zone.getOffset(second * 1000) : 0);
      second = (rebase ? CalendarUtils.convertTimeToProleptic(millis) : millis) / 1000;
      return second * unitsPerSecond + (type.hasNanoseconds() ? nanos : Math.floorDiv(nanos, 1000));
    };
  }
}
