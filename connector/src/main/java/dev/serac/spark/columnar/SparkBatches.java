package dev.serac.spark.columnar;

import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Shows batches of one type to Spark without copying them. */
public final class SparkBatches {
  private final SparkVector[] vectors;
  private final ColumnarBatch view;

  public SparkBatches(StructType type) {
    vectors = SparkVector.ofChildren(type);
    view = new ColumnarBatch(vectors);
  }

  /** The column that a vector shows, if it is one of these views and of just that type. */
  public static @Nullable Column columnBehind(ColumnVector vector, Type type) {
    return vector instanceof SparkVector own ? own.columnOf(type) : null;
  }

  /** A view that is valid as long as the batch is, and until the next call. */
  public ColumnarBatch wrap(Batch batch) {
    for (int i = 0; i < vectors.length; i++) {
      vectors[i].bind(batch.column(i));
    }
    view.setNumRows(batch.size());
    return view;
  }
}
