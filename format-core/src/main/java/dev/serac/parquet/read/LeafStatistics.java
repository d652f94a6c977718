package dev.serac.parquet.read;

import dev.serac.filter.Bounds;
import dev.serac.partition.Plain;
import dev.serac.schema.DecimalType;
import dev.serac.vector.Column;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Turns what a file says of one column's chunks or pages into bounds, where it can be trusted. */
final class LeafStatistics {
  private final Leaf leaf;
  private final boolean typeOrdered;

  /** Serac's writer gives no bounds to floats among which there is a NaN. */
  private final boolean boundsExcludeNaN;

  private final Page page = new Page();

  LeafStatistics(Footer footer, Leaf leaf) {
    this.leaf = leaf;
    List<ColumnOrder> orders = footer.metadata().column_orders;
    int index = leaf.field().leafIndex();
    this.typeOrdered =
        orders != null && index < orders.size() && orders.get(index).isSetTYPE_ORDER();
    this.boundsExcludeNaN = String.valueOf(footer.metadata().created_by).startsWith("serac ");
  }

  /** The nulls in a chunk, or -1 if it does not say. */
  static long nullCount(Leaf leaf, ColumnMetaData chunk) {
    if (leaf.field().levels().present() == 0) {
      return 0;
    }
    return chunk.isSetStatistics() && chunk.statistics.isSetNull_count()
        ? chunk.statistics.null_count
        : -1;
  }

  Bounds ofChunks(List<Footer.Group> groups) {
    Bounds bounds = empty(groups.size());
    for (Footer.Group group : groups) {
      ColumnMetaData chunk = group.chunk(leaf.field()).meta_data;
      Statistics stats = chunk.isSetStatistics() ? chunk.statistics : new Statistics();
      long nulls = nullCount(leaf, chunk);
      // The deprecated bounds were taken in signed order, which is wrong for bytes.
      boolean signed = !leaf.isBinary() && !leaf.isUnsigned();
      if (stats.isSetMin_value() && typeOrdered) {
        add(bounds, stats.min_value, stats.max_value, nulls, chunk.num_values);
      } else {
        add(bounds, signed ? stats.min : null, signed ? stats.max : null, nulls, chunk.num_values);
      }
    }
    return bounds;
  }

  /** The bounds of the pages in which some rows lie, one for each row. */
  Bounds ofPages(ColumnIndex stats, PageIndex pages, long[] rows) {
    Bounds bounds = empty(rows.length);
    for (long row : rows) {
      int i = pages.pageOf(row);
      long count = pages.firstRows()[i + 1] - pages.firstRows()[i];
      boolean allNull = stats.null_pages.get(i);
      // Writers also flag pages of NaNs, or without statistics, so a count outranks the flag.
      long nulls = stats.isSetNull_counts() ? stats.null_counts.get(i) : -1;
      if (allNull || !typeOrdered) {
        add(bounds, null, null, nulls, count);
      } else {
        add(bounds, stats.min_values.get(i), stats.max_values.get(i), nulls, count);
      }
    }
    return bounds;
  }

  private Bounds empty(int size) {
    return new Bounds(
        Plain.IDENTITY,
        Column.empty(leaf.type()),
        Column.empty(leaf.type()),
        new boolean[size],
        new boolean[size],
        new boolean[size]);
  }

  private void add(
      Bounds bounds, @Nullable ByteBuffer min, @Nullable ByteBuffer max, long nulls, long count) {
    int i = bounds.lower().size();
    append(min, bounds.lower());
    append(max, bounds.upper());
    bounds.noNulls()[i] = nulls == 0 || leaf.field().levels().present() == 0;
    bounds.noValues()[i] = nulls == count;
    bounds.noNaNs()[i] = nulls == count || (boundsExcludeNaN && !bounds.lower().isNull(i));
  }

  private void append(@Nullable ByteBuffer bound, Column target) {
    if (bound == null || !leaf.keepsOrder() || !isWhole(bound.remaining())) {
      target.appendNull();
      return;
    }
    int length = bound.remaining();
    int header = leaf.width() < 0 ? Integer.BYTES : 0;
    byte[] plain = page.reset(Math.max(leaf.width(), header + length));
    Page.putInt(plain, 0, header == 0 ? 0 : length);
    bound.get(bound.position(), plain, header, length);
    leaf.read(page, 1, target);
  }

  private boolean isWhole(int length) {
    if (leaf.field().element().type == Type.BOOLEAN) {
      return length == 1;
    }
    return leaf.width() < 0
        ? length > 0 || !(leaf.type() instanceof DecimalType)
        : length == leaf.width();
  }
}
