package dev.serac.orc;

import dev.serac.filter.Bounds;
import dev.serac.filter.Containers;
import dev.serac.filter.Term;
import dev.serac.partition.Plain;
import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;

/**
 * A file's stripes, or a stripe's row groups, for pruning.
 *
 * @param columns the file's columns by field id
 * @param statistics for a column's number its statistics in each group, or none
 */
record RowGroups(
    OrcFooter file,
    Map<Integer, TypeDescription> columns,
    List<Long> rowCounts,
    IntFunction<List<OrcProto.ColumnStatistics>> statistics)
    implements Containers {

  @Override
  public int size() {
    return rowCounts.size();
  }

  @Override
  public List<Bounds> boundsOf(Term term) {
    TypeDescription column = columns.get(term.fieldId());
    List<OrcProto.ColumnStatistics> groups =
        column == null ? List.of() : statistics.apply(column.getId());
    int size = size();
    if (column == null || groups.size() != size) {
      return List.of();
    }
    Type type = term.sourceType();
    Bounds bounds =
        new Bounds(
            Plain.IDENTITY,
            Column.empty(type),
            Column.empty(type),
            new boolean[size],
            new boolean[size],
            new boolean[size]);
    for (int i = 0; i < size; i++) {
      OrcProto.ColumnStatistics stats = groups.get(i);
      ColumnSummary summary = ColumnSummary.of(file, column, type, stats);
      ColumnValues.append(bounds.lower(), type, summary == null ? null : summary.lower());
      ColumnValues.append(bounds.upper(), type, summary == null ? null : summary.upper());
      bounds.noNulls()[i] = stats.getNumberOfValues() == rowCounts.get(i);
      bounds.noValues()[i] = stats.hasNumberOfValues() && stats.getNumberOfValues() == 0;
      bounds.noNaNs()[i] = summary != null || bounds.noValues()[i];
    }
    return List.of(bounds);
  }
}
