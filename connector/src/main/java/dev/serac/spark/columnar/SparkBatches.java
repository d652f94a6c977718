package dev.serac.spark.columnar;

import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Shows batches of one type to Spark without copying them. */
public final class SparkBatches {
  private final SparkVector[] vectors;
  private final ColumnarBatch view;

  public SparkBatches(StructType type) {
    vectors = SparkVector.ofChildren(type);
    view = new ColumnarBatch(vectors);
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
