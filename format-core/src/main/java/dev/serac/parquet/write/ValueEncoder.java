package dev.serac.parquet.write;

import dev.serac.format.ValueStats;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import org.apache.parquet.format.Type;

/** Encodes one column chunk's values: by dictionary for as long as that pays, then plainly. */
abstract sealed class ValueEncoder permits NumberEncoder, BytesEncoder {
  /** The dictionary ids of the page's values. */
  final IntColumn ids = new IntColumn();

  private final int dictionaryLimit;
  private boolean byDictionary;
  private boolean needsDictionary;
  private long idBytes;
  private long plainBytes;

  ValueEncoder(int dictionaryLimit) {
    this.dictionaryLimit = dictionaryLimit;
    this.byDictionary = dictionaryLimit > 0;
  }

  static ValueEncoder of(Leaf leaf, int dictionaryLimit) {
    return leaf.holdsBytes()
        ? new BytesEncoder(leaf, dictionaryLimit)
        : new NumberEncoder(leaf, leaf.element().getType() == Type.BOOLEAN ? 0 : dictionaryLimit);
  }

  /** Whether the current page is being encoded by dictionary. */
  final boolean byDictionary() {
    return byDictionary;
  }

  /** Whether some finished page refers to the dictionary. */
  final boolean needsDictionary() {
    return needsDictionary;
  }

  /**
   * Writes the page's values and starts another page.
   *
   * @return whether they were written as dictionary ids
   */
  final boolean drainTo(ByteSink out, long pagePlainBytes, ValueStats page) {
    boolean asIds = byDictionary && tryIds(out, pagePlainBytes, page);
    if (!asIds) {
      writePlain(out);
    }
    clearPage();
    ids.clear();
    return asIds;
  }

  private boolean tryIds(ByteSink out, long pagePlainBytes, ValueStats page) {
    completeIds(page);
    int start = out.size();
    int width = RunLengths.bitWidth(Math.max(1, dictionarySize() - 1));
    out.write(width);
    RunLengths.write(ids.values(), ids.size(), width, out);
    idBytes += out.size() - start;
    plainBytes += pagePlainBytes;
    byDictionary = dictionaryBytes() <= dictionaryLimit && idBytes + dictionaryBytes() < plainBytes;
    needsDictionary |= byDictionary;
    if (!needsDictionary) {
      out.truncate(start);
      dropDictionary();
    }
    return needsDictionary;
  }

  /** The length of {@code rows[from..to)} in the plain encoding. */
  abstract long plainBytes(Column column, int[] rows, int from, int to);

  /** Adds values that are not null. The page's bounds cover them once it is drained. */
  abstract void append(
      Column column, int[] rows, int from, int to, int plainBytes, ValueStats page);

  abstract int dictionarySize();

  /** The length of the dictionary in the plain encoding. */
  abstract long dictionaryBytes();

  abstract void writeDictionary(ByteSink out);

  abstract long retainedBytes();

  /** Makes {@link #ids} and the bounds cover the whole page. */
  abstract void completeIds(ValueStats page);

  /** Forgets the dictionary, leaving the page ready for {@link #writePlain}. */
  abstract void dropDictionary();

  abstract void writePlain(ByteSink out);

  abstract void clearPage();
}
