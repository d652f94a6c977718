package dev.serac.avro;

import dev.serac.error.SeracException;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;

/** Consumes one Avro value, appending it to a column or skipping it. */
interface ValueDecoder {
  /** Room for the deepest Iceberg schema, with a union and an entry record at each level. */
  int MAX_DEPTH = 3 * dev.serac.schema.Schema.MAX_DEPTH;

  /** Items such as nulls take no bytes, so this many may exceed what is left of a block. */
  int MAX_EMPTY_ITEMS = 1 << 16;

  void decode(BinaryDecoder in) throws IOException;

  static ValueDecoder skipping(Schema schema) {
    return skipping(schema, 0);
  }

  private static ValueDecoder skipping(Schema schema, int depth) {
    if (depth > MAX_DEPTH) {
      throw SeracException.unsupported(
          "its Avro schema is recursive or nested too deeply. Flatten %s.", schema.getName());
    }
    return switch (schema.getType()) {
      case NULL -> in -> {};
      case BOOLEAN -> BinaryDecoder::readBoolean;
      case INT, LONG, ENUM -> BinaryDecoder::readLong;
      case FLOAT -> BinaryDecoder::readFloat;
      case DOUBLE -> BinaryDecoder::readDouble;
      case STRING, BYTES -> ValueDecoder::skipBytes;
      case FIXED -> in -> in.skipFixed(checkLength(in, schema.getFixedSize()));
      case RECORD ->
          sequence(
              schema.getFields().stream().map(part -> skipping(part.schema(), depth + 1)).toList());
      case UNION ->
          union(schema.getTypes().stream().map(part -> skipping(part, depth + 1)).toList());
      case ARRAY -> skippingItems(skipping(schema.getElementType(), depth + 1));
      case MAP ->
          skippingItems(
              sequence(
                  List.of(ValueDecoder::skipBytes, skipping(schema.getValueType(), depth + 1))));
    };
  }

  private static ValueDecoder skippingItems(ValueDecoder item) {
    return in -> decodeItems(in, item);
  }

  private static void skipBytes(BinaryDecoder in) throws IOException {
    in.skipFixed(checkLength(in, in.readLong()));
  }

  static ValueDecoder sequence(List<ValueDecoder> steps) {
    ValueDecoder[] array = steps.toArray(ValueDecoder[]::new);
    return in -> {
      for (ValueDecoder step : array) {
        step.decode(in);
      }
    };
  }

  static ValueDecoder union(List<ValueDecoder> branches) {
    ValueDecoder[] array = branches.toArray(ValueDecoder[]::new);
    return in -> array[in.readIndex()].decode(in);
  }

  /** Decodes an array's items or a map's entries, and returns their number. */
  static int decodeItems(BinaryDecoder in, ValueDecoder item) throws IOException {
    int total = 0;
    for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
      checkLength(in, Math.max(0, count - MAX_EMPTY_ITEMS));
      for (long i = 0; i < count; i++) {
        item.decode(in);
      }
      total += (int) count;
    }
    return total;
  }

  /** Checks a length against the rest of the block, before anything is allocated for it. */
  static int checkLength(BinaryDecoder in, long length) throws IOException {
    if (length < 0 || length > in.inputStream().available()) {
      throw SeracException.corrupt("a value of length %d overruns its block", length);
    }
    return (int) length;
  }
}
