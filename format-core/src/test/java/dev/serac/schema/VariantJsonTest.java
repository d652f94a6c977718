package dev.serac.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.SeracException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VariantJsonTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "\"é😀\\n\"",
        "[true,-128,128,70000,9007199254740993,12345678901234567890123,1.50,1.0E300]",
        "{\"a\":{\"b\":[]},\"ü\":{}}"
      })
  void textSurvivesARoundTrip(String json) {
    List<Bytes> variant = VariantJson.fromJson(json);
    assertThat(print(variant.get(0).asBuffer(), variant.get(1).asBuffer())).isEqualTo(json);
  }

  @Test
  void printsTheTypesThatJsonLacksAsStrings() {
    assertThat(print(Variants.ofIsoDate("1969-12-31"))).isEqualTo("\"1969-12-31\"");
    assertThat(print(Variants.ofIsoTimestamptzNanos("2020-01-02T03:04:05.000000006+00:00")))
        .isEqualTo("\"2020-01-02T03:04:05.000000006+00:00\"");
    assertThat(print(Variants.ofIsoTime("12:30:00.5"))).isEqualTo("\"12:30:00.5\"");
    assertThat(print(Variants.of(ByteBuffer.wrap(new byte[] {1, 2, 3})))).isEqualTo("\"AQID\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "hello",
        "{\"a\":1,\"a\":2}",
        "1 2",
        "[1",
        "1e999",
        "0.1234567890123456789012345678901234567890123"
      })
  void refusesTextThatItCannotHoldExactly(String json) {
    assertThatThrownBy(() -> VariantJson.fromJson(json))
        .isInstanceOf(SeracException.class)
        .hasMessageContaining("variant");
  }

  @Test
  void refusesDeepNesting() {
    assertThatThrownBy(() -> VariantJson.fromJson("[".repeat(100_000))).hasMessageContaining("500");
  }

  private static String print(VariantValue value) {
    VariantMetadata metadata = Variants.emptyMetadata();
    ByteBuffer dictionary = buffer(metadata.sizeInBytes());
    metadata.writeTo(dictionary, 0);
    ByteBuffer encoded = buffer(value.sizeInBytes());
    value.writeTo(encoded, 0);
    return print(dictionary.clear(), encoded.clear());
  }

  private static ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static String print(ByteBuffer metadata, ByteBuffer value) {
    return new String(VariantJson.toJson(metadata, value), UTF_8);
  }
}
