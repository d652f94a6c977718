package dev.serac.orc;

import dev.serac.error.SeracException;
import dev.serac.schema.DecimalType;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.LongColumn;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.impl.IntegerReader;

/** Decodes decimals, each stored as a varint of up to 128 bits and a scale of its own. */
final class DecimalDecoder implements ValuesDecoder {
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, n -> n * 10).limit(19).toArray();
  private static final int MAX_SCALE = 38;
  private static final int LOW_BITS = 63;

  private final OrcStream digits;
  private final IntegerReader scales;
  private final int scale;
  private final Column column;
  private final byte[] wide = new byte[2 * Long.BYTES];
  private final ByteBuffer halves = ByteBuffer.wrap(wide);

  DecimalDecoder(Stripe stripe, int id, DecimalType type, Column column) throws IOException {
    this.digits = stripe.bytes(id, Kind.DATA);
    this.scales = stripe.integers(id, Kind.SECONDARY, true);
    this.scale = type.scale();
    this.column = column;
  }

  @Override
  public void decode(int from, int to) throws IOException {
    for (int row = from; row < to; row++) {
      if (!column.isNull(row)) {
        decode(row);
      }
    }
  }

  private void decode(int row) throws IOException {
    long zigzag = 0;
    int next = 0x80;
    for (int shift = 0; shift < LOW_BITS && next >= 0x80; shift += 7) {
      next = digits.read();
      zigzag |= (long) (next & 0x7F) << shift;
    }
    long missingDigits = scale - scales.next();
    if (next >= 0x80 || missingDigits < 0 || missingDigits >= POWERS_OF_TEN.length) {
      decodeLarge(row, zigzag, next, missingDigits);
      return;
    }
    long value = (zigzag >>> 1) ^ -(zigzag & 1);
    long factor = POWERS_OF_TEN[(int) missingDigits];
    if (column instanceof LongColumn longs) {
      longs.values()[row] = value * factor;
    } else {
      halves.putLong(0, Math.multiplyHigh(value, factor)).putLong(Long.BYTES, value * factor);
      ((BytesColumn) column).set(row, wide, 0, wide.length);
    }
  }

  private void decodeLarge(int row, long lowBits, int lastByte, long missingDigits)
      throws IOException {
    BigInteger zigzag = BigInteger.valueOf(lowBits);
    int shift = LOW_BITS;
    for (int next = lastByte; next >= 0x80 && shift <= 3 * LOW_BITS; shift += 7) {
      next = digits.read();
      zigzag = zigzag.or(BigInteger.valueOf(next & 0x7F).shiftLeft(shift));
    }
    if (shift > 3 * LOW_BITS || missingDigits < -MAX_SCALE || missingDigits > 2 * MAX_SCALE) {
      throw SeracException.corrupt("a decimal has more than %d digits", MAX_SCALE);
    }
    BigInteger value = zigzag.testBit(0) ? zigzag.shiftRight(1).not() : zigzag.shiftRight(1);
    BigInteger unscaled =
        new BigDecimal(value, (int) -missingDigits)
            .setScale(0, RoundingMode.HALF_UP)
            .toBigInteger();
    if (column instanceof LongColumn longs) {
      longs.values()[row] = unscaled.longValueExact();
    } else {
      byte[] bytes = unscaled.toByteArray();
      ((BytesColumn) column).set(row, bytes, 0, bytes.length);
    }
  }
}
