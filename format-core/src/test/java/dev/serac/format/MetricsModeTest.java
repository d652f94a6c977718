package dev.serac.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.schema.Bytes;
import dev.serac.schema.Primitive;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class MetricsModeTest {
  private static final MetricsMode TWO = MetricsMode.truncate(2);
  private static final String HIGHEST = Character.toString(Character.MAX_CODE_POINT);

  @Test
  void textIsCutAtCodePointsAndRoundedUpToValidText() {
    assertThat(TWO.lowerBound(Primitive.STRING, Bytes.utf8("😀😀x"))).isEqualTo(Bytes.utf8("😀😀"));
    assertThat(upper("😀😀x")).isEqualTo(Bytes.utf8("😀😁"));
    assertThat(upper("ab")).isEqualTo(Bytes.utf8("ab"));
    assertThat(upper("a\ud7ffx")).isEqualTo(Bytes.utf8("a\ue000"));
    assertThat(upper("a" + HIGHEST + "x")).isEqualTo(Bytes.utf8("b"));
    assertThat(upper(HIGHEST.repeat(3))).isNull();
  }

  @Test
  void bytesCarryAndMayHaveNoUpperBound() {
    assertThat(TWO.upperBound(Primitive.BINARY, hex("01FF00"))).isEqualTo(hex("02"));
    assertThat(TWO.upperBound(Primitive.BINARY, hex("FFFF00"))).isNull();
  }

  private static Bytes upper(String text) {
    return TWO.upperBound(Primitive.STRING, Bytes.utf8(text));
  }

  private static Bytes hex(String digits) {
    return Bytes.copyOf(HexFormat.of().parseHex(digits));
  }
}
