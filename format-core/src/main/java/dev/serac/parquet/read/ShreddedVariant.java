package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.StructColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.parquet.variant.ImmutableMetadata;
import org.apache.parquet.variant.VariantArrayBuilder;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Puts variants together from the typed columns into which a writer split them (Parquet's "Variant
 * Shredding").
 *
 * @param layout the stored group, taken as a plain struct
 * @param reader fills {@code parts} with values of that struct
 */
record ShreddedVariant(
    StructType layout, FieldReader reader, StructColumn parts, StructColumn column)
    implements FieldReader {
  static final String METADATA = "metadata";
  static final String VALUE = "value";
  static final String TYPED_VALUE = "typed_value";

  @Override
  public void read(Spans rows) {
    reader.read(rows);
    column.clear();
    for (int row = 0; row < parts.size(); row++) {
      if (ColumnValues.get(parts, layout, row) instanceof List<?> values) {
        Bytes metadata = (Bytes) Objects.requireNonNull(new Group(layout, values).get(METADATA));
        VariantBuilder builder = new VariantBuilder(new ImmutableMetadata(buffer(metadata)));
        append(new Group(layout, values), builder);
        column.appendPresent();
        appendPart(0, buffer(metadata));
        appendPart(1, builder.encodedValue());
      } else {
        column.appendNull();
      }
    }
  }

  @Override
  public Entries entries() {
    return reader.entries();
  }

  private void appendPart(int part, ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    ((BytesColumn) column.child(part)).append(bytes, 0, bytes.length);
  }

  /** An encoded value, a typed value, or for an object both. With neither, the value is missing. */
  private record Group(Type type, @Nullable Object values) {
    int indexOf(String name) {
      return type.children().stream().map(Field::name).toList().indexOf(name);
    }

    @Nullable Object get(String name) {
      int index = indexOf(name);
      return index >= 0 && values instanceof List<?> list ? list.get(index) : null;
    }
  }

  private static void append(Group group, VariantBuilder builder) {
    Bytes encoded = (Bytes) group.get(VALUE);
    Object typed = group.get(TYPED_VALUE);
    if (typed == null) {
      if (encoded == null) {
        builder.appendNull();
      } else {
        builder.appendEncodedValue(buffer(encoded));
      }
      return;
    }
    Type type = group.type().children().get(group.indexOf(TYPED_VALUE)).type();
    if (type instanceof StructType struct) {
      appendObject(struct.fields(), (List<?>) typed, encoded, builder);
    } else if (encoded != null) {
      throw SeracException.corrupt("a variant has both an encoded and a typed value");
    } else if (type instanceof ListType list) {
      VariantArrayBuilder array = builder.startArray();
      ((List<?>) typed).forEach(item -> append(new Group(list.element().type(), item), array));
      builder.endArray();
    } else {
      appendPrimitive(type, typed, builder);
    }
  }

  private static void appendObject(
      List<Field> fields, List<?> values, @Nullable Bytes others, VariantBuilder builder) {
    Set<String> shredded = fields.stream().map(Field::name).collect(Collectors.toSet());
    VariantObjectBuilder object =
        others == null
            ? builder.startObject()
            : builder.startOrContinuePartialObject(buffer(others), shredded);
    for (int i = 0; i < fields.size(); i++) {
      Group field = new Group(fields.get(i).type(), values.get(i));
      if (field.get(VALUE) != null || field.get(TYPED_VALUE) != null) {
        object.appendKey(fields.get(i).name());
        append(field, object);
      }
    }
    builder.endObject();
  }

  private static void appendPrimitive(Type type, Object value, VariantBuilder builder) {
    switch (type.kind()) {
      case BOOLEAN -> builder.appendBoolean((Boolean) value);
      case INT -> builder.appendInt((Integer) value);
      case LONG -> builder.appendLong((Long) value);
      case FLOAT -> builder.appendFloat((Float) value);
      case DOUBLE -> builder.appendDouble((Double) value);
      case DECIMAL -> builder.appendDecimal((BigDecimal) value);
      case DATE -> builder.appendDate((Integer) value);
      case TIME -> builder.appendTime((Long) value);
      case TIMESTAMP -> builder.appendTimestampNtz((Long) value);
      case TIMESTAMPTZ -> builder.appendTimestampTz((Long) value);
      case TIMESTAMP_NS -> builder.appendTimestampNanosNtz((Long) value);
      case TIMESTAMPTZ_NS -> builder.appendTimestampNanosTz((Long) value);
      case STRING -> builder.appendString(((Bytes) value).toUtf8());
      case BINARY -> builder.appendBinary(buffer((Bytes) value));
      case UUID -> builder.appendUUID(UUID.fromString(Values.toText(type, value)));
      default -> throw SeracException.corrupt("a variant is shredded as %s", type);
    }
  }

  private static ByteBuffer buffer(Bytes bytes) {
    return ByteBuffer.wrap(bytes.toArray());
  }
}
