package dev.serac.schema;

import dev.serac.error.SeracException;
import java.math.BigInteger;

/** A fixed-point number of at most 38 digits. */
public record DecimalType(int precision, int scale) implements Type {
  private static final int MAX_PRECISION = 38;
  private static final int MAX_LONG_PRECISION = 18;

  public DecimalType {
    if (precision < 1 || precision > MAX_PRECISION) {
      throw SeracException.invalid(
          "A decimal cannot have precision %d. Use 1 to %d.", precision, MAX_PRECISION);
    }
  }

  @Override
  public Kind kind() {
    return Kind.DECIMAL;
  }

  /** Whether every unscaled value fits a {@code long}. */
  public boolean fitsLong() {
    return precision <= MAX_LONG_PRECISION;
  }

  /** The fewest bytes that hold every unscaled value in two's complement. */
  public int byteWidth() {
    return BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1;
  }

  @Override
  public String toString() {
    return "decimal(" + precision + ", " + scale + ")";
  }
}
