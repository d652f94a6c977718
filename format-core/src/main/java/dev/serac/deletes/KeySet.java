package dev.serac.deletes;

import dev.serac.schema.Type;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import java.util.List;

/**
 * The keys of equality deletes, in primitive arrays. Null equals null. Many threads may probe a set
 * once it is built.
 */
public sealed interface KeySet permits NumberKeys, EncodedKeys {
  /** An empty set for keys whose parts have these types, sized for a number of keys. */
  static KeySet of(List<Type> types, long expectedSize) {
    boolean isNumber = types.size() == 1 && !(Column.empty(types.get(0)) instanceof BytesColumn);
    return isNumber ? new NumberKeys(expectedSize) : new EncodedKeys(types, expectedSize);
  }

  /** Adds the key of each row. */
  void add(List<Column> parts, int rowCount);

  /** Adds the keys of a set of the same types. */
  void addAll(KeySet other);

  /** Sets the flag of each row whose key is in this set. */
  void mark(List<Column> parts, int rowCount, boolean[] flags);

  int size();

  long retainedBytes();

  /** The memory that adding some keys may take at a stroke. */
  long bytesToGrow(int keys);
}
