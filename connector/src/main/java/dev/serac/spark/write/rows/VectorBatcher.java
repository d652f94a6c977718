package dev.serac.spark.write.rows;

import dev.serac.schema.Field;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.spark.columnar.SparkBatches;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.Rows;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Makes batches of a columnar scan's vectors, so that a plain copy never goes through rows. */
public final class VectorBatcher {
  private final List<Type> types;
  private final List<Column> columns;

  /** Some vectors, dressed as the one row that Spark can pass to a writer. */
  public static final class Carrier extends GenericInternalRow {
    private final transient ColumnVector[] vectors;
    private final int rows;

    public Carrier(ColumnVector[] vectors, int rows) {
      super(0);
      this.vectors = vectors;
      this.rows = rows;
    }

    public Iterator<InternalRow> rows() {
      return new ColumnarBatch(vectors, rows).rowIterator();
    }
  }

  public VectorBatcher(StructType type) {
    types = type.fields().stream().map(Field::type).toList();
    columns = types.stream().map(Column::empty).toList();
  }

  /** Whether rows have just the given fields, in their order, none in need of converting. */
  public static boolean accepts(org.apache.spark.sql.types.StructType rowType, StructType type) {
    return DataType.equalsIgnoreNullability(rowType, SparkTypes.toSpark(type)) && isNative(type);
  }

  /** Whether Spark holds a type's values as Serac does, at every depth. */
  private static boolean isNative(Type type) {
    return type.isNested()
        ? type.children().stream().allMatch(field -> isNative(field.type()))
        : type.isOrdered() && SparkTypes.fromSpark(SparkTypes.toSpark(type)).equals(type);
  }

  /**
   * The batch is valid as long as the vectors are, and until the next call.
   *
   * @return null if a nested vector is of a class that hides its layout, and so has to become rows
   */
  public @Nullable Batch convert(Carrier carrier) {
    int[] rows = Rows.range(0, carrier.rows);
    List<Column> converted = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      ColumnVector vector = carrier.vectors[i];
      Column column = SparkBatches.columnBehind(vector, types.get(i));
      if (column == null) {
        if (types.get(i).isNested() && !(vector instanceof WritableColumnVector)) {
          return null;
        }
        column = columns.get(i);
        column.clear();
        VectorCopier.copy(vector, rows, false, types.get(i), column);
      }
      converted.add(column);
    }
    return new Batch(carrier.rows, converted);
  }
}
