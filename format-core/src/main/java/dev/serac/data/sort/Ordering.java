package dev.serac.data.sort;

import dev.serac.partition.SortOrder;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A clustering fitted to some rows. The curve runs through the ranks of values rather than their
 * bits, so that each of its columns weighs the same whatever its range or skew.
 *
 * @param ranks for each key of the curve, its quantiles
 */
record Ordering(List<SortOrder.Key> keys, List<SortOrder.Key> curve, List<RowKeys> ranks)
    implements Serializable {
  private static final int RANK_BITS = 10;

  static Ordering of(Clustering clustering, Batch sample, Schema schema) {
    List<RowKeys> ranks =
        clustering.curve().stream()
            .map(key -> by(key).keysOf(sample, schema).quantiles(1 << RANK_BITS))
            .toList();
    return new Ordering(clustering.keys(), clustering.curve(), ranks);
  }

  private static Ordering by(SortOrder.Key key) {
    return new Ordering(List.of(key), List.of(), List.of());
  }

  RowKeys keysOf(Batch batch, Schema schema) {
    List<Type> types = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (SortOrder.Key key : keys) {
      Type source = schema.require(key.sourceId()).field().type();
      types.add(key.transform().resultType(source));
      columns.add(key.transform().apply(source, batch.column(schema, key.sourceId())));
    }
    List<RowKeys> coordinates = curve.stream().map(key -> by(key).keysOf(batch, schema)).toList();
    int[] point = new int[curve.size()];
    KeyBuilder builder = new KeyBuilder(batch.size());
    for (int row = 0; row < batch.size(); row++) {
      for (int i = 0; i < keys.size(); i++) {
        builder.append(keys.get(i), types.get(i), columns.get(i), row);
      }
      for (int i = 0; i < point.length; i++) {
        // A common value takes the middle of the ranks that it spans.
        RowKeys cuts = ranks.get(i);
        point[i] =
            (cuts.countBelow(coordinates.get(i), row, false)
                    + cuts.countBelow(coordinates.get(i), row, true))
                / 2;
      }
      builder.appendInterleaved(point, RANK_BITS);
      builder.endRow();
    }
    return builder.build();
  }
}
