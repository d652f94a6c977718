package dev.serac.partition;

import dev.serac.error.SeracException;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import java.math.BigInteger;
import org.apache.commons.codec.digest.MurmurHash3;

/** A hash of the value, modulo a count (spec, "32-bit Hash Requirements"). */
public record Bucket(int count) implements Transform {
  public Bucket {
    if (count <= 0) {
      throw SeracException.invalid("Cannot hash into %d buckets. Use 1 or more.", count);
    }
  }

  @Override
  public boolean accepts(Type source) {
    return source.isOrdered() && !source.isFloatingPoint() && source != Primitive.BOOLEAN;
  }

  @Override
  public Type resultType(Type source) {
    return Primitive.INT;
  }

  @Override
  public Column apply(Type source, Column input) {
    IntColumn buckets = new IntColumn();
    for (int row = 0; row < input.size(); row++) {
      if (input.isNull(row)) {
        buckets.appendNull();
      } else {
        buckets.append(ofRow(source, input, row));
      }
    }
    return buckets;
  }

  private int ofRow(Type source, Column input, int row) {

    if (input instanceof BytesColumn bytes) {
      return source instanceof DecimalType
          ? ofUnscaled(new BigInteger(bytes.data(), bytes.start(row), bytes.length(row)))
          : ofBytes(bytes.data(), bytes.start(row), bytes.length(row));
    }
    long value = input.number(row);
    return source instanceof DecimalType
        ? ofUnscaled(BigInteger.valueOf(value))
        : ofLong(source.hasNanoseconds() ? Math.floorDiv(value, 1000) : value);
  }

  public int ofLong(long value) {
    // The library hashes a long's big-endian bytes, and the spec its little-endian ones.
    return ofHash(MurmurHash3.hash32(Long.reverseBytes(value), 0));
  }

  public int ofBytes(byte[] data, int offset, int length) {
    return ofHash(MurmurHash3.hash32x86(data, offset, length, 0));
  }

  public int ofUnscaled(BigInteger decimal) {
    byte[] minimal = decimal.toByteArray();
    return ofBytes(minimal, 0, minimal.length);
  }

  private int ofHash(int hash) {
    return (hash & Integer.MAX_VALUE) % count;
  }

  @Override
  public String toString() {
    return "bucket[" + count + "]";
  }
}
