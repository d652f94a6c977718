package dev.serac.avro;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.MapType;
import dev.serac.schema.Type;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.ListColumn;
import dev.serac.vector.LongColumn;
import dev.serac.vector.StructColumn;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.io.BinaryEncoder;

/** Writes one row of a column in the layout that {@link AvroSchemas} gives its type. */
interface ValueEncoder {
  void encode(Column column, int row, BinaryEncoder out) throws IOException;

  static ValueEncoder ofRecord(List<Field> fields) {
    return sequence(fields.stream().map(ValueEncoder::of).toArray(ValueEncoder[]::new));
  }

  private static ValueEncoder sequence(ValueEncoder... parts) {
    return (column, row, out) -> {
      for (int i = 0; i < parts.length; i++) {
        parts[i].encode(((StructColumn) column).child(i), row, out);
      }
    };
  }

  private static ValueEncoder of(Field field) {
    ValueEncoder value = of(field.type());
    if (!AvroSchemas.isUnion(field)) {
      return value;
    }
    return (column, row, out) -> {
      out.writeIndex(column.isNull(row) ? 0 : 1);
      if (!column.isNull(row)) {
        value.encode(column, row, out);
      }
    };
  }

  private static ValueEncoder of(Type type) {
    return switch (type.kind()) {
      case UNKNOWN -> (column, row, out) -> {};
      case BOOLEAN -> (column, row, out) -> out.writeBoolean(intAt(column, row) != 0);
      case INT, DATE -> (column, row, out) -> out.writeInt(intAt(column, row));
      case FLOAT -> (column, row, out) -> out.writeFloat(Float.intBitsToFloat(intAt(column, row)));
      case DOUBLE ->
          (column, row, out) -> out.writeDouble(Double.longBitsToDouble(longAt(column, row)));
      case LONG, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          (column, row, out) -> out.writeLong(longAt(column, row));
      case STRING, BINARY, GEOMETRY, GEOGRAPHY -> ValueEncoder::encodeBytes;
      case UUID, FIXED -> ValueEncoder::encodeFixed;
      case DECIMAL -> decimal((DecimalType) type);
      case VARIANT -> sequence(ValueEncoder::encodeBytes, ValueEncoder::encodeBytes);
      case STRUCT -> ofRecord(type.children());
      // An Avro map is laid out like an array of key and value records.
      case LIST, MAP ->
          array(type instanceof MapType ? ofRecord(type.children()) : of(type.children().get(0)));
    };
  }

  private static int intAt(Column column, int row) {
    return ((IntColumn) column).values()[row];
  }

  private static long longAt(Column column, int row) {
    return ((LongColumn) column).values()[row];
  }

  private static void encodeBytes(Column column, int row, BinaryEncoder out) throws IOException {
    BytesColumn bytes = (BytesColumn) column;
    out.writeBytes(bytes.data(), bytes.start(row), bytes.length(row));
  }

  private static void encodeFixed(Column column, int row, BinaryEncoder out) throws IOException {
    BytesColumn bytes = (BytesColumn) column;
    out.writeFixed(bytes.data(), bytes.start(row), bytes.length(row));
  }

  private static ValueEncoder decimal(DecimalType type) {
    byte[] fixed = new byte[type.byteWidth()];
    return (column, row, out) -> {
      if (column instanceof BytesColumn bytes) {
        int kept = Math.min(bytes.length(row), fixed.length);
        int end = bytes.start(row) + bytes.length(row);
        Arrays.fill(fixed, (byte) (bytes.data()[bytes.start(row)] >> 7));
        System.arraycopy(bytes.data(), end - kept, fixed, fixed.length - kept, kept);
      } else {
        for (int i = 0; i < fixed.length; i++) {
          fixed[i] = (byte) (longAt(column, row) >> (Byte.SIZE * (fixed.length - 1 - i)));
        }
      }
      out.writeFixed(fixed);
    };
  }

  private static ValueEncoder array(ValueEncoder item) {
    return (column, row, out) -> {
      ListColumn lists = (ListColumn) column;
      int start = lists.starts()[row];
      int length = lists.lengths()[row];
      out.setItemCount(length);
      for (int i = start; i < start + length; i++) {
        item.encode(lists.elements(), i, out);
      }
      out.writeArrayEnd();
    };
  }
}
