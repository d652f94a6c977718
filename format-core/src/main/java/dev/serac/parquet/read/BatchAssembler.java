package dev.serac.parquet.read;

import dev.serac.filter.RowFilter;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.LongColumn;
import dev.serac.vector.Rows;
import dev.serac.vector.StructColumn;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a window of rows: first the filter's columns, and then the others around the matches. */
final class BatchAssembler {
  /** Decoding this many unwanted rows costs about as much as skipping them. */
  private static final int MIN_GAP = 48;

  private final ReadPlan plan;
  private final RowFilter filter;
  private final int positionColumn;
  private final Set<@Nullable FieldReader> decoded =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private final Spans window = new Spans();
  private final Spans spans = new Spans();
  private int[] allRows = new int[0];

  /** The matching rows, counted within the window and within the spans. */
  private int[] matches = new int[0];

  private int[] matchesInSpans = new int[0];

  BatchAssembler(ReadPlan plan, StructType projection) {
    this.plan = plan;
    this.filter = RowFilter.of(plan.filter());
    int position = projection.indexOf(ReservedFields.POSITION.id());
    this.positionColumn = position >= 0 && plan.column(position) == null ? position : -1;
  }

  /** The matching rows from {@code start} on, or null if there are none. */
  @Nullable Batch read(Footer.Group group, long start, int size) {
    int count = select(start, size);
    if (count == 0) {
      return null;
    }
    int spanned = cover(start, size, count);
    StructColumn output = plan.output();
    List<Column> columns = output.children();
    for (int i = 0; i < columns.size(); i++) {
      FieldReader reader = plan.column(i);
      if (reader != null && !decoded.contains(reader)) {
        reader.read(spans);
      }
    }
    output.resize(spanned);
    plan.absent().fill(group.firstRow() + start);
    if (count < size) {
      keepMatches(group.firstRow() + start, count, spanned);
    }
    return new Batch(count, columns);
  }

  private int select(long start, int size) {
    window.clear();
    window.add(start, start + size);
    decoded.clear();
    if (plan.filterLeaves().isEmpty()) {
      return size;
    }
    if (allRows.length < size) {
      allRows = Rows.range(0, size);
      matches = new int[size];
      matchesInSpans = new int[size];
    }
    System.arraycopy(allRows, 0, matches, 0, size);
    return filter.select(this::filterColumn, matches, size);
  }

  private Column filterColumn(int fieldId) {
    LeafReader reader = Objects.requireNonNull(plan.filterLeaves().get(fieldId));
    if (!decoded.contains(reader)) {
      reader.read(window);
      decoded.add(reader);
    }
    return reader.column();
  }

  /** Covers the matches with spans that leave out the long gaps, and returns their total length. */
  private int cover(long start, int size, int count) {
    spans.clear();
    if (count > size / 2) {
      spans.add(start, start + size);
      System.arraycopy(matches, 0, matchesInSpans, 0, count < size ? count : 0);
      return size;
    }
    int first = matches[0];
    int end = first;
    int leftOut = first;
    for (int i = 0; i < count; i++) {
      int row = matches[i];
      if (row - end >= MIN_GAP) {
        spans.add(start + first, start + end);
        leftOut += row - end;
        first = row;
      }
      matchesInSpans[i] = row - leftOut;
      end = row + 1;
    }
    spans.add(start + first, start + end);
    return end - leftOut;
  }

  private void keepMatches(long firstPosition, int count, int spanned) {
    List<Column> columns = plan.output().children();
    for (int i = 0; i < columns.size(); i++) {
      if (decoded.contains(plan.column(i))) {
        columns.get(i).retain(matches, count);
      } else if (count < spanned) {
        columns.get(i).retain(matchesInSpans, count);
      }
    }
    if (positionColumn >= 0) {
      long[] positions = ((LongColumn) columns.get(positionColumn)).values();
      for (int i = 0; i < count; i++) {
        positions[i] = firstPosition + matches[i];
      }
    }
  }
}
