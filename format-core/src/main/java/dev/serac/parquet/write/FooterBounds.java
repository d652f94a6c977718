package dev.serac.parquet.write;

import dev.serac.format.MetricsMode;
import dev.serac.format.ValueStats;
import dev.serac.schema.Bytes;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of a page or column chunk, in {@link Values}' form and cut to a modest length.
 *
 * <p>Parquet has no NaN count, so where there is a NaN there are no bounds: they would hide it from
 * readers that rank it highest.
 */
record FooterBounds(Object lower, Object upper) {
  private static final MetricsMode FOR_PAGES = MetricsMode.truncate(64);
  private static final MetricsMode FOR_CHUNKS = MetricsMode.truncate(1024);

  /** All that the column index needs of a page. */
  record OfPage(long nullCount, boolean allNull, @Nullable FooterBounds bounds) {
    static OfPage of(Leaf leaf, ValueStats stats) {
      return new OfPage(
          stats.nullCount(),
          stats.nullCount() == stats.valueCount(),
          FooterBounds.of(leaf, stats, FOR_PAGES));
    }
  }

  static Statistics statistics(Leaf leaf, ValueStats chunk) {
    Statistics statistics = new Statistics().setNull_count(chunk.nullCount());
    FooterBounds bounds = of(leaf, chunk, FOR_CHUNKS);
    if (bounds != null && chunk.hasUnambiguousBounds()) {
      statistics
          .setMin_value(leaf.encode(bounds.lower).toArray())
          .setMax_value(leaf.encode(bounds.upper).toArray());
    }
    return statistics;
  }

  /** A chunk's column index, or null if some page has values but no bounds. */
  static @Nullable ColumnIndex index(Leaf leaf, List<OfPage> pages) {
    ColumnIndex index = new ColumnIndex();
    List<FooterBounds> known = new ArrayList<>();
    for (OfPage page : pages) {
      FooterBounds bounds = page.bounds();
      if (bounds != null) {
        known.add(bounds);
      } else if (!page.allNull()) {
        return null;
      }
      index.addToNull_pages(page.allNull());
      index.addToNull_counts(page.nullCount());
      index.addToMin_values(buffer(bounds == null ? Bytes.EMPTY : leaf.encode(bounds.lower)));
      index.addToMax_values(buffer(bounds == null ? Bytes.EMPTY : leaf.encode(bounds.upper)));
    }
    return leaf.field().type().isOrdered() ? index.setBoundary_order(order(known)) : null;
  }

  private static @Nullable FooterBounds of(Leaf leaf, ValueStats stats, MetricsMode mode) {
    Type type = leaf.field().type();
    Object lower = stats.lower();
    Object upper = stats.upper();
    if (lower instanceof Bytes low && upper instanceof Bytes high) {
      lower = mode.lowerBound(type, low);
      upper = mode.upperBound(type, high);
    }
    if (lower == null || upper == null || stats.nanCount() > 0) {
      return null;
    }
    // Parquet wants a bound of zero to cover both zeros.
    if (type == Primitive.FLOAT) {
      return new FooterBounds(-(0f - (Float) lower), (Float) upper + 0f);
    }
    return type == Primitive.DOUBLE
        ? new FooterBounds(-(0d - (Double) lower), (Double) upper + 0d)
        : new FooterBounds(lower, upper);
  }

  private static BoundaryOrder order(List<FooterBounds> pages) {
    boolean ascending = true;
    boolean descending = true;
    for (int i = 1; i < pages.size(); i++) {
      int lowers = Values.compare(pages.get(i - 1).lower, pages.get(i).lower);
      int uppers = Values.compare(pages.get(i - 1).upper, pages.get(i).upper);
      ascending &= lowers <= 0 && uppers <= 0;
      descending &= lowers >= 0 && uppers >= 0;
    }
    if (ascending) {
      return BoundaryOrder.ASCENDING;
    }
    return descending ? BoundaryOrder.DESCENDING : BoundaryOrder.UNORDERED;
  }

  private static ByteBuffer buffer(Bytes value) {
    return ByteBuffer.wrap(value.toArray());
  }
}
