package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Decodes the values of one page after another. Nulls are not among them. */
final class ValueDecoder {
  private final Leaf leaf;
  private final RareEncodings rareEncodings;
  private Page plain = new Page();
  private @Nullable Indexed indexed;
  private int[] ids = new int[0];

  private record Indexed(Column dictionary, RleDecoder ids) {}

  ValueDecoder(Leaf leaf) {
    this.leaf = leaf;
    this.rareEncodings = new RareEncodings(leaf);
  }

  static boolean usesDictionary(Encoding encoding) {
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }

  void startPlain(Page page, Encoding encoding, int entries) {
    plain = rareEncodings.toPlain(page, encoding, entries);
    indexed = null;
  }

  void startDictionary(Page page, Column dictionary) {
    int width = page.remaining() == 0 ? 0 : page.readByte();
    indexed = new Indexed(dictionary, new RleDecoder(page, width));
  }

  void skip(int count) {
    if (indexed == null) {
      plain.skipPlain(leaf.width(), count);
    } else {
      indexed.ids().skip(count);
    }
  }

  /** Appends the next values. */
  void read(int count, Column target) {
    if (count == 0) {
      return;
    }
    if (indexed == null) {
      if (target instanceof BytesColumn bytes) {
        bytes.dropDictionary();
      }
      leaf.read(plain, count, target);
    } else if (target instanceof BytesColumn bytes) {
      readBytes(indexed, count, bytes);
    } else {
      lookUp(indexed, count, target);
    }
  }

  /** Appends the next values' ids, which the caller must check against the dictionary. */
  void readIds(int count, IntColumn target) {
    if (count == 0) {
      return;
    }
    if (indexed == null) {
      throw SeracException.corrupt("a page is not in the dictionary, though its chunk says so");
    }
    int start = target.size();
    target.resize(start + count);
    indexed.ids().read(target.values(), start, count);
  }

  /** Byte strings stay in dictionary form, unless plain pages share their batch. */
  private static void readBytes(Indexed page, int count, BytesColumn target) {
    BytesColumn dictionary = (BytesColumn) page.dictionary();
    int start = target.size();
    if (start == 0) {
      target.useDictionary(dictionary);
    }
    target.resize(start + count);
    int[] rows = target.ids();
    page.ids().read(rows, start, count);
    int last = dictionary.size() - 1;
    int outside = 0;
    for (int i = start; i < start + count; i++) {
      outside |= rows[i] | (last - rows[i]);
    }
    if (outside < 0) {
      throw SeracException.corrupt("a page refers past the end of its dictionary");
    }
    if (target.dictionary() == null) {
      target.resolve(dictionary, start);
    }
  }

  /** A dictionary's array is exactly as long as it is, so the JVM checks the ids. */
  private void lookUp(Indexed page, int count, Column target) {
    if (ids.length < count) {
      ids = new int[Math.max(count, 2 * ids.length)];
    }
    int[] rows = ids;
    page.ids().read(rows, 0, count);
    int start = target.size();
    target.resize(start + count);
    if (target instanceof IntColumn ints) {
      int[] dictionary = ((IntColumn) page.dictionary()).values();
      int[] values = ints.values();
      for (int i = 0; i < count; i++) {
        values[start + i] = dictionary[rows[i]];
      }
    } else {
      long[] dictionary = ((LongColumn) page.dictionary()).values();
      long[] values = ((LongColumn) target).values();
      for (int i = 0; i < count; i++) {
        values[start + i] = dictionary[rows[i]];
      }
    }
  }
}
