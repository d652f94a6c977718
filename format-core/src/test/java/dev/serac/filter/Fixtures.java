package dev.serac.filter;

import dev.serac.partition.Plain;
import dev.serac.partition.Transform;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Single containers for tests of the evaluator. */
record Fixtures(Bounds bounds) implements Containers {
  /** A file with full statistics. */
  static Containers holding(Type type, List<?> values) {
    List<?> ordered =
        values.stream()
            .filter(value -> value != null && !isNaN(value))
            .sorted(Values::compare)
            .toList();
    return new Fixtures(
        new Bounds(
            Plain.IDENTITY,
            single(type, ordered.isEmpty() ? null : ordered.get(0)),
            single(type, ordered.isEmpty() ? null : ordered.get(ordered.size() - 1)),
            new boolean[] {values.stream().allMatch(Objects::nonNull)},
            new boolean[] {values.stream().noneMatch(Fixtures::isNaN)},
            new boolean[] {ordered.isEmpty()}));
  }

  /** A file of which only bounds are known. */
  static Containers bounded(Type type, Object lower, Object upper) {
    return new Fixtures(
        new Bounds(
            Plain.IDENTITY,
            single(type, lower),
            single(type, upper),
            new boolean[1],
            new boolean[1],
            new boolean[1]));
  }

  static Containers partition(Type source, Transform transform, Object value) {
    Type result = transform.resultType(source);
    return new Fixtures(Bounds.ofValues(transform, result, single(result, value)));
  }

  static Column column(Type type, List<?> values) {
    Column column = Column.empty(type);
    values.forEach(value -> ColumnValues.append(column, type, value));
    return column;
  }

  private static Column single(Type type, Object value) {
    return column(type, Collections.singletonList(value));
  }

  private static boolean isNaN(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  @Override
  public int size() {
    return 1;
  }

  @Override
  public List<Bounds> boundsOf(Term term) {
    return List.of(bounds);
  }
}
