package dev.serac.filter;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value set with its cuts in a column's own form, so that testing a row creates no object. What
 * it builds on first use can be built twice without harm, so threads may share it.
 */
abstract class ValueMatcher {
  private final ValueSet values;
  private @Nullable Sieve sieve;

  private ValueMatcher(ValueSet values) {
    this.values = values;
  }

  static ValueMatcher of(ValueSet values) {
    return Column.empty(values.type()) instanceof BytesColumn
        ? new OfBytes(values)
        : new OfNumbers(values);
  }

  final ValueSet values() {
    return values;
  }

  /** The number of cuts at or below a row's value, which is not null. */
  abstract int rank(Column column, int row);

  /** A number that equal values share. */
  abstract long fingerprint(Column column, int row);

  /** Narrows {@code rows} in place to those that match, and returns their number. */
  final int select(Column column, boolean matchesNull, int[] rows, int count) {
    int kept = count;
    if (column.mayHaveNulls()) {
      boolean[] nulls = column.nulls();
      kept = 0;
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        rows[kept] = row;
        kept += (nulls[row] ? matchesNull : !matchesNull || contains(column, row)) ? 1 : 0;
      }
      if (matchesNull) {
        return kept;
      }
    }
    if (values.cuts().isEmpty()) {
      return values.startsInside() ? kept : 0;
    }
    return selectValues(column, rows, kept);
  }

  final boolean contains(Column column, int row) {
    return values.isInside(rank(column, row));
  }

  /** Selects among rows that are not null. For a list of keys, most need no search. */
  int selectValues(Column column, int[] rows, int count) {
    Sieve listed = sieve();
    boolean unlistedMatch = values.startsInside();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      boolean search = listed.mayHold(fingerprint(column, row));
      kept += (search ? contains(column, row) : unlistedMatch) ? 1 : 0;
    }
    return kept;
  }

  private Sieve sieve() {
    Sieve built = sieve;
    if (built == null) {
      ValueSet listed = values.startsInside() ? values.complement() : values;
      built = listed.points().map(this::sieveOf).orElse(Sieve.OPEN);
      sieve = built;
    }
    return built;
  }

  private Sieve sieveOf(List<Object> points) {
    Column column = Column.empty(values.type());
    points.forEach(point -> ColumnValues.append(column, values.type(), point));
    long[] fingerprints = new long[points.size()];
    Arrays.setAll(fingerprints, row -> fingerprint(column, row));
    return Sieve.of(fingerprints);
  }

  /** One hashed bit for each of some fingerprints, among 32 or more times as many bits. */
  private record Sieve(long[] words, int shift) {
    static final Sieve OPEN = new Sieve(new long[] {-1}, Long.SIZE - 6);

    static Sieve of(long[] fingerprints) {
      int words = Integer.highestOneBit(Math.min(fingerprints.length, 1 << 22) | 64);
      long[] bits = new long[words];
      int shift = Long.numberOfLeadingZeros(words * 64L - 1);
      for (long fingerprint : fingerprints) {
        int bit = bitOf(fingerprint, shift);
        bits[bit >>> 6] |= 1L << bit;
      }
      return new Sieve(bits, shift);
    }

    boolean mayHold(long fingerprint) {
      int bit = bitOf(fingerprint, shift);
      return (words[bit >>> 6] & (1L << bit)) != 0;
    }

    private static int bitOf(long fingerprint, int shift) {
      return (int) ((fingerprint * 0x9E3779B97F4A7C15L) >>> shift);
    }
  }

  private static final class OfNumbers extends ValueMatcher {
    /** A bitmap of this many bits still fits the processor's cache. */
    private static final long MAX_BITMAP_SPAN = 1 << 26;

    private final Type.Kind kind;
    private final boolean floating;
    private final long[] cuts;
    private volatile long @Nullable [] bitmap;

    OfNumbers(ValueSet values) {
      super(values);
      kind = values.type().kind();
      floating = values.type().isFloatingPoint();
      cuts = values.cuts().stream().mapToLong(cut -> key(ColumnValues.bits(cut))).toArray();
    }

    @Override
    int rank(Column column, int row) {
      int found = Arrays.binarySearch(cuts, fingerprint(column, row));
      return found >= 0 ? found + 1 : -found - 1;
    }

    @Override
    long fingerprint(Column column, int row) {
      return key(column.number(row));
    }

    /** One range, or all outside one, is tested without a branch that the data could mislead. */
    @Override
    int selectValues(Column column, int[] rows, int count) {
      if (cuts.length > 2) {
        long span = cuts[cuts.length - 1] - cuts[0];
        return span > 0 && span <= Math.min(MAX_BITMAP_SPAN, 4096L * cuts.length)
            ? selectByBitmap(column, rows, count, (int) span)
            : super.selectValues(column, rows, count);
      }
      long first = cuts[0];
      long width = (cuts.length == 2 ? cuts[1] - 1 : Long.MAX_VALUE) - first;
      int inverted = values().startsInside() ? 0 : 1;
      int kept = 0;
      if (column instanceof IntColumn ints) {
        int[] numbers = ints.values();
        for (int i = 0; i < count; i++) {
          int row = rows[i];
          rows[kept] = row;
          kept += exceeds(key(numbers[row]) - first, width) ^ inverted;
        }
      } else {
        long[] numbers = ((LongColumn) column).values();
        for (int i = 0; i < count; i++) {
          int row = rows[i];
          rows[kept] = row;
          kept += exceeds(key(numbers[row]) - first, width) ^ inverted;
        }
      }
      return kept;
    }

    /** Keys usually lie close enough for each to have a bit, with one more at each end. */
    private int selectByBitmap(Column column, int[] rows, int count, int span) {
      long[] words = bitmap(span);
      long first = cuts[0];
      long last = first + span;
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        long key = fingerprint(column, row);
        int bit = key < first ? 0 : (int) (Math.min(key, last) - first) + 1;
        rows[kept] = row;
        kept += (int) (words[bit >>> 6] >>> bit) & 1;
      }
      return kept;
    }

    private long[] bitmap(int span) {
      long[] words = bitmap;
      if (words == null) {
        BitSet bits = new BitSet(span + 2);
        int from = 0;
        for (int rank = 0; rank <= cuts.length; rank++) {
          int until = rank == cuts.length ? span + 2 : (int) (cuts[rank] - cuts[0]) + 1;
          bits.set(from, until, values().isInside(rank));
          from = until;
        }
        words = Arrays.copyOf(bits.toLongArray(), (span + 1) / Long.SIZE + 1);
        bitmap = words;
      }
      return words;
    }

    /** One if an unsigned number is above a limit, else zero: the borrow of their subtraction. */
    private static int exceeds(long number, long limit) {
      return (int) (((~limit & number) | (~(limit ^ number) & (limit - number))) >>> 63);
    }

    /** A number that orders as SQL orders the value. */
    private long key(long bits) {
      if (!floating) {
        return bits;
      }
      double value =
          kind == Type.Kind.FLOAT
              ? Float.intBitsToFloat((int) bits)
              : Double.longBitsToDouble(bits);
      long canonical = Double.doubleToLongBits(value + 0.0);
      return canonical ^ ((canonical >> 63) & Long.MAX_VALUE);
    }
  }

  private static final class OfBytes extends ValueMatcher {
    private static final byte MATCH = 3;
    private static final byte MISMATCH = 2;

    private final boolean signed;
    private final byte[][] cuts;
    private @Nullable Verdicts verdicts;

    /** Whether each entry of a dictionary matches; zero until a row uses it. */
    private record Verdicts(BytesColumn dictionary, byte[] byId) {}

    OfBytes(ValueSet values) {
      super(values);
      signed = values.type() instanceof DecimalType;
      cuts =
          values.cuts().stream().map(cut -> Values.toBinary(cut).toArray()).toArray(byte[][]::new);
    }

    @Override
    int rank(Column column, int row) {
      BytesColumn bytes = (BytesColumn) column;
      byte[] data = bytes.data();
      int start = bytes.start(row);
      int length = bytes.length(row);
      int low = 0;
      int high = cuts.length;
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (BytesColumn.compare(cuts[middle], 0, cuts[middle].length, data, start, length, signed)
            <= 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    /** Made of both ends, since keys often share one. A decimal's padding must not count. */
    @Override
    long fingerprint(Column column, int row) {
      BytesColumn bytes = (BytesColumn) column;
      byte[] data = bytes.data();
      int start = bytes.start(row);
      int length = bytes.length(row);
      if (signed) {
        return data[start + length - 1];
      }
      int tail = Math.min(length, Long.BYTES);
      long head = Long.reverseBytes(BytesColumn.head(data, start, length));
      return head * 31 + BytesColumn.head(data, start + length - tail, tail) + length;
    }

    @Override
    int selectValues(Column column, int[] rows, int count) {
      BytesColumn dictionary = ((BytesColumn) column).dictionary();
      if (dictionary == null) {
        return super.selectValues(column, rows, count);
      }
      byte[] byId = verdictsOn(dictionary);
      int[] ids = ((BytesColumn) column).ids();
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        byte verdict = byId[ids[row]];
        if (verdict == 0) {
          verdict = contains(column, row) ? MATCH : MISMATCH;
          byId[ids[row]] = verdict;
        }
        rows[kept] = row;
        kept += verdict & 1;
      }
      return kept;
    }

    private byte[] verdictsOn(BytesColumn dictionary) {
      Verdicts last = verdicts;
      if (last == null || last.dictionary() != dictionary) {
        last = new Verdicts(dictionary, new byte[dictionary.size()]);
        verdicts = last;
      }
      return last.byId();
    }
  }
}
