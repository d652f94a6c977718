package dev.serac.orc;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.ListColumn;
import dev.serac.vector.LongColumn;
import dev.serac.vector.StructColumn;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;

/** Copies rows of columns into orc-core's vectors, in the layout of {@link OrcTypes}. */
final class VectorWriter {
  private static final int NANOS_PER_SECOND = 1_000_000_000;
  private static final int NANOS_PER_MILLI = 1_000_000;

  private VectorWriter() {}

  static void writeFields(
      List<Field> fields, List<Column> columns, int[] rows, ColumnVector[] vectors) {
    int next = 0;
    for (int i = 0; i < fields.size(); i++) {
      if (OrcTypes.isStored(fields.get(i))) {
        write(fields.get(i).type(), columns.get(i), rows, vectors[next++]);
      }
    }
  }

  private static void write(Type type, Column column, int[] rows, ColumnVector vector) {
    vector.ensureSize(rows.length, false);
    vector.noNulls = !column.mayHaveNulls();
    for (int i = 0; i < rows.length; i++) {
      vector.isNull[i] = column.isNull(rows[i]);
    }
    if (column instanceof StructColumn struct) {
      writeFields(
          ColumnValues.parts(type), struct.children(), rows, ((StructColumnVector) vector).fields);
    } else if (column instanceof ListColumn lists) {
      writeLists(type, lists, rows, (MultiValuedColumnVector) vector);
    } else if (column instanceof BytesColumn bytes) {
      writeBytes(type, bytes, rows, vector);
    } else if (column instanceof IntColumn ints) {
      writeInts(ints.values(), rows, vector);
    } else {
      writeLongs(type, ((LongColumn) column).values(), rows, vector);
    }
  }

  private static void writeLists(
      Type type, ListColumn lists, int[] rows, MultiValuedColumnVector vector) {
    vector.childCount = 0;
    for (int i = 0; i < rows.length; i++) {
      int length = vector.isNull[i] ? 0 : lists.lengths()[rows[i]];
      vector.offsets[i] = vector.childCount;
      vector.lengths[i] = length;
      vector.childCount += length;
    }
    int[] elements = lists.elementsOf(rows);
    if (vector instanceof MapColumnVector map) {
      List<Column> halves = ((StructColumn) lists.elements()).children();
      writeFields(type.children(), halves, elements, new ColumnVector[] {map.keys, map.values});
    } else {
      Type element = type.children().get(0).type();
      write(element, lists.elements(), elements, ((ListColumnVector) vector).child);
    }
  }

  private static void writeBytes(Type type, BytesColumn bytes, int[] rows, ColumnVector vector) {
    for (int i = 0; i < rows.length; i++) {
      if (vector.isNull[i]) {
        continue;
      }
      int start = bytes.start(rows[i]);
      int length = bytes.length(rows[i]);
      if (type instanceof DecimalType decimal) {
        ((DecimalColumnVector) vector)
            .vector[i].setFromBigIntegerBytesAndScale(bytes.data(), start, length, decimal.scale());
      } else {
        ((BytesColumnVector) vector).setRef(i, bytes.data(), start, length);
      }
    }
  }

  private static void writeInts(int[] values, int[] rows, ColumnVector vector) {
    for (int i = 0; i < rows.length; i++) {
      if (vector instanceof DoubleColumnVector floats) {
        floats.vector[i] = Float.intBitsToFloat(values[rows[i]]);
      } else {
        ((LongColumnVector) vector).vector[i] = values[rows[i]];
      }
    }
  }

  private static void writeLongs(Type type, long[] values, int[] rows, ColumnVector vector) {
    for (int i = 0; i < rows.length; i++) {
      if (vector instanceof DoubleColumnVector doubles) {
        doubles.vector[i] = Double.longBitsToDouble(values[rows[i]]);
      } else if (vector instanceof TimestampColumnVector timestamps) {
        setTimestamp(timestamps, i, values[rows[i]], Values.unitsPerSecond(type));
      } else {
        ((LongColumnVector) vector).vector[i] = values[rows[i]];
      }
    }
  }

  private static void setTimestamp(
      TimestampColumnVector vector, int index, long ticks, long unitsPerSecond) {
    long seconds = Math.floorDiv(ticks, unitsPerSecond);
    int nanos = (int) (Math.floorMod(ticks, unitsPerSecond) * (NANOS_PER_SECOND / unitsPerSecond));
    vector.time[index] = seconds * 1000 + nanos / NANOS_PER_MILLI;
    // ORC rounds seconds towards zero, so the last second of 1969 has only its fraction for a sign.
    boolean losesSign = seconds == -1 && nanos >= NANOS_PER_MILLI;
    vector.nanos[index] = losesSign ? nanos - NANOS_PER_SECOND : nanos;
  }
}
