package dev.serac.schema;

import java.io.Serializable;
import java.util.List;

/** An Iceberg type. A type without children prints as the spec spells it in JSON. */
public sealed interface Type extends Serializable
    permits Primitive, DecimalType, FixedType, SpatialType, StructType, ListType, MapType {

  /** A type without its parameters, for switching on. */
  enum Kind {
    UNKNOWN,
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    TIMESTAMP_NS,
    TIMESTAMPTZ_NS,
    STRING,
    UUID,
    FIXED,
    BINARY,
    VARIANT,
    GEOMETRY,
    GEOGRAPHY,
    STRUCT,
    LIST,
    MAP
  }

  Kind kind();

  /** A struct's fields, a list's element, or a map's key and value. */
  default List<Field> children() {
    return List.of();
  }

  /** The same kind of type around other children. */
  default Type withChildren(List<Field> children) {
    return this;
  }

  default boolean isNested() {
    return kind() == Kind.STRUCT || kind() == Kind.LIST || kind() == Kind.MAP;
  }

  default boolean isFloatingPoint() {
    return kind() == Kind.FLOAT || kind() == Kind.DOUBLE;
  }

  default boolean isTimestamp() {
    return kind() == Kind.TIMESTAMP || kind() == Kind.TIMESTAMPTZ || hasNanoseconds();
  }

  default boolean hasZone() {
    return kind() == Kind.TIMESTAMPTZ || kind() == Kind.TIMESTAMPTZ_NS;
  }

  default boolean hasNanoseconds() {
    return kind() == Kind.TIMESTAMP_NS || kind() == Kind.TIMESTAMPTZ_NS;
  }

  /** Whether values have an order, and so can be compared, bounded and partitioned on. */
  default boolean isOrdered() {
    return switch (kind()) {
      case UNKNOWN, VARIANT, GEOMETRY, GEOGRAPHY, STRUCT, LIST, MAP -> false;
      default -> true;
    };
  }
}
