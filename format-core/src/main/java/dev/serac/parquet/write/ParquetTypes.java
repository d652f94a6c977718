package dev.serac.parquet.write;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import dev.serac.schema.DecimalType;
import dev.serac.schema.FixedType;
import dev.serac.schema.SpatialType;
import dev.serac.schema.Type;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.LogicalTypes;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.UUIDType;

/** Each type's physical type and annotations; the converted types are for older readers. */
final class ParquetTypes {
  private static final int MAX_INT_PRECISION = 9;

  private ParquetTypes() {}

  static SchemaElement describe(Type type, SchemaElement element) {
    return switch (type.kind()) {
      case UNKNOWN -> element.setType(INT32).setLogicalType(LogicalTypes.UNKNOWN);
      case BOOLEAN -> element.setType(BOOLEAN);
      case INT -> element.setType(INT32);
      case LONG -> element.setType(INT64);
      case FLOAT -> element.setType(FLOAT);
      case DOUBLE -> element.setType(DOUBLE);
      case DECIMAL -> decimal((DecimalType) type, element);
      case DATE -> annotate(element.setType(INT32), LogicalTypes.DATE, ConvertedType.DATE);
      case TIME ->
          annotate(
              element.setType(INT64),
              LogicalType.TIME(new TimeType(false, TimeUnit.MICROS(new MicroSeconds()))),
              ConvertedType.TIME_MICROS);
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> timestamp(type, element);
      case STRING -> annotate(element.setType(BYTE_ARRAY), LogicalTypes.UTF8, ConvertedType.UTF8);
      case UUID -> fixed(element, 16).setLogicalType(LogicalType.UUID(new UUIDType()));
      case FIXED -> fixed(element, ((FixedType) type).length());
      case BINARY -> element.setType(BYTE_ARRAY);
      case GEOMETRY, GEOGRAPHY ->
          element.setType(BYTE_ARRAY).setLogicalType(NewerLogicalType.spatial((SpatialType) type));
      case VARIANT -> element.setLogicalType(NewerLogicalType.variant());
      case STRUCT -> element;
      case LIST -> annotate(element, LogicalTypes.LIST, ConvertedType.LIST);
      case MAP -> annotate(element, LogicalTypes.MAP, ConvertedType.MAP);
    };
  }

  private static SchemaElement decimal(DecimalType type, SchemaElement element) {
    if (type.fitsLong()) {
      element.setType(type.precision() <= MAX_INT_PRECISION ? INT32 : INT64);
    } else {
      fixed(element, type.byteWidth());
    }
    element.setPrecision(type.precision()).setScale(type.scale());
    return annotate(
        element, LogicalTypes.DECIMAL(type.scale(), type.precision()), ConvertedType.DECIMAL);
  }

  private static SchemaElement timestamp(Type type, SchemaElement element) {
    boolean utc = type.hasZone();
    TimeUnit unit =
        type.hasNanoseconds()
            ? TimeUnit.NANOS(new NanoSeconds())
            : TimeUnit.MICROS(new MicroSeconds());
    element.setType(INT64).setLogicalType(LogicalType.TIMESTAMP(new TimestampType(utc, unit)));
    return type.hasNanoseconds()
        ? element
        : element.setConverted_type(ConvertedType.TIMESTAMP_MICROS);
  }

  private static SchemaElement fixed(SchemaElement element, int length) {
    return element.setType(FIXED_LEN_BYTE_ARRAY).setType_length(length);
  }

  private static SchemaElement annotate(
      SchemaElement element, LogicalType logical, ConvertedType converted) {
    return element.setLogicalType(logical).setConverted_type(converted);
  }
}
