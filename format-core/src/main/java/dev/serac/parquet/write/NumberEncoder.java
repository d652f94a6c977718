package dev.serac.parquet.write;

import dev.serac.format.ValueStats;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import dev.serac.vector.LongDictionary;
import java.util.Arrays;

/** Encodes booleans and numbers of four or eight bytes, which it holds alike as longs. */
final class NumberEncoder extends ValueEncoder {
  private final int width;
  private final LongColumn values = new LongColumn();
  private LongDictionary dictionary = new LongDictionary();

  NumberEncoder(Leaf leaf, int dictionaryLimit) {
    super(dictionaryLimit);
    this.width = leaf.width();
  }

  @Override
  long plainBytes(Column column, int[] rows, int from, int to) {
    return (long) (to - from) * width;
  }

  @Override
  void append(Column column, int[] rows, int from, int to, int plainBytes, ValueStats page) {
    page.cover(column, rows, from, to);
    int offset = values.size() - from;
    values.resize(offset + to);
    long[] target = values.values();
    if (column instanceof IntColumn ints) {
      int[] source = ints.values();
      for (int i = from; i < to; i++) {
        target[offset + i] = source[rows[i]];
      }
    } else {
      long[] source = ((LongColumn) column).values();
      for (int i = from; i < to; i++) {
        target[offset + i] = source[rows[i]];
      }
    }
  }

  @Override
  void completeIds(ValueStats page) {
    ids.resize(values.size());
    dictionary.idsOf(values.values(), values.size(), ids.values());
  }

  @Override
  int dictionarySize() {
    return dictionary.size();
  }

  @Override
  long dictionaryBytes() {
    return (long) dictionary.size() * width;
  }

  @Override
  void writeDictionary(ByteSink out) {
    write(dictionary.values(), out);
  }

  @Override
  void dropDictionary() {
    dictionary = new LongDictionary();
  }

  @Override
  void writePlain(ByteSink out) {
    write(values, out);
  }

  @Override
  void clearPage() {
    values.clear();
  }

  @Override
  long retainedBytes() {
    return values.retainedBytes() + ids.retainedBytes() + dictionary.retainedBytes();
  }

  private void write(LongColumn column, ByteSink out) {
    long[] source = column.values();
    int count = column.size();
    int offset = out.allocate(width == 1 ? (count + Byte.SIZE - 1) / Byte.SIZE : count * width);
    byte[] target = out.array();
    if (width == Long.BYTES) {
      for (int i = 0; i < count; i++) {
        ByteSink.putLong(target, offset + i * Long.BYTES, source[i]);
      }
    } else if (width == Integer.BYTES) {
      for (int i = 0; i < count; i++) {
        ByteSink.putInt(target, offset + i * Integer.BYTES, (int) source[i]);
      }
    } else {
      Arrays.fill(target, offset, out.size(), (byte) 0);
      for (int i = 0; i < count; i++) {
        target[offset + (i >> 3)] |= (byte) (source[i] << (i & 7));
      }
    }
  }
}
