package dev.serac.spark.convert;

import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.filter.ValueSet;
import dev.serac.partition.Plain;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.spark.convert.SparkTransforms.Applied;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.UserDefinedScalarFunc;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.jspecify.annotations.Nullable;

/** Spark's predicates as filters. Several predicates must all be true. */
public final class SparkFilters {

  private final Schema schema;
  private boolean exact = true;

  private SparkFilters(Schema schema) {
    this.schema = schema;
  }

  /** Matches the same rows as the predicates, if a filter can. Deleting needs this. */
  public static Optional<Filter> exact(Schema schema, Predicate... predicates) {
    SparkFilters converter = new SparkFilters(schema);
    Filter filter = converter.all(predicates);
    return converter.exact ? Optional.of(filter) : Optional.empty();
  }

  /** Matches every row that the predicates do, and perhaps more. */
  public static Filter inclusive(Schema schema, Predicate... predicates) {
    return new SparkFilters(schema).all(predicates);
  }

  private Filter all(Predicate[] predicates) {
    return Filter.and(
        Arrays.stream(predicates).map(predicate -> convert(predicate, false, 0)).toList());
  }

  /** NOT moves down to the leaves, so that giving up on a leaf can only add rows. */
  private Filter convert(Predicate predicate, boolean negated, int depth) {
    // Spark evaluates what lies deeper, and the rest of the limit is room to combine filters.
    if (depth > Filter.MAX_DEPTH / 2) {
      exact = false;
      return Truth.TRUE;
    }
    String name = predicate.name();
    if (name.equals("NOT")) {
      return convert((Predicate) predicate.children()[0], !negated, depth + 1);
    }
    if (name.equals("AND") || name.equals("OR")) {
      List<Filter> parts =
          operands(predicate).stream().map(part -> convert(part, negated, depth + 1)).toList();
      return name.equals("AND") != negated ? Filter.and(parts) : Filter.or(parts);
    }
    Optional<Filter> leaf = leaf(name, predicate.children());
    exact &= leaf.isPresent();
    return leaf.map(filter -> negated ? filter.not() : filter).orElse(Truth.TRUE);
  }

  /** Unrolls a chain of one operator, which can be thousands deep. */
  private static List<Predicate> operands(Predicate chain) {
    List<Predicate> operands = new ArrayList<>();
    Deque<Predicate> pending = new ArrayDeque<>(List.of(chain));
    while (!pending.isEmpty()) {
      Predicate next = pending.pop();
      if (next.name().equals(chain.name())) {
        pending.push((Predicate) next.children()[1]);
        pending.push((Predicate) next.children()[0]);
      } else {
        operands.add(next);
      }
    }
    return operands;
  }

  private Optional<Filter> leaf(String operator, Expression[] operands) {
    if (operator.equals("ALWAYS_TRUE") || operator.equals("ALWAYS_FALSE")) {
      return Optional.of(operator.equals("ALWAYS_TRUE") ? Truth.TRUE : Truth.FALSE);
    }
    if (operands.length == 2 && isLiteral(operands[0]) && !isLiteral(operands[1])) {
      return mirror(operator)
          .flatMap(mirrored -> leaf(mirrored, new Expression[] {operands[1], operands[0]}));
    }
    List<Expression> literals = Arrays.stream(operands).skip(1).toList();
    if (operands.length == 0 || !literals.stream().allMatch(SparkFilters::isLiteral)) {
      return Optional.empty();
    }
    try {
      return term(operands[0]).map(term -> compareAsSparkSees(term, operator, literals));
    } catch (SeracException | ArithmeticException notOfTheColumnsType) {
      return Optional.empty();
    }
  }

  private static boolean isLiteral(Expression expression) {
    return expression instanceof Literal<?>;
  }

  private static Optional<String> mirror(String operator) {
    return Optional.ofNullable(
        switch (operator) {
          case "=", "<>", "<=>" -> operator;
          case "<", "<=" -> operator.replace('<', '>');
          case ">", ">=" -> operator.replace('>', '<');
          default -> null;
        });
  }

  private Optional<Term> term(Expression expression) {
    Optional<Applied> applied = Optional.empty();
    if (expression instanceof NamedReference column) {
      applied = Optional.of(new Applied(List.of(column.fieldNames()), Plain.IDENTITY));
    } else if (expression instanceof UserDefinedScalarFunc call
        && call.canonicalName().startsWith("iceberg.")) {
      applied = SparkTransforms.fromSpark(call.name(), call.children());
    }
    return applied.flatMap(
        call ->
            schema
                .find(call.column())
                .filter(path -> !path.isRepeated() && path.field().type().isOrdered())
                .map(path -> Term.of(path).transformed(call.transform()))
                .filter(
                    term ->
                        term.transform() == Plain.IDENTITY
                            || SparkTransforms.isExactInSpark(
                                term.transform(), term.sourceType())));
  }

  /** Spark sees microseconds, each of which stands for a thousand nanoseconds of the column. */
  private static @Nullable Filter compareAsSparkSees(
      Term term, String operator, List<Expression> literals) {
    if (!term.type().hasNanoseconds()) {
      return compare(term, operator, literals);
    }
    Filter coarse =
        compare(
            new Term(term.fieldId(), term.name(), Primitive.TIMESTAMP, Plain.IDENTITY),
            operator,
            literals);
    if (!(coarse instanceof dev.serac.filter.Predicate micros)) {
      return coarse instanceof Truth ? coarse : null;
    }
    List<Object> cuts =
        micros.values().cuts().stream()
            .<Object>map(cut -> Math.multiplyExact((long) cut, SparkValues.NANOS_PER_MICRO))
            .toList();
    return term.is(
        new ValueSet(term.type(), micros.values().startsInside(), cuts), micros.onNull());
  }

  private static @Nullable Filter compare(Term term, String operator, List<Expression> literals) {
    List<@Nullable Object> values = new ArrayList<>();
    literals.forEach(literal -> values.add(value(term.type(), (Literal<?>) literal)));
    Object value = values.isEmpty() ? null : values.get(0);
    return switch (operator) {
      case "IS_NULL" -> term.isNull();
      case "IS_NOT_NULL" -> term.isNotNull();
      case "=", "IN" -> values.isEmpty() ? null : term.in(values);
      case "<>" -> term.in(values).not();
      case "<=>" -> term.equalNullSafe(value);
      case "<" -> value == null ? Truth.UNKNOWN : term.lessThan(value);
      case "<=" -> value == null ? Truth.UNKNOWN : term.atMost(value);
      case ">" -> value == null ? Truth.UNKNOWN : term.greaterThan(value);
      case ">=" -> value == null ? Truth.UNKNOWN : term.atLeast(value);
      case "STARTS_WITH" ->
          value == null || term.type() != Primitive.STRING ? null : term.startsWith(value);
      default -> null;
    };
  }

  private static @Nullable Object value(Type type, Literal<?> literal) {
    Object value = SparkValues.fromSpark(type, literal.value());
    // Spark compares these as text, which agrees with their order only in the spelling that it
    // reads.
    boolean readsAsText = type == Primitive.UUID || type == Primitive.TIME;
    if (readsAsText && !Objects.equals(SparkValues.toSpark(type, value), literal.value())) {
      throw SeracException.invalid("%s is not how a %s reads.", literal, type);
    }
    return value;
  }
}
