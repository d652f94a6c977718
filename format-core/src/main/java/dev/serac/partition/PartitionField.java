package dev.serac.partition;

import dev.serac.schema.Type;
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

  /** Whether this field's values, of {@code resultType}, come from a column in a certain type. */
  public boolean derivesFrom(int fieldId, Type sourceType, Type resultType) {
    return sourceId() == fieldId && transform.resultType(sourceType).equals(resultType);
  }
}
