package dev.serac.filter;

import dev.serac.partition.Plain;
import dev.serac.partition.Transform;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.vector.ColumnValues;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The one evaluator of filters on statistics. All rows of a container match where none can match
 * the filter's complement, so both questions take the same path. It is thread-safe, and worth
 * reusing.
 */
public final class Pruner {
  private final Node filter;
  private final Node complement;

  public Pruner(Filter filter) {
    this.filter = compile(filter);
    this.complement = compile(filter.complement());
  }

  /** The containers that may hold a matching row. */
  public BitSet mayMatch(Containers containers) {
    BitSet candidates = all(containers);
    filter.narrow(containers, candidates);
    return candidates;
  }

  /** The containers in which every row certainly matches. */
  public BitSet mustMatch(Containers containers) {
    BitSet doubtful = all(containers);
    complement.narrow(containers, doubtful);
    doubtful.flip(0, containers.size());
    return doubtful;
  }

  private static BitSet all(Containers containers) {
    BitSet all = new BitSet(containers.size());
    all.set(0, containers.size());
    return all;
  }

  private interface Node {
    /** Clears the candidates that hold no matching row. */
    void narrow(Containers containers, BitSet candidates);
  }

  private static Node compile(Filter filter) {
    if (filter instanceof Predicate predicate) {
      return new Leaf(predicate);
    }
    if (filter instanceof Filter.Or or) {
      List<Node> parts = or.parts().stream().map(Pruner::compile).toList();
      return (containers, candidates) -> {
        BitSet unmatched = (BitSet) candidates.clone();
        for (Node part : parts) {
          BitSet matched = (BitSet) unmatched.clone();
          part.narrow(containers, matched);
          unmatched.andNot(matched);
        }
        candidates.andNot(unmatched);
      };
    }
    if (filter == Truth.FALSE || filter == Truth.UNKNOWN) {
      return (containers, candidates) -> candidates.clear();
    }
    List<Node> parts = filter.conjuncts().stream().map(Pruner::compile).toList();
    return (containers, candidates) -> parts.forEach(part -> part.narrow(containers, candidates));
  }

  private static final class Leaf implements Node {
    private final Predicate predicate;
    private final Map<Transform, ValueMatcher> projections = new ConcurrentHashMap<>();

    Leaf(Predicate predicate) {
      this.predicate = predicate;
    }

    @Override
    public void narrow(Containers containers, BitSet candidates) {
      if (predicate.values().isEmpty() && !predicate.matchesNull()) {
        candidates.clear();
      }
      if (candidates.isEmpty()) {
        return;
      }
      for (Bounds bounds : containers.boundsOf(predicate.term())) {
        // Void and unknown transforms say nothing about their source, not even whether it is null.
        if (bounds.transform() != Plain.VOID
            && !(bounds.transform() instanceof Transform.Unknown)) {
          narrow(
              bounds, projections.computeIfAbsent(bounds.transform(), this::project), candidates);
        }
      }
      for (int i = candidates.nextSetBit(0); i >= 0; i = candidates.nextSetBit(i + 1)) {
        if (!containers.mayContain(predicate, i)) {
          candidates.clear(i);
        }
      }
    }

    private ValueMatcher project(Transform transform) {
      Term term = predicate.term();
      ValueSet values = predicate.values();
      if (term.transform().equals(transform)) {
        return ValueMatcher.of(values);
      }
      if (term.transform() == Plain.IDENTITY) {
        return ValueMatcher.of(Projection.through(values, transform));
      }
      return ValueMatcher.of(
          new ValueSet(transform.resultType(term.sourceType()), !values.isEmpty(), List.of()));
    }

    private void narrow(Bounds bounds, ValueMatcher matcher, BitSet candidates) {
      Type type = matcher.values().type();
      boolean matchesNull = predicate.matchesNull();
      // NaN ranks highest, so it belongs to the last run.
      boolean matchesNaN =
          type.isFloatingPoint() && matcher.values().isInside(matcher.values().cuts().size());
      for (int i = candidates.nextSetBit(0); i >= 0; i = candidates.nextSetBit(i + 1)) {
        boolean may =
            (matchesNull && !bounds.noNulls()[i])
                || (matchesNaN && !bounds.noNaNs()[i])
                || (!bounds.noValues()[i] && overlaps(bounds, matcher, i));
        if (!may) {
          candidates.clear(i);
        }
      }
    }

    private static boolean overlaps(Bounds bounds, ValueMatcher matcher, int i) {
      ValueSet values = matcher.values();
      boolean usable = isUsable(bounds, values.type(), i);
      int low = usable && !bounds.lower().isNull(i) ? matcher.rank(bounds.lower(), i) : 0;
      int high =
          usable && !bounds.upper().isNull(i)
              ? matcher.rank(bounds.upper(), i)
              : values.cuts().size();
      return low != high || values.isInside(low);
    }

    /** Some writers put NaN in bounds, and writers disagree on the order of UUIDs. */
    private static boolean isUsable(Bounds bounds, Type type, int i) {
      if (type == Primitive.UUID) {
        return Objects.equals(
            ColumnValues.get(bounds.lower(), type, i), ColumnValues.get(bounds.upper(), type, i));
      }
      return !Bounds.isNaN(type, bounds.lower(), i) && !Bounds.isNaN(type, bounds.upper(), i);
    }
  }
}
