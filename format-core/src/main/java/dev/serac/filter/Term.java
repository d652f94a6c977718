package dev.serac.filter;

import dev.serac.error.SeracException;
import dev.serac.partition.Plain;
import dev.serac.partition.Temporal;
import dev.serac.partition.Transform;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a predicate tests: a field outside lists and maps, perhaps transformed. Literals take any
 * form that {@link Values#of} does.
 */
public record Term(int fieldId, String name, Type sourceType, Transform transform)
    implements Serializable {

  public static Term of(Schema schema, String... names) {
    return of(schema.require(List.of(names)));
  }

  public static Term of(FieldPath path) {
    if (path.isRepeated() || !path.field().type().isOrdered()) {
      throw SeracException.invalid(
          "Cannot filter on %s of type %s. Use a primitive column outside lists and maps.",
          path, path.field().type());
    }
    return new Term(path.field().id(), path.toString(), path.field().type(), Plain.IDENTITY);
  }

  public Term transformed(Transform function) {
    if (!function.accepts(sourceType)) {
      throw SeracException.invalid("Cannot apply %s to %s of type %s.", function, name, sourceType);
    }
    return new Term(fieldId, name, sourceType, function);
  }

  /** The type of the values tested. */
  public Type type() {
    return transform.resultType(sourceType);
  }

  public Filter isNull() {
    return is(ValueSet.none(type()), Truth.TRUE);
  }

  public Filter isNotNull() {
    return isNull().not();
  }

  public Filter equal(Object value) {
    return in(List.of(value));
  }

  public Filter notEqual(Object value) {
    return equal(value).not();
  }

  /** SQL's {@code <=>}, which is never unknown. */
  public Filter equalNullSafe(@Nullable Object value) {
    return value == null ? isNull() : Filter.and(equal(value), isNotNull());
  }

  public Filter in(Collection<? extends @Nullable Object> values) {
    List<Object> present = values.stream().filter(Objects::nonNull).map(this::literal).toList();
    Filter listed = is(ValueSet.of(type(), present), Truth.UNKNOWN);
    return present.size() == values.size() ? listed : Filter.or(listed, Truth.UNKNOWN);
  }

  public Filter atLeast(Object value) {
    return is(ValueSet.range(type(), literal(value), null), Truth.UNKNOWN);
  }

  public Filter greaterThan(Object value) {
    return Filter.and(atLeast(value), notEqual(value));
  }

  public Filter lessThan(Object value) {
    return atLeast(value).not();
  }

  public Filter atMost(Object value) {
    return greaterThan(value).not();
  }

  public Filter startsWith(Object prefix) {
    Bytes start = (Bytes) literal(prefix);
    boolean text = type() == Primitive.STRING && start.isValidUtf8();
    return is(ValueSet.range(type(), start, start.afterPrefix(text)), Truth.UNKNOWN);
  }

  /** True for the given values, false for others, and {@code onNull} for null. */
  public Filter is(ValueSet values, Truth onNull) {
    if (transform instanceof Temporal period) {
      // A range of periods is a range of the column, which statistics and rows can answer too.
      Optional<ValueSet> sources = Projection.sourcesOf(values, period, sourceType);
      if (sources.isPresent()) {
        return transformed(Plain.IDENTITY).is(sources.get(), onNull);
      }
    }
    if ((onNull == Truth.FALSE && values.isEmpty()) || (onNull == Truth.TRUE && values.isAll())) {
      return onNull;
    }
    return new Predicate(this, values, onNull);
  }

  private Object literal(Object value) {
    Object literal = Values.of(type(), value);
    // Such a column holds longs, which the literal and the value after it must fit.
    if (type() instanceof DecimalType decimal
        && decimal.fitsLong()
        && ((BigDecimal) literal).unscaledValue().bitLength() >= Long.SIZE - 1) {
      throw SeracException.invalid(
          "%s is far outside %s of type %s. Compare it with a value of that type.",
          value, this, decimal);
    }
    return literal;
  }

  @Override
  public String toString() {
    return transform == Plain.IDENTITY ? name : transform + "(" + name + ")";
  }
}
