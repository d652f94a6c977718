package dev.serac.orc;

import dev.serac.error.SeracException;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsMode;
import dev.serac.format.MetricsModes;
import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.storage.InputFile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;

/** What a manifest records about an existing ORC file, from its footer. */
public final class OrcMetrics {
  private final InputFile file;
  private final OrcFooter footer;

  public OrcMetrics(InputFile file) {
    this.file = file;
    try {
      footer = new OrcFooter(file);
    } catch (IOException | RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
  }

  /** The names of a file's columns, with any ids that the file gives them. */
  public NameMapping columns() {
    try {
      return OrcTypes.names(footer.schema());
    } catch (RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
  }

  public FileMetrics metrics(Schema schema, NameMapping mapping, MetricsModes modes) {
    try {
      Map<Integer, TypeDescription> columns = OrcTypes.columnsById(footer.schema(), mapping);
      Map<Integer, ColumnMetrics> metrics = new TreeMap<>();
      for (FieldPath path : schema.paths()) {
        Field field = path.field();
        TypeDescription column = columns.get(field.id());
        MetricsMode mode = modes.forField(field.id());
        if (column != null && mode.counts() && !path.isRepeated() && !field.type().isNested()) {
          metrics.put(field.id(), of(column, field.type(), mode));
        }
      }
      return new FileMetrics(
          footer.rowCount(),
          file.length(),
          metrics,
          footer.stripes().stream().map(OrcProto.StripeInformation::getOffset).toList());
    } catch (RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
  }

  private ColumnMetrics of(TypeDescription column, Type type, MetricsMode mode) {
    List<OrcProto.ColumnStatistics> all = footer.statistics();
    OrcProto.ColumnStatistics stats =
        all.isEmpty() ? OrcProto.ColumnStatistics.getDefaultInstance() : all.get(column.getId());
    ColumnSummary summary = ColumnSummary.of(footer, column, type, stats);
    // MIN and MAX may be answered from a manifest's bounds, so widened ones stay out of it.
    boolean bounded = summary != null && summary.exact();
    long rows = footer.rowCount();
    return new ColumnMetrics(
        stats.hasBytesOnDisk() ? stats.getBytesOnDisk() : null,
        rows,
        stats.hasNumberOfValues() ? rows - stats.getNumberOfValues() : null,
        bounded && type.isFloatingPoint() ? 0L : null,
        summary != null && bounded ? mode.lowerBound(type, Values.toBinary(summary.lower())) : null,
        summary != null && bounded
            ? mode.upperBound(type, Values.toBinary(summary.upper()))
            : null);
  }
}
