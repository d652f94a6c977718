package dev.serac.avro;

import java.util.List;
import org.apache.avro.Schema;

/** Passes a run of Avro values of one schema without decoding them. */
interface Skipper {

  void skip(BlockInput in, int count);

  static Skipper of(Schema schema) {
    List<Schema> parts =
        schema.getType() == Schema.Type.RECORD
            ? schema.getFields().stream().map(Schema.Field::schema).toList()
            : List.of(schema);
    if (parts.stream().allMatch(Skipper::isVarint)) {
      long width = parts.size();
      return (in, count) -> in.skipVarints(width * count);
    }
    if (parts.size() == 2
        && isVarint(parts.get(0))
        && parts.get(1).getType() == Schema.Type.BYTES) {
      return BlockInput::skipKeyedBytes;
    }
    return repeating(single(schema));
  }

  static ValueDecoder single(Schema schema) {
    return switch (schema.getType()) {
      case NULL -> in -> {};
      case BOOLEAN -> BlockInput::readBoolean;
      case INT, LONG, ENUM -> BlockInput::readLong;
      case FLOAT -> BlockInput::readFloat;
      case DOUBLE -> BlockInput::readDouble;
      case STRING, BYTES -> BlockInput::skipBytes;
      case FIXED -> in -> in.take(schema.getFixedSize());
      case RECORD ->
          ValueDecoder.sequence(
              schema.getFields().stream().map(part -> single(part.schema())).toList());
      case UNION -> ValueDecoder.union(schema.getTypes().stream().map(Skipper::single).toList());
      case ARRAY -> items(of(schema.getElementType()));
      case MAP ->
          items(
              repeating(
                  ValueDecoder.sequence(
                      List.of(BlockInput::skipBytes, single(schema.getValueType())))));
    };
  }

  private static boolean isVarint(Schema schema) {
    return schema.getType() == Schema.Type.INT || schema.getType() == Schema.Type.LONG;
  }

  private static Skipper repeating(ValueDecoder one) {
    return (in, count) -> {
      for (int i = 0; i < count; i++) {
        one.decode(in);
      }
    };
  }

  private static ValueDecoder items(Skipper items) {
    return in -> {
      for (int count = in.readItemCount(); count > 0; count = in.readItemCount()) {
        items.skip(in, count);
      }
    };
  }
}
