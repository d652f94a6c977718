package dev.serac.spark.write.rows;

import dev.serac.schema.DecimalType;
import dev.serac.schema.ListType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.ListColumn;
import dev.serac.vector.LongColumn;
import dev.serac.vector.Rows;
import dev.serac.vector.StructColumn;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Copies some rows of one of Spark's vectors into a column.
 *
 * @param sources for each row of the column, its row in the vector
 * @param present the rows of the column that are not null
 */
record VectorCopier(ColumnVector vector, Type type, int[] sources, int[] present) {
  /** The source of a field of a null struct, where the vector may hold anything. */
  private static final int NOWHERE = -1;

  /**
   * Fills an empty column. A nested vector must be a {@link WritableColumnVector}.
   *
   * @param hasGaps whether any source is {@link #NOWHERE}
   */
  static void copy(ColumnVector vector, int[] sources, boolean hasGaps, Type type, Column column) {
    column.resize(sources.length);
    // Spark itself asks only isNullAt, so another source's hasNull cannot be relied on.
    if (hasGaps || !(vector instanceof WritableColumnVector) || vector.hasNull()) {
      boolean[] nulls = column.nulls();
      for (int row = 0; row < sources.length; row++) {
        nulls[row] = sources[row] == NOWHERE || vector.isNullAt(sources[row]);
      }
    }
    int[] present = Rows.withoutNulls(column, Rows.range(0, sources.length));
    new VectorCopier(vector, type, sources, present).copyValues(column);
  }

  private void copyValues(Column column) {
    if (column instanceof IntColumn ints) {
      copyInts(ints.values());
    } else if (column instanceof LongColumn longs) {
      copyLongs(longs.values());
    } else if (column instanceof StructColumn struct) {
      copyStructs(struct);
    } else if (column instanceof ListColumn lists) {
      copyLists((WritableColumnVector) vector, lists);
    } else if (vector instanceof WritableColumnVector encoded && encoded.hasDictionary()) {
      copyDictionary(encoded.getDictionaryIds(), (BytesColumn) column);
    } else {
      for (int row : present) {
        copyBytes(sources[row], (BytesColumn) column, row);
      }
    }
  }

  private void copyInts(int[] values) {
    for (int row : present) {
      if (type == Primitive.BOOLEAN) {
        values[row] = vector.getBoolean(sources[row]) ? 1 : 0;
      } else if (type == Primitive.FLOAT) {
        values[row] = Float.floatToRawIntBits(vector.getFloat(sources[row]));
      } else {
        values[row] = vector.getInt(sources[row]);
      }
    }
  }

  private void copyLongs(long[] values) {
    for (int row : present) {
      if (type instanceof DecimalType decimal) {
        values[row] =
            vector.getDecimal(sources[row], decimal.precision(), decimal.scale()).toUnscaledLong();
      } else if (type == Primitive.DOUBLE) {
        values[row] = Double.doubleToRawLongBits(vector.getDouble(sources[row]));
      } else {
        values[row] = vector.getLong(sources[row]);
      }
    }
  }

  private void copyStructs(StructColumn struct) {
    int[] fields = new int[sources.length];
    for (int row = 0; row < fields.length; row++) {
      fields[row] = struct.isNull(row) ? NOWHERE : sources[row];
    }
    copyChildren(fields, present.length < fields.length, struct);
  }

  private void copyLists(WritableColumnVector source, ListColumn lists) {
    int total = 0;
    for (int row = 0; row < sources.length; row++) {
      lists.starts()[row] = total;
      lists.lengths()[row] = lists.isNull(row) ? 0 : source.getArrayLength(sources[row]);
      total += lists.lengths()[row];
    }
    int[] elements = new int[total];
    int next = 0;
    for (int row : present) {
      int first = source.getArrayOffset(sources[row]);
      for (int i = 0; i < lists.lengths()[row]; i++) {
        elements[next++] = first + i;
      }
    }
    if (type instanceof ListType) {
      copy(source.getChild(0), elements, false, type.children().get(0).type(), lists.elements());
    } else {
      lists.elements().resize(total);
      copyChildren(elements, false, (StructColumn) lists.elements());
    }
  }

  private void copyChildren(int[] rows, boolean hasGaps, StructColumn target) {
    for (int i = 0; i < target.children().size(); i++) {
      copy(vector.getChild(i), rows, hasGaps, type.children().get(i).type(), target.child(i));
    }
  }

  /** Spark hides its dictionary, so this makes one of the entries that the rows use. */
  private void copyDictionary(WritableColumnVector theirIds, BytesColumn column) {
    int[] ids = column.ids();
    int highest = 0;
    for (int row : present) {
      ids[row] = theirIds.getDictId(sources[row]);
      highest = Math.max(highest, ids[row]);
    }
    BytesColumn dictionary = new BytesColumn();
    int[] idsPlusOne = new int[highest + 1];
    for (int row : present) {
      if (idsPlusOne[ids[row]] == 0) {
        dictionary.resize(dictionary.size() + 1);
        copyBytes(sources[row], dictionary, dictionary.size() - 1);
        idsPlusOne[ids[row]] = dictionary.size();
      }
      ids[row] = idsPlusOne[ids[row]] - 1;
    }
    column.useDictionary(dictionary);
  }

  /** Spark's own vectors show binaries and wide decimals as strings too, which spares a copy. */
  private void copyBytes(int source, BytesColumn target, int row) {
    if (type == Primitive.STRING || vector instanceof WritableColumnVector) {
      UTF8String bytes = vector.getUTF8String(source);
      int start = target.allocate(bytes.numBytes());
      bytes.writeToMemory(target.data(), Platform.BYTE_ARRAY_OFFSET + (long) start);
      target.starts()[row] = start;
      target.lengths()[row] = bytes.numBytes();
      return;
    }
    byte[] bytes =
        type instanceof DecimalType decimal
            ? vector
                .getDecimal(source, decimal.precision(), decimal.scale())
                .toJavaBigDecimal()
                .unscaledValue()
                .toByteArray()
            : vector.getBinary(source);
    target.set(row, bytes, 0, bytes.length);
  }
}
