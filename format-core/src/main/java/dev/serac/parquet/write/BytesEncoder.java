package dev.serac.parquet.write;

import dev.serac.format.ValueStats;
import dev.serac.schema.DecimalType;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.BytesDictionary;
import dev.serac.vector.Column;
import dev.serac.vector.Rows;

/** Encodes byte strings of any or of one length, and decimals of more than 18 digits. */
final class BytesEncoder extends ValueEncoder {
  private final int width;
  private final boolean decimal;
  private final ByteSink plain = new ByteSink();
  private BytesDictionary dictionary = new BytesDictionary();
  private long dictionaryBytes;
  private int measuredEntries;

  BytesEncoder(Leaf leaf, int dictionaryLimit) {
    super(dictionaryLimit);
    this.width = leaf.width();
    this.decimal = leaf.field().type() instanceof DecimalType;
  }

  @Override
  long plainBytes(Column column, int[] rows, int from, int to) {
    if (width != Leaf.VARIABLE_WIDTH) {
      return (long) (to - from) * width;
    }
    BytesColumn bytes = (BytesColumn) column;
    long total = (long) (to - from) * Integer.BYTES;
    for (int i = from; i < to; i++) {
      total += bytes.length(rows[i]);
    }
    return total;
  }

  @Override
  void append(Column column, int[] rows, int from, int to, int plainBytes, ValueStats page) {
    BytesColumn bytes = (BytesColumn) column;
    if (byDictionary()) {
      int offset = ids.size();
      ids.resize(offset + to - from);
      dictionary.idsOf(bytes, rows, from, to, ids.values(), offset);
    } else {
      page.cover(bytes, rows, from, to);
      write(bytes, rows, from, to, plainBytes, plain);
    }
  }

  /** Bounds come from the page's distinct values, of which there are usually few. */
  @Override
  void completeIds(ValueStats page) {
    boolean[] used = new boolean[dictionary.size()];
    int[] pageIds = ids.values();
    for (int i = 0; i < ids.size(); i++) {
      used[pageIds[i]] = true;
    }
    int[] distinct = new int[Math.min(used.length, ids.size())];
    int count = 0;
    for (int id = 0; id < used.length; id++) {
      if (used[id]) {
        distinct[count++] = id;
      }
    }
    page.cover(dictionary.values(), distinct, 0, count);
    int[] added = Rows.range(measuredEntries, dictionary.size());
    dictionaryBytes += plainBytes(dictionary.values(), added, 0, added.length);
    measuredEntries = dictionary.size();
  }

  @Override
  int dictionarySize() {
    return dictionary.size();
  }

  @Override
  long dictionaryBytes() {
    return dictionaryBytes;
  }

  @Override
  void writeDictionary(ByteSink out) {
    writeEntries(Rows.range(0, dictionary.size()), dictionary.size(), out);
  }

  @Override
  void dropDictionary() {
    writeEntries(ids.values(), ids.size(), plain);
    dictionary = new BytesDictionary();
    dictionaryBytes = 0;
  }

  @Override
  void writePlain(ByteSink out) {
    out.write(plain.array(), 0, plain.size());
  }

  @Override
  void clearPage() {
    plain.truncate(0);
  }

  @Override
  long retainedBytes() {
    return plain.array().length + ids.retainedBytes() + dictionary.retainedBytes();
  }

  private void writeEntries(int[] entries, int count, ByteSink out) {
    BytesColumn values = dictionary.values();
    write(values, entries, 0, count, Math.toIntExact(plainBytes(values, entries, 0, count)), out);
  }

  private void write(BytesColumn column, int[] rows, int from, int to, int total, ByteSink out) {
    int offset = out.allocate(total);
    byte[] target = out.array();
    byte[] data = column.data();
    for (int i = from; i < to; i++) {
      int start = column.start(rows[i]);
      int length = column.length(rows[i]);
      if (decimal) {
        Leaf.signExtend(data, start, length, target, offset, width);
        offset += width;
        continue;
      }
      if (width == Leaf.VARIABLE_WIDTH) {
        ByteSink.putInt(target, offset, length);
        offset += Integer.BYTES;
      }
      System.arraycopy(data, start, target, offset, length);
      offset += length;
    }
  }
}
