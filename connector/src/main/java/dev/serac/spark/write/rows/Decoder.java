package dev.serac.spark.write.rows;

import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.jspecify.annotations.Nullable;

/** Makes a column of one field's values. The column is reused by the next call. */
interface Decoder {
  Column decode(Cells cells);

  /** The decoder from a Spark type to the type of the field with the dotted name {@code name}. */
  static Decoder of(DataType from, Type to, String name) {
    if (from instanceof NullType) {
      return constant(to, null);
    }
    if (from instanceof org.apache.spark.sql.types.StructType row
        && to instanceof StructType struct) {
      return new StructDecoder(row, struct, name.isEmpty() ? "" : name + ".");
    }
    if (from instanceof ArrayType array && to instanceof ListType list) {
      return new ListDecoder(List.of(array.elementType()), list, name);
    }
    if (from instanceof org.apache.spark.sql.types.MapType pairs && to instanceof MapType map) {
      return new ListDecoder(List.of(pairs.keyType(), pairs.valueType()), map, name);
    }
    return LeafDecoder.of(from, to, name);
  }

  /** Gives every row one value, whatever its cell holds. */
  static Decoder constant(Type type, @Nullable Object value) {
    Column column = Column.empty(type);
    return cells -> {
      ColumnValues.fill(column, type, value, cells.count());
      return column;
    };
  }
}
