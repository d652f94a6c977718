package dev.serac.partition;

import java.io.Serializable;
import java.util.List;

/** One part of a partition tuple. Only a transform that Serac does not know has several sources. */
public record PartitionField(List<Integer> sourceIds, int fieldId, String name, Transform transform)
    implements Serializable {
  public PartitionField {
    sourceIds = List.copyOf(sourceIds);
  }

  public PartitionField(int sourceId, int fieldId, String name, Transform transform) {
    this(List.of(sourceId), fieldId, name, transform);
  }

  public int sourceId() {
    return sourceIds.get(0);
  }
}
