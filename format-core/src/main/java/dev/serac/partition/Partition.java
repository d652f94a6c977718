package dev.serac.partition;

import dev.serac.schema.Values;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A spec and one tuple of its values, in their columns' newest types. As the spec requires, floats
 * are equal by their bits, with all NaNs alike.
 */
public record Partition(int specId, List<@Nullable Object> values) implements Serializable {
  /** Orders tuples of one type field by field, with nulls first. */
  public static final Comparator<List<@Nullable Object>> TUPLE_ORDER =
      (left, right) ->
          Arrays.compare(left.toArray(), right.toArray(), Comparator.nullsFirst(Values::compare));

  public Partition {
    values = Collections.unmodifiableList(new ArrayList<>(values));
  }

  public static Partition of(int specId, @Nullable Object... values) {
    return new Partition(specId, Arrays.asList(values));
  }
}
