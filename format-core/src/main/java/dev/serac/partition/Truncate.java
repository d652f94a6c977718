package dev.serac.partition;

import dev.serac.error.SeracException;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;

/** A number rounded down to a multiple of the width, or a string's or binary's prefix. */
public record Truncate(int width) implements Transform {
  public Truncate {
    if (width <= 0) {
      throw SeracException.invalid("Cannot truncate to width %d. Use 1 or more.", width);
    }
  }

  @Override
  public boolean accepts(Type source) {
    return switch (source.kind()) {
      case INT, LONG, DECIMAL, STRING, BINARY -> true;
      default -> false;
    };
  }

  @Override
  public Type resultType(Type source) {
    return source;
  }

  @Override
  public Column apply(Type source, Column input) {
    Column output = Column.empty(source);
    for (int row = 0; row < input.size(); row++) {
      if (input.isNull(row)) {
        output.appendNull();
      } else if (source instanceof DecimalType decimal) {
        BigDecimal value =
            (BigDecimal) Objects.requireNonNull(ColumnValues.get(input, source, row));
        ColumnValues.append(output, source, ofDecimal(decimal, value));
      } else if (input instanceof IntColumn ints) {
        ((IntColumn) output).append(ofInt(ints.values()[row]));
      } else if (input instanceof LongColumn longs) {
        ((LongColumn) output).append(ofLong(longs.values()[row]));
      } else {
        BytesColumn bytes = (BytesColumn) input;
        int length =
            Bytes.prefixLength(
                bytes.data(),
                bytes.start(row),
                bytes.length(row),
                width,
                source == Primitive.STRING);
        ((BytesColumn) output).append(bytes.data(), bytes.start(row), length);
      }
    }
    return output;
  }

  public int ofInt(int value) {
    long floor = ofLong(value);
    if (floor < Integer.MIN_VALUE) {
      throw overflow(value, Primitive.INT);
    }
    return (int) floor;
  }

  public long ofLong(long value) {
    long floor = value - Math.floorMod(value, width);
    if (floor > value) {
      throw overflow(value, Primitive.LONG);
    }
    return floor;
  }

  public BigDecimal ofDecimal(DecimalType type, BigDecimal value) {
    BigDecimal floor = new BigDecimal(ofUnscaled(value.unscaledValue()), value.scale());
    if (floor.precision() > type.precision()) {
      throw overflow(value, type);
    }
    return floor;
  }

  public BigInteger ofUnscaled(BigInteger value) {
    return value.subtract(value.mod(BigInteger.valueOf(width)));
  }

  private SeracException overflow(Number value, Type type) {
    return SeracException.invalid(
        "%s of %s is below the least %s. Leave that row out, or use another transform.",
        this, value, type);
  }

  @Override
  public String toString() {
    return "truncate[" + width + "]";
  }
}
