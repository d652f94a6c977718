package dev.serac.parquet.write;

import dev.serac.error.SeracException;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.Values;
import dev.serac.vector.ColumnValues;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * One column of values in a file.
 *
 * @param field the table's field; for either half of a variant, the variant
 */
record Leaf(
    Field field, SchemaElement element, List<String> path, int maxDefinition, int maxRepetition) {
  static final int VARIABLE_WIDTH = -1;

  /** The bytes of a value in the plain encoding, counting a boolean as one. */
  int width() {
    return switch (element.getType()) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
      case BYTE_ARRAY, INT96 -> VARIABLE_WIDTH;
    };
  }

  boolean holdsBytes() {
    return element.getType() == Type.BYTE_ARRAY || element.getType() == Type.FIXED_LEN_BYTE_ARRAY;
  }

  /** A value in the plain encoding with no length, as statistics hold it. */
  Bytes encode(Object value) {
    if (!(value instanceof BigDecimal number)) {
      return Values.toBinary(value);
    }
    if (!holdsBytes()) {
      return Values.toBinary(ColumnValues.bits(number)).prefix(width(), false);
    }
    byte[] minimal = number.unscaledValue().toByteArray();
    byte[] padded = new byte[width()];
    signExtend(minimal, 0, minimal.length, padded, 0, padded.length);
    return Bytes.copyOf(padded);
  }

  /** Refuses a decimal with more digits than the column, which narrowing it would change. */
  void checkFits(Object value) {
    if (field.type() instanceof DecimalType decimal
        && ((BigDecimal) value).precision() > decimal.precision()) {
      throw SeracException.invalid(
          "Cannot write %s to the %s column %s. Widen the column first.",
          value, decimal, String.join(".", path));
    }
  }

  /** Copies a big-endian two's complement number into exactly {@code width} bytes. */
  static void signExtend(byte[] source, int start, int length, byte[] target, int at, int width) {
    int kept = Math.min(length, width);
    Arrays.fill(target, at, at + width - kept, (byte) (source[start] >> 7));
    System.arraycopy(source, start + length - kept, target, at + width - kept, kept);
  }
}
