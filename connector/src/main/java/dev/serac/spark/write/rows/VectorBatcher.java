package dev.serac.spark.write.rows;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.spark.columnar.SparkBatches;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import dev.serac.vector.Rows;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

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
  }

  public VectorBatcher(StructType type) {
    types = type.fields().stream().map(Field::type).toList();
    columns = types.stream().map(Column::empty).toList();
  }

  /**
   * Whether rows have just the given fields, in their order, none nested or in need of converting.
   */
  public static boolean accepts(org.apache.spark.sql.types.StructType rowType, StructType type) {
    boolean same = rowType.size() == type.fields().size();
    for (int i = 0; same && i < rowType.size(); i++) {
      StructField given = rowType.fields()[i];
      Field field = type.fields().get(i);
      same =
          given.name().equals(field.name())
              && field.type().isOrdered()
              && given.dataType().equals(SparkTypes.toSpark(field.type()))
              && SparkTypes.fromSpark(given.dataType()).equals(field.type());
    }
    return same;
  }

  /** The batch is valid as long as the vectors are, and until the next call. */
  public Batch convert(Carrier carrier) {
    List<Column> converted = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      ColumnVector vector = carrier.vectors[i];
      Column own = SparkBatches.columnBehind(vector, types.get(i));
      converted.add(own != null ? own : copy(vector, carrier.rows, types.get(i), columns.get(i)));
    }
    return new Batch(carrier.rows, converted);
  }

  private static Column copy(ColumnVector vector, int count, Type type, Column column) {
    column.clear();
    column.resize(count);
    // Spark itself asks only isNullAt, so another source's hasNull cannot be relied on.
    if (!(vector instanceof WritableColumnVector) || vector.hasNull()) {
      boolean[] nulls = column.nulls();
      for (int row = 0; row < count; row++) {
        nulls[row] = vector.isNullAt(row);
      }
    }
    int[] rows = Rows.withoutNulls(column, Rows.range(0, count));
    if (column instanceof IntColumn ints) {
      copyInts(vector, rows, type, ints.values());
    } else if (column instanceof LongColumn longs) {
      copyLongs(vector, rows, type, longs.values());
    } else if (vector instanceof WritableColumnVector encoded && encoded.hasDictionary()) {
      copyDictionary(encoded, rows, type, (BytesColumn) column);
    } else {
      for (int row : rows) {
        copyBytes(vector, row, type, (BytesColumn) column, row);
      }
    }
    return column;
  }

  private static void copyInts(ColumnVector vector, int[] rows, Type type, int[] values) {
    for (int row : rows) {
      if (type == Primitive.BOOLEAN) {
        values[row] = vector.getBoolean(row) ? 1 : 0;
      } else if (type == Primitive.FLOAT) {
        values[row] = Float.floatToRawIntBits(vector.getFloat(row));
      } else {
        values[row] = vector.getInt(row);
      }
    }
  }

  private static void copyLongs(ColumnVector vector, int[] rows, Type type, long[] values) {
    for (int row : rows) {
      if (type instanceof DecimalType decimal) {
        values[row] = vector.getDecimal(row, decimal.precision(), decimal.scale()).toUnscaledLong();
      } else if (type == Primitive.DOUBLE) {
        values[row] = Double.doubleToRawLongBits(vector.getDouble(row));
      } else {
        values[row] = vector.getLong(row);
      }
    }
  }

  /** Spark hides its dictionary, so this makes one of the entries that the rows use. */
  private static void copyDictionary(
      WritableColumnVector vector, int[] rows, Type type, BytesColumn column) {
    WritableColumnVector theirs = vector.getDictionaryIds();
    int[] ids = column.ids();
    int highest = 0;
    for (int row : rows) {
      ids[row] = theirs.getDictId(row);
      highest = Math.max(highest, ids[row]);
    }
    BytesColumn dictionary = new BytesColumn();
    int[] idsPlusOne = new int[highest + 1];
    for (int row : rows) {
      if (idsPlusOne[ids[row]] == 0) {
        dictionary.resize(dictionary.size() + 1);
        copyBytes(vector, row, type, dictionary, dictionary.size() - 1);
        idsPlusOne[ids[row]] = dictionary.size();
      }
      ids[row] = idsPlusOne[ids[row]] - 1;
    }
    column.useDictionary(dictionary);
  }

  private static void copyBytes(
      ColumnVector vector, int row, Type type, BytesColumn target, int at) {
    if (type == Primitive.STRING) {
      UTF8String text = vector.getUTF8String(row);
      int start = target.allocate(text.numBytes());
      text.writeToMemory(target.data(), Platform.BYTE_ARRAY_OFFSET + (long) start);
      target.starts()[at] = start;
      target.lengths()[at] = text.numBytes();
      return;
    }
    byte[] bytes =
        type instanceof DecimalType decimal
            ? vector
                .getDecimal(row, decimal.precision(), decimal.scale())
                .toJavaBigDecimal()
                .unscaledValue()
                .toByteArray()
            : vector.getBinary(row);
    target.set(at, bytes, 0, bytes.length);
  }
}
