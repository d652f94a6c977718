package dev.serac.manifest;

import dev.serac.filter.Bounds;
import dev.serac.format.FileFormat;
import dev.serac.manifest.ContentFile.Content;
import dev.serac.partition.Plain;
import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.ListColumn;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;

/** Turns a manifest's statistics for one field into {@link Bounds}, a batch at a time. */
final class FileBounds {
  /** A field, in the type that a filter compares it in. */
  record Subject(int fieldId, Type type, boolean hasOptionalParent) {}

  private final Subject subject;
  private final BoundColumn lower;
  private final BoundColumn upper;
  private final BitSet noNulls = new BitSet();
  private final BitSet noNaNs = new BitSet();
  private final BitSet noValues = new BitSet();
  private int size;

  FileBounds(Subject subject) {
    this.subject = subject;
    this.lower = new BoundColumn(subject.type());
    this.upper = new BoundColumn(subject.type());
  }

  Subject subject() {
    return subject;
  }

  void add(Map<EntryField, Column> batch, int rows) {
    int id = subject.fieldId();
    boolean floating = subject.type().isFloatingPoint();
    StatisticMaps valueCounts = statistic(batch, EntryField.VALUE_COUNTS);
    StatisticMaps nullCounts = statistic(batch, EntryField.NULL_COUNTS);
    StatisticMaps nanCounts = statistic(batch, EntryField.NAN_COUNTS);
    StatisticMaps lowerBounds = statistic(batch, EntryField.LOWER_BOUNDS);
    StatisticMaps upperBounds = statistic(batch, EntryField.UPPER_BOUNDS);
    for (int row = 0; row < rows; row++, size++) {
      long values = valueCounts.count(row, id);
      long nulls = nullCounts.count(row, id);
      long nans = floating ? nanCounts.count(row, id) : 0;
      noNulls.set(size, nulls == 0);
      noNaNs.set(size, nans == 0);
      noValues.set(size, values > 0 && values == Math.max(0, nulls) + Math.max(0, nans));
      lowerBounds.appendBound(row, id, lower);
      upperBounds.appendBound(row, id, upper);
    }
  }

  private static StatisticMaps statistic(Map<EntryField, Column> batch, EntryField field) {
    return new StatisticMaps((ListColumn) Objects.requireNonNull(batch.get(field)));
  }

  Bounds finish(EntryColumns entries) {
    Bounds bounds =
        new Bounds(
            Plain.IDENTITY,
            lower.finish(),
            upper.finish(),
            new boolean[size],
            new boolean[size],
            new boolean[size]);
    for (int row = 0; row < size; row++) {
      if (describesRows(entries, row)) {
        boolean empty = entries.number(EntryField.RECORD_COUNT, row, -1) == 0;
        bounds.noNulls()[row] = empty || (noNulls.get(row) && countsAllNulls(entries.format(row)));
        bounds.noNaNs()[row] = empty || noNaNs.get(row);
        bounds.noValues()[row] = empty || noValues.get(row);
      } else {
        bounds.lower().nulls()[row] = true;
        bounds.upper().nulls()[row] = true;
      }
    }
    return bounds;
  }

  /** In a delete file, columns other than the key may describe the row that replaced another. */
  private boolean describesRows(EntryColumns entries, int row) {
    Content content = entries.content(row);
    return content == Content.DATA
        || (content == Content.EQUALITY_DELETES
            && entries.numbers(EntryField.EQUALITY_IDS, row).contains((long) subject.fieldId()));
  }

  /** Only counts from a Parquet footer include the rows in which a parent struct is null. */
  private boolean countsAllNulls(FileFormat format) {
    return !subject.hasOptionalParent()
        || (format == FileFormat.PARQUET && !subject.type().isFloatingPoint());
  }
}
