package dev.serac.spark.columnar;

import dev.serac.schema.DecimalType;
import dev.serac.schema.Type;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.vector.Column;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A view of one column after another. Each subclass has the getters that its types use. */
abstract class SparkVector extends ColumnVector {
  private static final int UNCOUNTED = -1;

  private final Type stored;
  private @Nullable Column bound;
  private boolean @Nullable [] nulls;
  private int size;
  private int nullCount;

  SparkVector(Type type) {
    super(SparkTypes.toSpark(type));
    stored = type;
  }

  static SparkVector of(Type type) {
    return switch (type.kind()) {
      case UNKNOWN, BOOLEAN, INT, FLOAT, DATE -> new IntVector(type);
      case LONG, DOUBLE, TIMESTAMP, TIMESTAMPTZ -> new LongVector(type);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> new LongVector.OfNanoseconds(type);
      case DECIMAL ->
          ((DecimalType) type).fitsLong() ? new LongVector(type) : new BytesVector(type);
      case STRING, FIXED, BINARY, GEOMETRY, GEOGRAPHY -> new BytesVector(type);
      case UUID, TIME, VARIANT -> new PrintedVector(type);
      case STRUCT, LIST, MAP -> new NestedVector(type);
    };
  }

  static SparkVector[] ofChildren(Type type) {
    return type.children().stream().map(field -> of(field.type())).toArray(SparkVector[]::new);
  }

  final void bind(Column column) {
    nulls = column.mayHaveNulls() ? column.nulls() : null;
    size = column.size();
    nullCount = nulls == null ? 0 : UNCOUNTED;
    bound = column;
    bindValues(column);
  }

  final @Nullable Column columnOf(Type wanted) {
    return sameLeaves(stored, wanted) ? bound : null;
  }

  /** Equality but for the ids, names and nullability of nested fields. */
  private static boolean sameLeaves(Type left, Type right) {
    if (!left.isNested()) {
      return left.equals(right);
    }
    return left.kind() == right.kind()
        && left.children().size() == right.children().size()
        && IntStream.range(0, left.children().size())
            .allMatch(
                i -> sameLeaves(left.children().get(i).type(), right.children().get(i).type()));
  }

  abstract void bindValues(Column column);

  @Override
  public final boolean isNullAt(int row) {
    return nulls != null && nulls[row];
  }

  @Override
  public final boolean hasNull() {
    return numNulls() > 0;
  }

  /** Counted once, since Spark asks about a batch's elements for each array that it copies. */
  @Override
  public final int numNulls() {
    if (nullCount == UNCOUNTED) {
      nullCount = (int) IntStream.range(0, size).filter(this::isNullAt).count();
    }
    return nullCount;
  }

  @Override
  public final void close() {}

  @Override
  public boolean getBoolean(int row) {
    throw wrongGetter();
  }

  @Override
  public final byte getByte(int row) {
    throw wrongGetter();
  }

  @Override
  public final short getShort(int row) {
    throw wrongGetter();
  }

  @Override
  public int getInt(int row) {
    throw wrongGetter();
  }

  @Override
  public long getLong(int row) {
    throw wrongGetter();
  }

  @Override
  public float getFloat(int row) {
    throw wrongGetter();
  }

  @Override
  public double getDouble(int row) {
    throw wrongGetter();
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    throw wrongGetter();
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    throw wrongGetter();
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    throw wrongGetter();
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    throw wrongGetter();
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    throw wrongGetter();
  }

  @Override
  public ColumnVector getChild(int index) {
    throw wrongGetter();
  }

  private UnsupportedOperationException wrongGetter() {
    return new UnsupportedOperationException("This column holds " + type.simpleString());
  }
}
