package dev.serac.avro;

import dev.serac.vector.IntColumn;
import dev.serac.vector.ListColumn;
import dev.serac.vector.StructColumn;
import java.util.Arrays;
import java.util.Set;
import org.apache.avro.Schema;

/** Decodes the entries of an int-keyed map that have certain keys, and skips the others. */
final class ChosenKeysDecoder implements ValueDecoder {
  private final int[] keys;
  private final ValueDecoder value;
  private final ValueDecoder unwantedValue;
  private final Skipper unwantedEntries;
  private final ListColumn maps;
  private final StructColumn entries;

  ChosenKeysDecoder(Set<Integer> keys, Schema entry, ValueDecoder value, ListColumn maps) {
    this.keys = keys.stream().mapToInt(Integer::intValue).sorted().toArray();
    this.value = value;
    this.unwantedValue = Skipper.single(entry.getFields().get(1).schema());
    this.unwantedEntries = Skipper.of(entry);
    this.maps = maps;
    this.entries = (StructColumn) maps.elements();
  }

  @Override
  public void decode(BlockInput in) {
    int found = 0;
    for (int left = in.readItemCount(); left > 0; left = in.readItemCount()) {
      for (; left > 0 && found < keys.length; left--) {
        int key = in.readInt();
        if (Arrays.binarySearch(keys, key) < 0) {
          unwantedValue.decode(in);
        } else {
          entries.appendPresent();
          ((IntColumn) entries.child(0)).append(key);
          value.decode(in);
          found++;
        }
      }
      unwantedEntries.skip(in, left);
    }
    maps.appendLast(found);
  }
}
