package dev.serac.format;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What a manifest records about a file's content.
 *
 * @param columns statistics by field id
 * @param splitOffsets where row groups or stripes start, ascending; empty if unknown
 */
public record FileMetrics(
    long recordCount,
    long sizeInBytes,
    Map<Integer, ColumnMetrics> columns,
    List<Long> splitOffsets)
    implements Serializable {
  /** The metrics of a file without statistics. */
  public static FileMetrics of(long recordCount, long sizeInBytes) {
    return new FileMetrics(recordCount, sizeInBytes, Map.of(), List.of());
  }
}
