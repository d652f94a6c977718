package dev.serac.sql.statement;

import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.TableMetadata;
import dev.serac.spark.convert.SparkTransforms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.jspecify.annotations.Nullable;

/**
 * WRITE with an order, a distribution or both.
 *
 * @param distribution the new {@code write.distribution-mode}, or null to leave it
 */
public record SetWriteOrder(List<SortOrder> keys, @Nullable String distribution)
    implements TableEdit {
  @Override
  public List<Change> changes(TableMetadata table) {
    List<Change> changes =
        new ArrayList<>(
            Changes.sortOrder(
                table,
                keys.stream().map(key -> SparkTransforms.fromSpark(key, table.schema())).toList()));
    if (distribution != null) {
      changes.addAll(
          Changes.properties(table, Map.of("write.distribution-mode", distribution), Set.of()));
    }
    return changes;
  }
}
