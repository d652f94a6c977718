package dev.serac.filter;

import dev.serac.error.SeracException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A three-valued condition on rows, bound to field ids. A row matches only where it is true. Leaves
 * come from a {@link Term}, and {@link Truth#TRUE} matches every row.
 */
public sealed interface Filter extends Serializable
    permits Truth, Predicate, Filter.And, Filter.Or {

  /** Code that walks filters is recursive, so AND and OR may alternate only this often. */
  int MAX_DEPTH = 200;

  /** SQL's NOT, under which unknown stays unknown. */
  Filter not();

  /** Matches exactly the rows that this filter does not: SQL's IS NOT TRUE. */
  Filter complement();

  /** The ids of the fields that this filter reads. */
  default Set<Integer> fieldIds() {
    Set<Integer> ids = new LinkedHashSet<>();
    predicates().forEach(predicate -> ids.add(predicate.term().fieldId()));
    return ids;
  }

  /** The leaves. */
  List<Predicate> predicates();

  /** The parts that must all be true. */
  default List<Filter> conjuncts() {
    if (this instanceof And and) {
      return and.parts();
    }
    return this == Truth.TRUE ? List.of() : List.of(this);
  }

  /** Matches at least the same rows, with long lists of values among its conjuncts made ranges. */
  default Filter widenedTo(int maxRanges) {
    return and(
        conjuncts().stream()
            .map(
                part ->
                    part instanceof Predicate keys
                        ? keys.term().is(keys.values().widenedTo(maxRanges), keys.onNull())
                        : part)
            .toList());
  }

  static Filter and(Filter... parts) {
    return and(List.of(parts));
  }

  /** Flattens its parts, and merges those on one term into one leaf. */
  static Filter and(List<? extends Filter> parts) {
    Set<Filter> kept = new LinkedHashSet<>();
    Map<Term, List<Predicate>> byTerm = new LinkedHashMap<>();
    for (Filter part : parts) {
      for (Filter conjunct : part.conjuncts()) {
        if (conjunct instanceof Predicate predicate) {
          byTerm.computeIfAbsent(predicate.term(), term -> new ArrayList<>()).add(predicate);
        } else {
          kept.add(conjunct);
        }
      }
    }
    List<Filter> merged = new ArrayList<>();
    byTerm.values().forEach(predicates -> merged.addAll(Predicate.and(predicates).conjuncts()));
    merged.addAll(kept);
    if (depth(merged) > MAX_DEPTH) {
      throw SeracException.invalid(
          "A filter nests AND and OR more than %d levels deep. Simplify it; a chain of one operator can be of any length.",
          MAX_DEPTH);
    }
    if (merged.contains(Truth.FALSE)) {
      return Truth.FALSE;
    }
    return switch (merged.size()) {
      case 0 -> Truth.TRUE;
      case 1 -> merged.get(0);
      default -> new And(List.copyOf(merged));
    };
  }

  static Filter or(Filter... parts) {
    return or(List.of(parts));
  }

  static Filter or(List<? extends Filter> parts) {
    return and(parts.stream().map(Filter::not).toList()).not();
  }

  /** Build with {@link Filter#and}. */
  record And(List<Filter> parts) implements Filter {
    @Override
    public Filter not() {
      return new Or(parts.stream().map(Filter::not).toList());
    }

    @Override
    public Filter complement() {
      return new Or(parts.stream().map(Filter::complement).toList());
    }

    @Override
    public List<Predicate> predicates() {
      return leaves(parts);
    }

    @Override
    public String toString() {
      return join(parts, " AND ");
    }
  }

  /** Build with {@link Filter#or}. */
  record Or(List<Filter> parts) implements Filter {
    @Override
    public Filter not() {
      return new And(parts.stream().map(Filter::not).toList());
    }

    @Override
    public Filter complement() {
      return new And(parts.stream().map(Filter::complement).toList());
    }

    @Override
    public List<Predicate> predicates() {
      return leaves(parts);
    }

    @Override
    public String toString() {
      return join(parts, " OR ");
    }
  }

  private static int depth(List<Filter> parts) {
    int deepest = 0;
    for (Filter part : parts) {
      if (part instanceof And and) {
        deepest = Math.max(deepest, depth(and.parts()));
      } else if (part instanceof Or or) {
        deepest = Math.max(deepest, depth(or.parts()));
      }
    }
    return deepest + 1;
  }

  private static List<Predicate> leaves(List<Filter> parts) {
    return parts.stream().flatMap(part -> part.predicates().stream()).toList();
  }

  private static String join(List<Filter> parts, String operator) {
    return parts.stream().map(Filter::toString).collect(Collectors.joining(operator, "(", ")"));
  }
}
