package dev.serac.spark.write.rows;

import dev.serac.error.SeracException;
import dev.serac.schema.Bytes;
import dev.serac.schema.Primitive;
import dev.serac.schema.SchemaEditor;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.schema.VariantJson;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.convert.SparkValues;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.util.Objects;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.ShortType;

/** Decodes numbers and byte strings. */
final class LeafDecoder implements Decoder {
  private final int width;
  private final Column column;

  private LeafDecoder(DataType from) {
    width = slotWidth(from);
    column = Column.empty(SparkTypes.fromSpark(from));
  }

  static Decoder of(DataType from, Type to, String name) {
    Type given = SparkTypes.fromSpark(from);
    if (!SchemaEditor.fits(given, to)) {
      throw SeracException.invalid(
          "Cannot write %s to the column %s of type %s. Cast it to %s.",
          from.simpleString(), name, to, SparkTypes.toSpark(to).simpleString());
    }
    Decoder decoder = new LeafDecoder(from);
    if (given.equals(to) || given == Primitive.BINARY) {
      return decoder;
    }
    Column converted = Column.empty(to);
    return cells -> {
      Column values = decoder.decode(cells);
      converted.clear();
      for (int row = 0; row < values.size(); row++) {
        Object value = ColumnValues.get(values, given, row);
        ColumnValues.append(converted, to, value == null ? null : convert(value, given, to, name));
      }
      return converted;
    };
  }

  /** The bytes that a value takes among an array's slots. */
  static int slotWidth(DataType type) {
    boolean narrow =
        type instanceof BooleanType
            || type instanceof ByteType
            || type instanceof ShortType
            || type instanceof IntegerType
            || type instanceof FloatType
            || type instanceof DateType;
    return narrow ? type.defaultSize() : Long.BYTES;
  }

  @Override
  public Column decode(Cells cells) {
    column.clear();
    cells.shape(column);
    if (column instanceof LongColumn longs) {
      readLongs(cells, longs.values());
    } else if (column instanceof IntColumn ints) {
      readInts(cells, ints.values());
    } else {
      readSlices(cells, (BytesColumn) column);
    }
    return column;
  }

  private static void readLongs(Cells cells, long[] values) {
    for (int i = 0; i < cells.count(); i++) {
      values[i] = cells.longAt(i);
    }
  }

  private void readInts(Cells cells, int[] values) {
    for (int i = 0; i < cells.count(); i++) {
      values[i] =
          width == Integer.BYTES
              ? cells.intAt(i)
              : width == Short.BYTES ? cells.shortAt(i) : cells.byteAt(i);
    }
  }

  private static void readSlices(Cells cells, BytesColumn bytes) {
    bytes.sliceFrom(cells.data());
    int[] starts = bytes.starts();
    int[] lengths = bytes.lengths();
    for (int i = 0; i < cells.count(); i++) {
      starts[i] = cells.startOf(i);
      lengths[i] = (int) cells.longAt(i);
    }
  }

  /** Handles the types that Spark lacks, and narrower ones in a table that accepts any schema. */
  private static Object convert(Object value, Type given, Type to, String name) {
    try {
      if (to == Primitive.VARIANT) {
        return VariantJson.fromJson(((Bytes) value).toUtf8());
      }
      return given == Primitive.DATE
          ? Values.promote(given, to, value)
          : Objects.requireNonNull(SparkValues.fromSpark(to, SparkValues.toSpark(given, value)));
    } catch (SeracException e) {
      throw SeracException.of(e.kind(), "Cannot write to the column %s. %s", name, e.getMessage())
          .causedBy(e);
    }
  }
}
