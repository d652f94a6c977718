package dev.serac.spark.columnar;

import dev.serac.schema.Type;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Strings, binaries and decimals of more than 18 digits. */
final class BytesVector extends SparkVector {
  private byte[] data = new byte[0];
  private int[] starts = new int[0];
  private int[] lengths = new int[0];
  private int @Nullable [] ids;
  private @Nullable BytesColumn known;

  /** The entries of the {@link #known} dictionary that were asked for, so that rows share them. */
  private @Nullable UTF8String[] strings = new UTF8String[0];

  BytesVector(Type type) {
    super(type);
  }

  @Override
  void bindValues(Column column) {
    BytesColumn bytes = (BytesColumn) column;
    BytesColumn dictionary = bytes.dictionary();
    BytesColumn values = dictionary == null ? bytes : dictionary;
    data = values.data();
    starts = values.starts();
    lengths = values.lengths();
    ids = dictionary == null ? null : bytes.ids();
    if (dictionary != null && dictionary != known) {
      known = dictionary;
      strings = new UTF8String[dictionary.size()];
    }
  }

  private int index(int row) {
    return ids == null ? row : ids[row];
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    if (isNullAt(row)) {
      return null;
    }
    if (ids == null) {
      return string(row);
    }
    int id = ids[row];
    UTF8String shared = strings[id];
    if (shared == null) {
      shared = string(id);
      strings[id] = shared;
    }
    return shared;
  }

  private UTF8String string(int index) {
    return UTF8String.fromBytes(data, starts[index], lengths[index]);
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    if (isNullAt(row)) {
      return null;
    }
    int index = index(row);
    return Arrays.copyOfRange(data, starts[index], starts[index] + lengths[index]);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    int index = index(row);
    int start = starts[index];
    int length = lengths[index];
    // Most values of a wide column fit a long, on which Spark's arithmetic is far faster.
    long low = BytesColumn.toLong(data, start, length);
    int excess = Math.max(0, length - Long.BYTES);
    if (excess == 0
        || (excess <= Long.BYTES && BytesColumn.toLong(data, start, excess) == low >> 63)) {
      return Decimal.apply(low, precision, scale);
    }
    return Decimal.apply(
        new BigDecimal(new BigInteger(data, start, length), scale), precision, scale);
  }
}
