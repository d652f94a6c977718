package dev.serac.parquet.read;

import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.LongColumn;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a window of rows: first the filter's columns, and then the others around the matches. */
final class BatchAssembler {
  /** A shorter run of unwanted rows is decoded and dropped, since each skip has a fixed cost. */
  private static final int MIN_GAP = 128;

  private final ReadPlan plan;
  private final WindowFilter filter;
  private final int positionColumn;
  private final Spans spans = new Spans();
  private final List<Column> spanned = new ArrayList<>();
  private int[] matchesInSpans = new int[0];

  BatchAssembler(ReadPlan plan, StructType projection) {
    this.plan = plan;
    this.filter = new WindowFilter(plan.filter(), plan.filterLeaves());
    int position = projection.indexOf(ReservedFields.POSITION.id());
    this.positionColumn = position >= 0 && plan.column(position) == null ? position : -1;
  }

  /** The matching rows from {@code start} on, or null if there are none. */
  @Nullable Batch read(Footer.Group group, long start, int size) {
    int count = filter.select(start, size);
    if (count == 0) {
      return null;
    }
    int spannedRows = cover(start, size, count);
    List<Column> columns = plan.output().children();
    spanned.clear();
    for (int i = 0; i < columns.size(); i++) {
      FieldReader reader = plan.column(i);
      if (!filter.handOver(reader, count)) {
        spanned.add(columns.get(i));
        if (reader != null) {
          reader.read(spans);
        }
      }
    }
    long firstPosition = group.firstRow() + start;
    plan.output().resize(spannedRows);
    plan.absent().fill(firstPosition);
    if (count < spannedRows) {
      int[] kept = spannedRows == size ? filter.matches() : matchesInSpans;
      spanned.forEach(column -> column.retain(kept, count));
    }
    if (count < size && positionColumn >= 0) {
      long[] positions = ((LongColumn) columns.get(positionColumn)).values();
      for (int i = 0; i < count; i++) {
        positions[i] = firstPosition + filter.matches()[i];
      }
    }
    return new Batch(count, columns);
  }

  /** Covers the matches with spans that leave out the long gaps, and returns their total length. */
  private int cover(long start, int size, int count) {
    spans.clear();
    if (count > size / 2) {
      spans.add(start, start + size);
      return size;
    }
    int[] matches = filter.matches();
    if (matchesInSpans.length < count) {
      matchesInSpans = new int[matches.length];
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
}
