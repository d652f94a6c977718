package dev.serac.parquet.read;

import dev.serac.schema.DecimalType;
import dev.serac.schema.FixedType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a primitive column's physical type and its old or new annotation mean together.
 *
 * @param natural the Iceberg type that holds its values, or null if there is none
 * @param unitsPerSecond for a time or timestamp, else zero
 */
record StoredType(@Nullable Type natural, boolean unsigned, long unitsPerSecond) {
  private static final long MILLIS = 1_000;
  private static final long MICROS = 1_000_000;
  private static final long NANOS = 1_000_000_000;
  private static final DecimalType UNSIGNED_LONG = new DecimalType(20, 0);
  private static final int MAX_PRECISION = 38;

  static StoredType of(SchemaElement element) {
    LogicalType logical = element.logicalType;
    if (logical == null) {
      return ofConverted(element);
    }
    if (!logical.isSet()) {
      // An annotation newer than the Thrift classes, such as FLOAT16 or GEOMETRY.
      return plain(null);
    }
    return switch (logical.getSetField()) {
      case STRING, ENUM, JSON -> plain(Primitive.STRING);
      case UUID -> plain(Primitive.UUID);
      case DATE -> plain(Primitive.DATE);
      case UNKNOWN -> plain(Primitive.UNKNOWN);
      case DECIMAL -> decimal(logical.getDECIMAL().precision, logical.getDECIMAL().scale);
      case TIME -> new StoredType(Primitive.TIME, false, units(logical.getTIME().unit));
      case TIMESTAMP ->
          timestamp(logical.getTIMESTAMP().isAdjustedToUTC, units(logical.getTIMESTAMP().unit));
      case INTEGER ->
          logical.getINTEGER().isSigned
              ? ofPhysical(element)
              : unsigned(logical.getINTEGER().bitWidth);
      case BSON, LIST, MAP -> ofPhysical(element);
    };
  }

  private static StoredType ofConverted(SchemaElement element) {
    ConvertedType converted = element.converted_type;
    if (converted == null) {
      return ofPhysical(element);
    }
    return switch (converted) {
      case UTF8, ENUM, JSON -> plain(Primitive.STRING);
      case DATE -> plain(Primitive.DATE);
      case DECIMAL -> decimal(element.precision, element.scale);
      case TIME_MILLIS -> new StoredType(Primitive.TIME, false, MILLIS);
      case TIME_MICROS -> new StoredType(Primitive.TIME, false, MICROS);
      case TIMESTAMP_MILLIS -> timestamp(true, MILLIS);
      case TIMESTAMP_MICROS -> timestamp(true, MICROS);
      case UINT_32 -> unsigned(Integer.SIZE);
      case UINT_64 -> unsigned(Long.SIZE);
      case INTERVAL -> plain(null);
      default -> ofPhysical(element);
    };
  }

  private static StoredType ofPhysical(SchemaElement element) {
    return switch (element.type) {
      case BOOLEAN -> plain(Primitive.BOOLEAN);
      case INT32 -> plain(Primitive.INT);
      case INT64 -> plain(Primitive.LONG);
      case INT96 -> timestamp(true, MICROS);
      case FLOAT -> plain(Primitive.FLOAT);
      case DOUBLE -> plain(Primitive.DOUBLE);
      case BYTE_ARRAY -> plain(Primitive.BINARY);
      case FIXED_LEN_BYTE_ARRAY -> plain(new FixedType(element.type_length));
    };
  }

  private static StoredType plain(@Nullable Type natural) {
    return new StoredType(natural, false, 0);
  }

  private static StoredType decimal(int precision, int scale) {
    return plain(
        precision < 1 || precision > MAX_PRECISION ? null : new DecimalType(precision, scale));
  }

  private static StoredType unsigned(int bits) {
    return bits < Integer.SIZE
        ? plain(Primitive.INT)
        : new StoredType(bits == Integer.SIZE ? Primitive.LONG : UNSIGNED_LONG, true, 0);
  }

  private static StoredType timestamp(boolean utc, long units) {
    Type micros = utc ? Primitive.TIMESTAMPTZ : Primitive.TIMESTAMP;
    Type nanos = utc ? Primitive.TIMESTAMPTZ_NS : Primitive.TIMESTAMP_NS;
    return new StoredType(units > Values.unitsPerSecond(micros) ? nanos : micros, false, units);
  }

  private static long units(TimeUnit unit) {
    return switch (unit.getSetField()) {
      case MILLIS -> MILLIS;
      case MICROS -> MICROS;
      case NANOS -> NANOS;
    };
  }
}
