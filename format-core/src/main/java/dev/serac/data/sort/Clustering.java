package dev.serac.data.sort;

import dev.serac.error.SeracException;
import dev.serac.partition.SortOrder;
import dev.serac.partition.Transform;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An order for rows: by some keys in turn, and then along a Z-order curve through others. Either
 * list may be empty.
 */
public record Clustering(List<SortOrder.Key> keys, List<SortOrder.Key> curve)
    implements Serializable {
  public static Clustering sortedBy(List<SortOrder.Key> keys) {
    return new Clustering(keys, List.of());
  }

  /** This order within each value of some other keys. */
  public Clustering within(List<SortOrder.Key> leading) {
    return new Clustering(Stream.concat(leading.stream(), keys.stream()).toList(), curve);
  }

  /** Refuses keys that the rows of a schema cannot be sorted by. */
  public void check(Schema schema) {
    for (SortOrder.Key key : all().toList()) {
      FieldPath path = schema.require(key.sourceId());
      Type type = path.field().type();
      if (path.isRepeated()
          || !type.isOrdered()
          || key.transform() instanceof Transform.Unknown
          || !key.transform().accepts(type)) {
        throw SeracException.invalid(
            "Cannot sort by %s of %s, which is of type %s. Use a primitive column outside lists and maps, and a transform that suits it.",
            key.transform(), path, type);
      }
    }
  }

  private Stream<SortOrder.Key> all() {
    return Stream.concat(keys.stream(), curve.stream());
  }

  public Set<Integer> fieldIds() {
    return all().map(SortOrder.Key::sourceId).collect(Collectors.toSet());
  }
}
