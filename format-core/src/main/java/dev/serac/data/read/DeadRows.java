package dev.serac.data.read;

import dev.serac.deletes.KeySet;
import dev.serac.deletes.Positions;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.LongColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the rows of one data file that some deletes remove, a batch at a time. */
final class DeadRows {
  /** Bounds the memory that a task spends on merging small sets of keys. */
  private static final int MAX_MERGED_KEYS = 1 << 20;

  private final Schema fields;
  private final Positions positions;
  private final int positionIndex;
  private final Map<KeyFields, List<KeySet>> keySets = new LinkedHashMap<>();
  private boolean[] flags = new boolean[0];

  /**
   * Loads deletes.
   *
   * @param type that of the batches, which hold the keys and, if any are dead, the positions
   */
  DeadRows(
      Storage storage,
      ContentFile data,
      List<ManifestEntry> deletes,
      Positions alsoDead,
      StructType type) {
    positions = DeleteLoader.positions(storage, data.path(), deletes);
    positions.addAll(alsoDead);
    positionIndex = type.indexOf(ReservedFields.POSITION.id());
    fields = Schema.of(type);
    long bytes = 0;
    for (ManifestEntry delete : deletes) {
      if (delete.file().content() == ContentFile.Content.EQUALITY_DELETES) {
        KeyFields key = KeyFields.of(delete.file(), fields);
        KeySet keys = DeleteLoader.keys(storage, delete, key, bytes);
        bytes += keys.retainedBytes();
        DeleteLoader.checkKeyBytes(bytes, data);
        keySets.computeIfAbsent(key, absent -> new ArrayList<>()).add(keys);
      }
    }
    keySets.replaceAll((key, sets) -> mergeSmall(key, sets, data.recordCount()));
  }

  /**
   * A streaming writer leaves many small delete files. Copying one that has fewer keys than the
   * data file has rows costs less than probing it for each row.
   */
  private static List<KeySet> mergeSmall(KeyFields key, List<KeySet> sets, long rowCount) {
    List<KeySet> kept = new ArrayList<>();
    List<KeySet> small = new ArrayList<>();
    long total = 0;
    for (KeySet set : sets) {
      if (set.size() < rowCount / 2 && total + set.size() <= MAX_MERGED_KEYS) {
        small.add(set);
        total += set.size();
      } else {
        kept.add(set);
      }
    }
    if (small.size() < 2) {
      return sets;
    }
    KeySet merged = key.newSet(total);
    small.forEach(merged::addAll);
    kept.add(merged);
    return kept;
  }

  /** A flag for each row of a batch, valid until the next call. */
  boolean[] find(Batch batch) {
    if (flags.length < batch.size()) {
      flags = new boolean[batch.size()];
    }
    Arrays.fill(flags, false);
    if (positionIndex >= 0) {
      positions.mark(((LongColumn) batch.column(positionIndex)).values(), batch.size(), flags);
    }
    keySets.forEach(
        (key, sets) -> {
          List<Column> parts = key.columnsOf(batch, fields);
          sets.forEach(set -> set.mark(parts, batch.size(), flags));
        });
    return flags;
  }
}
