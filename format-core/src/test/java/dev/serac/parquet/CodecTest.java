package dev.serac.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.compress.lzo.LzoCodec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodecTest {
  private static final byte[] TEXT = "page after page, ".repeat(40_000).getBytes(UTF_8);

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "Snappy", "gzip", "lz4", "lz4_raw", "uncompressed"})
  void restoresAPageOnlyAtItsOwnLength(String name) {
    try (Codec codec = Codec.forWriting(name, null)) {
      byte[] room = new byte[codec.maxCompressedLength(TEXT.length)];
      int length = codec.compress(TEXT, 0, TEXT.length, room, 0);
      byte[] page = Arrays.copyOf(room, length);
      assertThat(decompress(codec.name(), page, TEXT.length)).isEqualTo(TEXT);
      for (int size : new int[] {TEXT.length - 1, TEXT.length + 1}) {
        assertThatThrownBy(() -> decompress(codec.name(), page, size))
            .isInstanceOf(RuntimeException.class);
      }
    }
  }

  @Test
  void readsHadoopsLzoBlocks() throws IOException {
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    try (OutputStream out = new LzoCodec().createOutputStream(page)) {
      out.write(TEXT);
    }
    assertThat(decompress(CompressionCodec.LZO, page.toByteArray(), TEXT.length)).isEqualTo(TEXT);
  }

  @Test
  void readsBrotli() {
    byte[] page = HexFormat.of().parseHex("0b028068656c6c6f03");
    assertThat(decompress(CompressionCodec.BROTLI, page, 5)).asString(UTF_8).isEqualTo("hello");
  }

  private static byte[] decompress(CompressionCodec name, byte[] page, int size) {
    byte[] plain = new byte[size];
    try (Codec codec = Codec.of(name)) {
      codec.decompress(page, 0, page.length, plain, size);
    }
    return plain;
  }
}
