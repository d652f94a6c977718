package dev.serac.schema;

import java.util.Locale;

/** The types that have neither parameters nor child fields. */
public enum Primitive implements Type {
  UNKNOWN,
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  DATE,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  TIMESTAMP_NS,
  TIMESTAMPTZ_NS,
  STRING,
  UUID,
  BINARY,
  VARIANT;

  private final Kind kind = Kind.valueOf(name());

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
