package dev.serac.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.parquet.variant.Variant;
import org.apache.parquet.variant.VariantArrayBuilder;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;

/**
 * Variants as JSON text and back. Dates, times and UUIDs print as ISO strings, binaries as Base64.
 *
 * <p>The variant library's own parser needs a newer Parquet than Spark's, so Jackson drives its
 * builder.
 */
public final class VariantJson {
  private static final int MAX_DEPTH = 500;
  private static final int MAX_DIGITS = 38;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();

  private VariantJson() {}

  /** Prints a variant as UTF-8. */
  public static byte[] toJson(ByteBuffer metadata, ByteBuffer value) {
    // Fields may share their bytes, so a small variant can stand for any amount of text.
    StringWriter text =
        new StringWriter() {
          @Override
          public void write(char[] chars, int offset, int length) {
            Limit.JSON_BYTES.check((long) getBuffer().length() + length);
            super.write(chars, offset, length);
          }
        };
    try (JsonGenerator out = JSON.createGenerator(text)) {
      print(new Variant(value.slice(), metadata.slice()), out, 0);
    } catch (IOException | RuntimeException e) {
      throw SeracException.corrupt("A variant value is malformed: %s", e).causedBy(e);
    }
    return text.toString().getBytes(UTF_8);
  }

  private static void print(Variant variant, JsonGenerator out, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new IOException("it is nested more than " + MAX_DEPTH + " levels deep");
    }
    switch (variant.getType()) {
      case OBJECT -> {
        out.writeStartObject();
        for (int i = 0; i < variant.numObjectElements(); i++) {
          Variant.ObjectField field = variant.getFieldAtIndex(i);
          out.writeFieldName(field.key);
          print(field.value, out, depth + 1);
        }
        out.writeEndObject();
      }
      case ARRAY -> {
        out.writeStartArray();
        for (int i = 0; i < variant.numArrayElements(); i++) {
          print(variant.getElementAtIndex(i), out, depth + 1);
        }
        out.writeEndArray();
      }
      case NULL -> out.writeNull();
      case BOOLEAN -> out.writeBoolean(variant.getBoolean());
      case BYTE, SHORT, INT, LONG -> out.writeNumber(variant.getLong());
      case FLOAT -> out.writeNumber(variant.getFloat());
      case DOUBLE -> out.writeNumber(variant.getDouble());
      case DECIMAL4, DECIMAL8, DECIMAL16 -> out.writeNumber(variant.getDecimal());
      case STRING -> out.writeString(variant.getString());
      case UUID -> out.writeString(variant.getUUID().toString());
      case BINARY -> out.writeBinary(bytes(variant.getBinary()).toArray());
      case DATE -> out.writeString(Values.toText(Primitive.DATE, variant.getInt()));
      case TIME -> printTime(Primitive.TIME, variant, out);
      case TIMESTAMP_NTZ -> printTime(Primitive.TIMESTAMP, variant, out);
      case TIMESTAMP_TZ -> printTime(Primitive.TIMESTAMPTZ, variant, out);
      case TIMESTAMP_NANOS_NTZ -> printTime(Primitive.TIMESTAMP_NS, variant, out);
      case TIMESTAMP_NANOS_TZ -> printTime(Primitive.TIMESTAMPTZ_NS, variant, out);
    }
  }

  private static void printTime(Type type, Variant variant, JsonGenerator out) throws IOException {
    out.writeString(Values.toText(type, variant.getLong()));
  }

  /** Parses one JSON value into a variant's metadata and value. */
  public static List<Bytes> fromJson(String json) {
    VariantBuilder builder = new VariantBuilder();
    try (JsonParser in = JSON.createParser(json)) {
      if (in.nextToken() == null) {
        throw notJson("the text is empty");
      }
      parse(in, builder);
      if (in.nextToken() != null) {
        throw notJson("more text follows the value");
      }
    } catch (JsonProcessingException e) {
      throw notJson(e.getOriginalMessage()).causedBy(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Variant variant = builder.build();
    return List.of(bytes(variant.getMetadataBuffer()), bytes(variant.getValueBuffer()));
  }

  private static void parse(JsonParser in, VariantBuilder builder) throws IOException {
    switch (in.currentToken()) {
      case START_OBJECT -> {
        VariantObjectBuilder object = builder.startObject();
        while (in.nextToken() != JsonToken.END_OBJECT) {
          object.appendKey(in.currentName());
          in.nextToken();
          parse(in, object);
        }
        builder.endObject();
      }
      case START_ARRAY -> {
        VariantArrayBuilder array = builder.startArray();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          parse(in, array);
        }
        builder.endArray();
      }
      case VALUE_STRING -> builder.appendString(in.getText());
      case VALUE_TRUE, VALUE_FALSE -> builder.appendBoolean(in.getBooleanValue());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> appendNumber(in.getDecimalValue(), builder);
      default -> builder.appendNull();
    }
  }

  /** Takes the narrowest type that holds a number exactly. */
  private static void appendNumber(BigDecimal number, VariantBuilder builder) {
    int bits = number.unscaledValue().bitLength();
    if (number.scale() == 0 && bits < Long.SIZE) {
      switch (bits / Byte.SIZE) {
        case 0 -> builder.appendByte(number.byteValue());
        case 1 -> builder.appendShort(number.shortValue());
        case 2, 3 -> builder.appendInt(number.intValue());
        default -> builder.appendLong(number.longValue());
      }
    } else if (number.scale() >= 0 && Math.max(number.precision(), number.scale()) <= MAX_DIGITS) {
      builder.appendDecimal(number);
    } else if (Double.isFinite(number.doubleValue())
        && BigDecimal.valueOf(number.doubleValue()).compareTo(number) == 0) {
      builder.appendDouble(number.doubleValue());
    } else {
      throw SeracException.invalid(
          "A variant cannot hold the number %s exactly. Round it to %d digits, or quote it.",
          number, MAX_DIGITS);
    }
  }

  private static SeracException notJson(String reason) {
    return SeracException.invalid(
        "A variant column takes JSON text, but %s. Build the value with to_json, or quote a string.",
        reason);
  }

  private static Bytes bytes(ByteBuffer buffer) {
    byte[] array = new byte[buffer.remaining()];
    buffer.duplicate().get(array);
    return Bytes.copyOf(array);
  }
}
