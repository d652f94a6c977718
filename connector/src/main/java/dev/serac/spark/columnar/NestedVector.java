package dev.serac.spark.columnar;

import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.ListColumn;
import dev.serac.vector.StructColumn;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.jspecify.annotations.Nullable;

/** Structs, lists and maps. */
final class NestedVector extends SparkVector {
  private final boolean isList;
  private final SparkVector[] children;
  private int[] starts = new int[0];
  private int[] lengths = new int[0];

  NestedVector(Type type) {
    super(type);
    isList = type.kind() == Type.Kind.LIST;
    children = ofChildren(type);
  }

  @Override
  void bindValues(Column column) {
    Column content = column;
    if (column instanceof ListColumn lists) {
      starts = lists.starts();
      lengths = lists.lengths();
      content = lists.elements();
    }
    for (int i = 0; i < children.length; i++) {
      children[i].bind(isList ? content : ((StructColumn) content).child(i));
    }
  }

  @Override
  public ColumnVector getChild(int index) {
    return children[index];
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    return isNullAt(row) ? null : new ColumnarArray(children[0], starts[row], lengths[row]);
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    return isNullAt(row)
        ? null
        : new ColumnarMap(children[0], children[1], starts[row], lengths[row]);
  }
}
