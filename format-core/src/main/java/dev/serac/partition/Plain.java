package dev.serac.partition;

import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import java.util.Locale;

/** The transforms that compute nothing. */
public enum Plain implements Transform {
  IDENTITY,
  VOID;

  @Override
  public boolean accepts(Type source) {
    return this == VOID || source.isOrdered() || source == Primitive.UNKNOWN;
  }

  @Override
  public Type resultType(Type source) {
    return source;
  }

  @Override
  public Column apply(Type source, Column input) {
    if (this == IDENTITY) {
      return input;
    }
    Column nulls = Column.empty(source);
    ColumnValues.fill(nulls, source, null, input.size());
    return nulls;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
