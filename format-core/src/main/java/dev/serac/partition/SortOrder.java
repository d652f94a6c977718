package dev.serac.partition;

import java.io.Serializable;
import java.util.List;

/** The order of rows within a file. */
public record SortOrder(int id, List<Key> keys) implements Serializable {
  public static final SortOrder UNSORTED = new SortOrder(0, List.of());

  /** One sort key. Only a transform that Serac does not know has several sources. */
  public record Key(
      List<Integer> sourceIds, Transform transform, boolean descending, boolean nullsFirst)
      implements Serializable {
    public Key {
      sourceIds = List.copyOf(sourceIds);
    }

    public Key(int sourceId, Transform transform, boolean descending, boolean nullsFirst) {
      this(List.of(sourceId), transform, descending, nullsFirst);
    }

    public int sourceId() {
      return sourceIds.get(0);
    }
  }

  public SortOrder {
    keys = List.copyOf(keys);
  }

  public boolean isSorted() {
    return !keys.isEmpty();
  }
}
