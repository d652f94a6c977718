package dev.serac.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.SeracException;
import dev.serac.format.ReadRequest;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Decoders of Avro's primitive values, which promote them to a field's present type. */
final class LeafDecoders {
  private LeafDecoders() {}

  static ValueDecoder of(Schema stored, Field field, Column column) {
    Type type = field.type();
    ValueDecoder decoder;
    if (type instanceof DecimalType decimal) {
      decoder = decimal(stored, decimal, column);
    } else if (column instanceof IntColumn ints) {
      decoder = ints(stored, type, ints);
    } else if (column instanceof LongColumn longs) {
      decoder = longs(stored, type, longs);
    } else {
      decoder = column instanceof BytesColumn bytes ? bytes(stored, type, bytes) : null;
    }
    return decoder != null ? decoder : mismatch(stored, field);
  }

  /** Fails only on meeting a value, since writers give all-null partition fields any type. */
  private static ValueDecoder mismatch(Schema stored, Field field) {
    return in -> {
      throw ReadRequest.mismatch(field, stored);
    };
  }

  private static @Nullable ValueDecoder ints(Schema stored, Type type, IntColumn column) {
    return switch (stored.getType()) {
      case BOOLEAN ->
          type == Primitive.BOOLEAN ? in -> column.append(in.readBoolean() ? 1 : 0) : null;
      case INT, LONG ->
          type == Primitive.INT || type == Primitive.DATE
              ? in -> column.append(in.readInt())
              : null;
      case FLOAT ->
          type == Primitive.FLOAT
              ? in -> column.append(Float.floatToRawIntBits(in.readFloat()))
              : null;
      default -> null;
    };
  }

  private static @Nullable ValueDecoder longs(Schema stored, Type type, LongColumn column) {
    if (type == Primitive.DOUBLE) {
      return switch (stored.getType()) {
        case FLOAT -> in -> column.append(Double.doubleToRawLongBits(in.readFloat()));
        case DOUBLE -> in -> column.append(Double.doubleToRawLongBits(in.readDouble()));
        default -> null;
      };
    }
    if (stored.getType() != Schema.Type.INT && stored.getType() != Schema.Type.LONG) {
      return null;
    }
    long wanted = Values.unitsPerDay(type);
    long found = type == Primitive.LONG ? wanted : unitsPerDay(stored, wanted);
    if (found == wanted) {
      return in -> column.append(in.readLong());
    }
    return found < wanted
        ? in -> column.append(Math.multiplyExact(in.readLong(), wanted / found))
        : in -> column.append(Math.floorDiv(in.readLong(), found / wanted));
  }

  private static long unitsPerDay(Schema stored, long fallback) {
    String logical = Objects.requireNonNullElse(stored.getProp(AvroSchemas.LOGICAL_TYPE), "");
    long micros = Values.unitsPerDay(Primitive.TIMESTAMP);
    return switch (logical.substring(logical.lastIndexOf('-') + 1)) {
      case "millis" -> micros / 1000;
      case "micros" -> micros;
      case "nanos" -> micros * 1000;
      default -> stored.getType() == Schema.Type.INT ? 1 : fallback;
    };
  }

  private static @Nullable ValueDecoder bytes(Schema stored, Type type, BytesColumn column) {
    if (type == Primitive.UUID && stored.getType() == Schema.Type.STRING) {
      return in -> {
        int length = in.readInt();
        ColumnValues.append(column, type, new String(in.data(), in.take(length), length, UTF_8));
      };
    }
    return switch (stored.getType()) {
      case STRING, BYTES -> in -> appendBytes(in, in.readLong(), column);
      case FIXED -> in -> appendBytes(in, stored.getFixedSize(), column);
      case ENUM -> {
        List<byte[]> symbols =
            stored.getEnumSymbols().stream().map(symbol -> symbol.getBytes(UTF_8)).toList();
        yield in -> {
          byte[] symbol = symbols.get(in.readInt());
          column.append(symbol, 0, symbol.length);
        };
      }
      default -> null;
    };
  }

  private static void appendBytes(BlockInput in, long length, BytesColumn column) {
    column.append(in.data(), in.take(length), (int) length);
  }

  private static @Nullable ValueDecoder decimal(Schema stored, DecimalType type, Column column) {
    boolean fixed = stored.getType() == Schema.Type.FIXED;
    int scale = stored.getObjectProp("scale") instanceof Number number ? number.intValue() : 0;
    if (scale != type.scale() || !(fixed || stored.getType() == Schema.Type.BYTES)) {
      return null;
    }
    BytesColumn bytes = column instanceof BytesColumn wide ? wide : new BytesColumn();
    return in -> {
      long length = fixed ? stored.getFixedSize() : in.readLong();
      if (length == 0) {
        throw SeracException.corrupt("a decimal has no bytes");
      }
      appendBytes(in, length, bytes);
      if (column instanceof LongColumn longs) {
        longs.append(BytesColumn.toLong(bytes.data(), 0, (int) length));
        bytes.clear();
      }
    };
  }
}
