package dev.serac.sql.catalyst.planning;

import dev.serac.spark.write.rows.VectorBatcher;
import dev.serac.sql.catalyst.Plans;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/** Hands each of a columnar child's batches to Serac's writer whole, in one carrier row. */
public final class VectorsToWriterExec extends SparkPlan {
  private final Seq<Attribute> output;
  private final List<Integer> ordinals;
  private final SparkPlan child;

  /** Takes, for each output column, the position of the child's column that it is. */
  public VectorsToWriterExec(Seq<Attribute> output, List<Integer> ordinals, SparkPlan child) {
    this.output = output;
    this.ordinals = ordinals;
    this.child = child;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<Integer> picked = ordinals;
    return child.executeColumnar().toJavaRDD().map(batch -> carrier(batch, picked)).rdd();
  }

  private static InternalRow carrier(ColumnarBatch batch, List<Integer> ordinals) {
    return new VectorBatcher.Carrier(
        ordinals.stream().map(batch::column).toArray(ColumnVector[]::new), batch.numRows());
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public Seq<SparkPlan> children() {
    return Plans.seq(List.of(child));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new VectorsToWriterExec(output, ordinals, children.head());
  }

  @Override
  public int productArity() {
    return 3;
  }

  @Override
  public Object productElement(int index) {
    return List.of(output, ordinals, child).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof VectorsToWriterExec;
  }
}
