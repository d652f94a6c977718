package dev.serac.spark.convert;

import dev.serac.error.SeracException;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;
import org.jspecify.annotations.Nullable;

/** Types, both ways. Every Iceberg type has a Spark type, so no column locks a table out. */
public final class SparkTypes {
  private static final Map<DataType, Primitive> PRIMITIVES =
      Map.ofEntries(
          Map.entry(DataTypes.NullType, Primitive.UNKNOWN),
          Map.entry(DataTypes.BooleanType, Primitive.BOOLEAN),
          Map.entry(DataTypes.ByteType, Primitive.INT),
          Map.entry(DataTypes.ShortType, Primitive.INT),
          Map.entry(DataTypes.IntegerType, Primitive.INT),
          Map.entry(DataTypes.LongType, Primitive.LONG),
          Map.entry(DataTypes.FloatType, Primitive.FLOAT),
          Map.entry(DataTypes.DoubleType, Primitive.DOUBLE),
          Map.entry(DataTypes.DateType, Primitive.DATE),
          Map.entry(DataTypes.TimestampNTZType, Primitive.TIMESTAMP),
          Map.entry(DataTypes.TimestampType, Primitive.TIMESTAMPTZ),
          Map.entry(DataTypes.StringType, Primitive.STRING),
          Map.entry(DataTypes.BinaryType, Primitive.BINARY));

  private SparkTypes() {}

  public static DataType toSpark(Type type) {
    List<Field> children = type.children();
    return switch (type.kind()) {
      case UNKNOWN -> DataTypes.NullType;
      case BOOLEAN -> DataTypes.BooleanType;
      case INT -> DataTypes.IntegerType;
      case LONG -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case DECIMAL ->
          DataTypes.createDecimalType(
              ((DecimalType) type).precision(), ((DecimalType) type).scale());
      case DATE -> DataTypes.DateType;
      case TIMESTAMP, TIMESTAMP_NS -> DataTypes.TimestampNTZType;
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> DataTypes.TimestampType;
      case STRING, UUID, TIME, VARIANT -> DataTypes.StringType;
      case BINARY, FIXED, GEOMETRY, GEOGRAPHY -> DataTypes.BinaryType;
      case STRUCT -> toSpark(children);
      case LIST -> new ArrayType(toSpark(children.get(0).type()), !children.get(0).required());
      case MAP ->
          new MapType(
              toSpark(children.get(0).type()),
              toSpark(children.get(1).type()),
              !children.get(1).required());
    };
  }

  public static StructType toSpark(Schema schema) {
    return toSpark(schema.columns());
  }

  public static StructType toSpark(List<Field> fields) {
    return new StructType(fields.stream().map(SparkTypes::toSpark).toArray(StructField[]::new));
  }

  /** A field with its comment, and with the default that Spark puts in rows that leave it out. */
  public static StructField toSpark(Field field) {
    StructField converted =
        DataTypes.createStructField(field.name(), toSpark(field.type()), !field.required());
    if (field.doc() != null) {
      converted = converted.withComment(field.doc());
    }
    if (field.writeDefault() != null) {
      converted = converted.withCurrentDefaultValue(sql(field.type(), field.writeDefault()));
    }
    return converted;
  }

  private static String sql(Type type, Object value) {
    DataType sparkType = toSpark(type);
    // Spark would print the local time, which is ambiguous in the hour when clocks go back.
    return sparkType.equals(DataTypes.TimestampType)
        ? "TIMESTAMP '" + Values.toText(type, value) + "'"
        : new Literal(SparkValues.toSpark(type, value), sparkType).sql();
  }

  /** A new schema, with ids from 1. Defaults are not carried over. */
  public static Schema fromSpark(StructType columns) {
    return Schema.of(struct(columns, new AtomicInteger()::incrementAndGet));
  }

  /** Converts a type, taking the ids of any nested fields from {@code ids}. */
  public static Type fromSpark(DataType type, IntSupplier ids) {
    if (type instanceof StructType struct) {
      return struct(struct, ids);
    }
    if (type instanceof ArrayType array) {
      return ListType.of(
          ids.getAsInt(), fromSpark(array.elementType(), ids), !array.containsNull());
    }
    if (type instanceof MapType map) {
      int keyId = ids.getAsInt();
      int valueId = ids.getAsInt();
      return dev.serac.schema.MapType.of(
          keyId,
          fromSpark(map.keyType(), ids),
          valueId,
          fromSpark(map.valueType(), ids),
          !map.valueContainsNull());
    }
    if (type instanceof org.apache.spark.sql.types.DecimalType decimal) {
      return new DecimalType(decimal.precision(), decimal.scale());
    }
    if (type instanceof CharType || type instanceof VarcharType) {
      return Primitive.STRING;
    }
    Primitive primitive = PRIMITIVES.get(type);
    if (primitive == null) {
      throw SeracException.unsupported(
          "An Iceberg table cannot hold the type %s. Cast the column to another type.",
          type.simpleString());
    }
    return primitive;
  }

  /** Converts a type whose nested ids do not matter, because whoever takes it assigns new ones. */
  public static Type fromSpark(DataType type) {
    return fromSpark(type, new AtomicInteger()::incrementAndGet);
  }

  /** Siblings are numbered before their children, as other Iceberg writers do. */
  private static dev.serac.schema.StructType struct(StructType struct, IntSupplier ids) {
    int[] fieldIds = Arrays.stream(struct.fields()).mapToInt(field -> ids.getAsInt()).toArray();
    List<Field> fields = new ArrayList<>();
    for (StructField field : struct.fields()) {
      Type type = fromSpark(field.dataType(), ids);
      fields.add(
          Field.of(fieldIds[fields.size()], field.name(), type, !field.nullable())
              .withDoc(field.getComment().getOrElse(() -> null)));
    }
    return new dev.serac.schema.StructType(fields);
  }

  /**
   * The fields that a pruned Spark schema names, at every depth and in its order.
   *
   * @param available the table's columns, and any metadata columns that may be asked for
   */
  public static dev.serac.schema.StructType project(List<Field> available, StructType pruned) {
    Map<String, Field> byName = new HashMap<>();
    available.forEach(field -> byName.putIfAbsent(field.name(), field));
    List<Field> kept = new ArrayList<>();
    for (StructField wanted : pruned.fields()) {
      Field field = byName.get(wanted.name());
      if (field == null) {
        field =
            Schema.of(new dev.serac.schema.StructType(available))
                .require(List.of(wanted.name()))
                .field();
      }
      kept.add(project(field, wanted.dataType()));
    }
    return new dev.serac.schema.StructType(kept);
  }

  private static Field project(Field field, DataType pruned) {
    Type type = field.type();
    List<Field> children = type.children();
    if (pruned instanceof StructType struct) {
      Field narrowed = field.withType(project(children, struct));
      // A struct's default lists a value for each child, so it has to be narrowed alike.
      return narrowed.withDefaults(
          narrow(field.initialDefault(), type, narrowed.type()),
          narrow(field.writeDefault(), type, narrowed.type()));
    }
    if (pruned instanceof ArrayType array) {
      return field.withType(
          type.withChildren(List.of(project(children.get(0), array.elementType()))));
    }
    if (pruned instanceof MapType map) {
      return field.withType(
          type.withChildren(
              List.of(
                  project(children.get(0), map.keyType()),
                  project(children.get(1), map.valueType()))));
    }
    return field;
  }

  private static @Nullable Object narrow(@Nullable Object value, Type from, Type to) {
    if (!(value instanceof List<?> values) || !(from instanceof dev.serac.schema.StructType all)) {
      return value;
    }
    List<@Nullable Object> kept = new ArrayList<>();
    for (Field child : to.children()) {
      int index = all.indexOf(child.id());
      kept.add(narrow(values.get(index), all.fields().get(index).type(), child.type()));
    }
    return kept;
  }
}
