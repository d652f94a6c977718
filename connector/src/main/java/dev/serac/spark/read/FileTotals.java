package dev.serac.spark.read;

import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileFormat;
import dev.serac.scan.ScanFile;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the manifests alone say about the matching rows of some files. Each answer is exact or
 * absent.
 */
record FileTotals(List<ScanFile> files) {

  static OptionalLong matchingRows(ScanFile file) {
    return file.allRowsMatch() ? file.liveRows() : OptionalLong.empty();
  }

  Optional<Long> rows() {
    long rows = 0;
    for (ScanFile file : files) {
      OptionalLong live = matchingRows(file);
      if (live.isEmpty()) {
        return Optional.empty();
      }
      rows += live.getAsLong();
    }
    return Optional.of(rows);
  }

  Optional<Long> nulls(Field column) {
    long nulls = 0;
    for (ScanFile file : files) {
      Optional<Long> count = metrics(file, column).map(ColumnMetrics::nullCount);
      if (count.isEmpty()) {
        return Optional.empty();
      }
      nulls += count.get();
    }
    return Optional.of(nulls);
  }

  /** The least or greatest value. It is absent, too, where there is none. */
  Optional<Object> extreme(Field column, boolean greatest) {
    Object extreme = null;
    for (ScanFile file : files) {
      ColumnMetrics metrics = metrics(file, column).orElse(null);
      if (metrics == null) {
        return Optional.empty();
      }
      if (Long.valueOf(file.file().recordCount()).equals(metrics.nullCount())) {
        continue;
      }
      Object value =
          Values.fromBound(column.type(), greatest ? metrics.upperBound() : metrics.lowerBound());
      if (value == null || !boundsAreValues(column.type(), file, metrics)) {
        return Optional.empty();
      }
      if (extreme == null || Values.compare(value, extreme) > 0 == greatest) {
        extreme = value;
      }
    }
    // Writers widen a zero bound to cover both zeros, and some put NaN in bounds.
    return Optional.ofNullable(extreme)
        .filter(
            value ->
                !column.type().isFloatingPoint() || Math.abs(((Number) value).doubleValue()) > 0);
  }

  /**
   * Byte strings are truncated, bounds leave NaN out, and ORC rounds timestamps to milliseconds.
   */
  private static boolean boundsAreValues(Type type, ScanFile file, ColumnMetrics metrics) {
    return switch (type.kind()) {
      case BOOLEAN, INT, LONG, DECIMAL, DATE, TIME -> true;
      case FLOAT, DOUBLE -> Long.valueOf(0).equals(metrics.nanCount());
      default -> type.isTimestamp() && file.file().format() != FileFormat.ORC;
    };
  }

  private static Optional<ColumnMetrics> metrics(ScanFile file, Field column) {
    return Optional.ofNullable(file.file().metrics().columns().get(column.id()))
        .filter(metrics -> file.allRowsMatch() && file.deletes().isEmpty());
  }
}
