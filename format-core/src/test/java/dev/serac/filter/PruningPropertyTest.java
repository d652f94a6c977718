package dev.serac.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.error.SeracException;
import dev.serac.partition.Bucket;
import dev.serac.partition.Plain;
import dev.serac.partition.Temporal;
import dev.serac.partition.Transform;
import dev.serac.partition.Truncate;
import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.Column;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.lang3.SerializationUtils;

/** Random filters on awkward values, against a direct reading of SQL's rules. */
class PruningPropertyTest {
  private static final List<Type> TYPES =
      List.of(
          Primitive.BOOLEAN,
          Primitive.INT,
          Primitive.LONG,
          Primitive.FLOAT,
          Primitive.DOUBLE,
          Primitive.DATE,
          Primitive.TIMESTAMP,
          Primitive.TIMESTAMPTZ_NS,
          Primitive.STRING,
          Primitive.BINARY,
          new DecimalType(9, 2),
          new DecimalType(30, 2));
  private static final List<Transform> TRANSFORMS =
      List.of(
          Plain.IDENTITY,
          Plain.VOID,
          new Bucket(3),
          new Truncate(1),
          new Truncate(10),
          Temporal.YEAR,
          Temporal.MONTH,
          Temporal.DAY,
          Temporal.HOUR);
  private static final long DAY = 86_400_000_000L;

  /** A filter, and what it means for one value. */
  private record Case(Filter filter, Function<Object, Truth> meaning) {}

  @Property(seed = "1", tries = 3000)
  void rowsMatchAsInSql(@ForAll long seed) {
    Random random = new Random(seed);
    Type type = pick(random, TYPES);
    Case condition = condition(random, type, 3);
    List<Object> values = rows(random, type, 20);
    Column column = Fixtures.column(type, values);
    int[] rows = IntStream.range(0, values.size()).toArray();

    int count = RowFilter.of(condition.filter()).select(id -> column, rows, rows.length);

    assertThat(Arrays.copyOf(rows, count))
        .as("%s on %s", condition.filter(), values)
        .containsExactly(
            IntStream.range(0, values.size())
                .filter(i -> condition.meaning().apply(values.get(i)) == Truth.TRUE)
                .toArray());
  }

  @Property(seed = "7", tries = 1000)
  void aFilterSurvivesSerialization(@ForAll long seed) {
    Random random = new Random(seed);
    Filter filter = condition(random, pick(random, TYPES), 3).filter();

    assertThat(SerializationUtils.roundtrip(filter)).isEqualTo(filter);
  }

  @Property(seed = "2", tries = 5000)
  void boundsNeverHideAMatchNorClaimAFalseOne(@ForAll long seed) {
    Random random = new Random(seed);
    Type type = pick(random, TYPES);
    Case condition = condition(random, type, 2);
    List<Object> values = rows(random, type, 1 + random.nextInt(3));

    assertSound(condition, values, Fixtures.holding(type, values));
  }

  @Property(seed = "3", tries = 10000)
  void partitionsNeverHideAMatchNorClaimAFalseOne(@ForAll long seed) {
    Random random = new Random(seed);
    Type type = pick(random, TYPES);
    Transform transform =
        pick(random, TRANSFORMS.stream().filter(each -> each.accepts(type)).toList());
    Case condition = condition(random, type, 2);
    List<Object> values = rows(random, type, 1);
    Object partition;
    try {
      partition = transform.applyToValue(type, values.get(0));
    } catch (SeracException overflow) {
      assertThat(overflow).hasMessageContaining("Leave that row out");
      return;
    }
    Containers container = Fixtures.partition(type, transform, partition);

    assertSound(condition, values, container);
    if (transform == Plain.IDENTITY) {
      Pruner pruner = new Pruner(condition.filter());
      assertThat(pruner.mustMatch(container))
          .as("%s is exact on %s", condition.filter(), values)
          .isEqualTo(pruner.mayMatch(container));
    }
  }

  private static void assertSound(Case condition, List<Object> values, Containers container) {
    Pruner pruner = new Pruner(condition.filter());
    long matches =
        values.stream().filter(value -> condition.meaning().apply(value) == Truth.TRUE).count();
    if (matches > 0) {
      assertThat(pruner.mayMatch(container).get(0))
          .as("%s may match %s", condition.filter(), values)
          .isTrue();
    }
    if (matches < values.size()) {
      assertThat(pruner.mustMatch(container).get(0))
          .as("%s must match %s", condition.filter(), values)
          .isFalse();
    }
  }

  private static Case condition(Random random, Type type, int depth) {
    if (depth == 0 || random.nextInt(3) == 0) {
      return leaf(random, type);
    }
    Case left = condition(random, type, depth - 1);
    Case right = condition(random, type, depth - 1);
    Function<Object, Stream<Truth>> both =
        value -> Stream.of(left.meaning().apply(value), right.meaning().apply(value));
    return switch (random.nextInt(4)) {
      case 0 ->
          new Case(
              Filter.and(left.filter(), right.filter()),
              both.andThen(truths -> truths.min(Truth::compareTo).orElseThrow()));
      case 1 ->
          new Case(
              Filter.or(left.filter(), right.filter()),
              both.andThen(truths -> truths.max(Truth::compareTo).orElseThrow()));
      case 2 ->
          new Case(
              left.filter().not(),
              left.meaning().andThen(truth -> Truth.values()[2 - truth.ordinal()]));
      default ->
          new Case(
              left.filter().complement(),
              left.meaning().andThen(truth -> truth(truth != Truth.TRUE)));
    };
  }

  private static Case leaf(Random random, Type type) {
    Term term = Term.of(Schema.of(Field.optional(1, "c", type)), "c");
    Object literal = pick(random, samples(type));
    return switch (random.nextInt(literal instanceof Bytes ? 10 : 9)) {
      case 0 -> comparison(term.equal(literal), literal, order -> order == 0);
      case 1 -> comparison(term.notEqual(literal), literal, order -> order != 0);
      case 2 -> comparison(term.lessThan(literal), literal, order -> order < 0);
      case 3 -> comparison(term.atMost(literal), literal, order -> order <= 0);
      case 4 -> comparison(term.greaterThan(literal), literal, order -> order > 0);
      case 5 -> comparison(term.atLeast(literal), literal, order -> order >= 0);
      case 6 -> new Case(term.isNull(), value -> truth(value == null));
      case 7 ->
          new Case(
              term.equalNullSafe(literal),
              value -> truth(value != null && Values.compare(value, literal) == 0));
      case 8 -> {
        List<Object> list = rows(random, type, 3);
        yield new Case(
            term.in(list),
            value -> {
              if (value != null
                  && list.stream()
                      .filter(Objects::nonNull)
                      .anyMatch(item -> Values.compare(value, item) == 0)) {
                return Truth.TRUE;
              }
              return value == null || list.contains(null) ? Truth.UNKNOWN : Truth.FALSE;
            });
      }
      default ->
          new Case(
              term.startsWith(literal),
              value ->
                  value == null
                      ? Truth.UNKNOWN
                      : truth(value.toString().startsWith(literal.toString())));
    };
  }

  private static Case comparison(Filter filter, Object literal, IntPredicate test) {
    return new Case(
        filter,
        value -> value == null ? Truth.UNKNOWN : truth(test.test(Values.compare(value, literal))));
  }

  private static Truth truth(boolean value) {
    return value ? Truth.TRUE : Truth.FALSE;
  }

  private static List<Object> rows(Random random, Type type, int count) {
    List<Object> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      rows.add(random.nextInt(6) == 0 ? null : pick(random, samples(type)));
    }
    return rows;
  }

  private static List<?> samples(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> List.of(false, true);
      case INT, DATE ->
          List.of(
              Integer.MIN_VALUE,
              Integer.MIN_VALUE + 20,
              -366,
              -31,
              -10,
              -1,
              0,
              1,
              9,
              10,
              31,
              365,
              Integer.MAX_VALUE);
      case FLOAT ->
          List.of(
              Float.NEGATIVE_INFINITY,
              -1f,
              -Float.MIN_VALUE,
              -0f,
              0f,
              Float.MIN_VALUE,
              5f,
              Float.POSITIVE_INFINITY,
              Float.NaN);
      case DOUBLE ->
          List.of(
              Double.NEGATIVE_INFINITY,
              -1d,
              -Double.MIN_VALUE,
              -0d,
              0d,
              Double.MIN_VALUE,
              5d,
              Double.POSITIVE_INFINITY,
              Double.NaN);
      case DECIMAL ->
          Stream.of(
                  "-9999999.90",
                  "-1.29",
                  "-1.28",
                  "-0.01",
                  "0.00",
                  "0.09",
                  "0.10",
                  "1.27",
                  "1.28",
                  "9999999.99")
              .map(BigDecimal::new)
              .toList();
      case STRING ->
          Stream.of(
                  "",
                  "a",
                  "a\0",
                  "a\u007f",
                  "a\u0080",
                  "ab",
                  "aé",
                  "b",
                  "¿",
                  "\ud7ff",
                  "\ue000",
                  "\ufffd",
                  "😀",
                  "😀a",
                  "\udbff\udfff",
                  "a".repeat(17))
              .map(Bytes::utf8)
              .toList();
      case BINARY ->
          Stream.of(
                  new byte[0],
                  new byte[] {0},
                  new byte[] {0, 0},
                  new byte[] {127},
                  new byte[] {-128},
                  new byte[] {1, -1},
                  new byte[] {2},
                  new byte[] {-1},
                  new byte[] {-1, -1})
              .map(Bytes::copyOf)
              .toList();
      default ->
          List.of(
              Long.MIN_VALUE,
              Long.MIN_VALUE + 20,
              -DAY - 1,
              -DAY,
              -10L,
              -1L,
              0L,
              1L,
              9L,
              10L,
              DAY - 1,
              DAY,
              31 * DAY,
              365_000 * DAY,
              Long.MAX_VALUE);
    };
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
