package dev.serac.filter;

import dev.serac.schema.Values;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** True where a term's value is in a set, false where it is not, and {@code onNull} for null. */
public record Predicate(Term term, ValueSet values, Truth onNull) implements Filter {
  private static final int MAX_PRINTED = 10;

  /** The conjunction of predicates on one term. */
  static Filter and(List<Predicate> parts) {
    Truth onNull =
        parts.stream().map(Predicate::onNull).min(Comparator.naturalOrder()).orElseThrow();
    return parts
        .get(0)
        .term
        .is(ValueSet.intersection(parts.stream().map(Predicate::values).toList()), onNull);
  }

  public boolean matchesNull() {
    return onNull == Truth.TRUE;
  }

  @Override
  public Predicate not() {
    return new Predicate(term, values.complement(), onNull.not());
  }

  @Override
  public Predicate complement() {
    return new Predicate(term, values.complement(), onNull.complement());
  }

  @Override
  public List<Predicate> predicates() {
    return List.of(this);
  }

  @Override
  public String toString() {
    if (values.isEmpty()) {
      return matchesNull() ? term + " IS NULL" : "FALSE";
    }
    if (values.isAll()) {
      return matchesNull() ? "TRUE" : term + " IS NOT NULL";
    }
    List<ValueSet.Range> ranges = values.ranges();
    String text =
        ranges.stream().limit(MAX_PRINTED).map(this::print).collect(Collectors.joining(" OR "))
            + (ranges.size() > MAX_PRINTED ? " OR " + (ranges.size() - MAX_PRINTED) + " more" : "")
            + (matchesNull() ? " OR " + term + " IS NULL" : "");
    return ranges.size() > 1 || matchesNull() ? "(" + text + ")" : text;
  }

  private String print(ValueSet.Range range) {
    String from = range.from() == null ? "" : Values.toText(term.type(), range.from());
    if (range.isPoint()) {
      return term + " = " + from;
    }
    if (range.until() == null) {
      return term + " >= " + from;
    }
    return (range.from() == null ? "" : from + " <= ")
        + term
        + " < "
        + Values.toText(term.type(), range.until());
  }
}
