package dev.serac.inspect;

import static dev.serac.schema.Field.optional;
import static dev.serac.schema.Primitive.BINARY;
import static dev.serac.schema.Primitive.LONG;

import dev.serac.format.ColumnMetrics;
import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The {@code readable_metrics} column: for each primitive field by name, its statistics with bounds
 * in the field's own type.
 */
record ReadableMetrics(Field field, List<Field> leaves) implements Serializable {
  private static final ColumnMetrics NONE = new ColumnMetrics(null, null, null, null, null, null);
  private static final int PARTS = 6;

  static ReadableMetrics of(Schema table, int firstId) {
    List<FieldPath> leaves =
        table.paths().stream()
            .filter(path -> !path.field().type().isNested())
            .filter(path -> path.field().type() != Primitive.VARIANT)
            .sorted(Comparator.comparing(FieldPath::toString))
            .toList();
    List<Field> fields = new ArrayList<>();
    for (FieldPath leaf : leaves) {
      int id = firstId + 1 + fields.size() * (PARTS + 1);
      fields.add(optional(id, leaf.toString(), statistics(id, leaf.field().type())));
    }
    return new ReadableMetrics(
        optional(firstId, "readable_metrics", new StructType(fields)),
        leaves.stream().map(FieldPath::field).toList());
  }

  private static StructType statistics(int id, Type type) {
    Type bound = type.isOrdered() || type == Primitive.UNKNOWN ? type : BINARY;
    return StructType.of(
        optional(id + 1, "column_size", LONG),
        optional(id + 2, "value_count", LONG),
        optional(id + 3, "null_value_count", LONG),
        optional(id + 4, "nan_value_count", LONG),
        optional(id + 5, "lower_bound", bound),
        optional(id + 6, "upper_bound", bound));
  }

  /** The ids of the table's fields whose statistics a query uses. */
  Set<Integer> sourcesOf(Set<Integer> usedIds) {
    Set<Integer> sources = new HashSet<>();
    for (int i = 0; i < leaves.size(); i++) {
      List<Field> parts = field.type().children().get(i).type().children();
      if (parts.stream().anyMatch(part -> usedIds.contains(part.id()))) {
        sources.add(leaves.get(i).id());
      }
    }
    return sources;
  }

  List<?> valueOf(Map<Integer, ColumnMetrics> metrics) {
    return RowSource.lazyRow(
        leaves.size(),
        index -> {
          Field leaf = leaves.get(index);
          ColumnMetrics known = metrics.getOrDefault(leaf.id(), NONE);
          return RowSource.lazyRow(PARTS, part -> statistic(known, leaf.type(), part));
        });
  }

  private static @Nullable Object statistic(ColumnMetrics metrics, Type type, int part) {
    return switch (part) {
      case 0 -> metrics.sizeInBytes();
      case 1 -> metrics.valueCount();
      case 2 -> metrics.nullCount();
      case 3 -> metrics.nanCount();
      case 4 -> Values.fromBound(type, metrics.lowerBound());
      default -> Values.fromBound(type, metrics.upperBound());
    };
  }
}
