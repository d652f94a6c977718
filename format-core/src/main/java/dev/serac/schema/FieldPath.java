package dev.serac.schema;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The fields from a top-level column down to one field. */
public record FieldPath(List<Field> steps) implements Serializable {
  public FieldPath {
    steps = List.copyOf(steps);
  }

  public Field field() {
    return steps.get(steps.size() - 1);
  }

  public List<String> names() {
    return steps.stream().map(Field::name).toList();
  }

  /** Whether a list or map lies on the way, so that a row can hold many values of the field. */
  public boolean isRepeated() {
    return steps.subList(0, steps.size() - 1).stream()
        .anyMatch(step -> step.type().kind() != Type.Kind.STRUCT);
  }

  /** Whether the field and all its parents are required. */
  public boolean isNeverNull() {
    return steps.stream().allMatch(Field::required);
  }

  FieldPath child(Field field) {
    List<Field> longer = new ArrayList<>(steps);
    longer.add(field);
    return new FieldPath(longer);
  }

  /** The dotted name, as messages and per-column properties spell it. */
  @Override
  public String toString() {
    return String.join(".", names());
  }
}
