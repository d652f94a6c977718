package dev.serac.data.sort;

import dev.serac.partition.SortOrder;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import java.io.Serializable;
import java.util.Arrays;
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
    int size = batch.size();
    KeyBuilder.Part[] parts =
        keys.stream().map(key -> partOf(key, batch, schema)).toArray(KeyBuilder.Part[]::new);
    int[][] coordinates = new int[curve.size()][];
    Arrays.setAll(coordinates, i -> ranksOf(by(curve.get(i)).keysOf(batch, schema), ranks.get(i)));
    KeyBuilder builder = new KeyBuilder(size);
    for (int row = 0; row < size; row++) {
      for (KeyBuilder.Part part : parts) {
        builder.append(part, row);
      }
      if (coordinates.length > 0) {
        builder.appendInterleaved(coordinates, row, RANK_BITS);
      }
      builder.endRow();
    }
    return builder.build();
  }

  private static KeyBuilder.Part partOf(SortOrder.Key key, Batch batch, Schema schema) {
    Type source = schema.require(key.sourceId()).field().type();
    Column values = key.transform().apply(source, batch.column(schema, key.sourceId()));
    return new KeyBuilder.Part(key, key.transform().resultType(source), values);
  }

  /** A common value takes the middle of the ranks that it spans. */
  private static int[] ranksOf(RowKeys values, RowKeys quantiles) {
    int[] ranks = new int[values.size()];
    for (int row = 0; row < ranks.length; row++) {
      int below = quantiles.countBelow(values, row);
      ranks[row] = below + quantiles.countEqual(values, row, below) / 2;
    }
    return ranks;
  }
}
