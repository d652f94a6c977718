package dev.serac.filter;

import static dev.serac.filter.Fixtures.bounded;
import static dev.serac.filter.Fixtures.holding;
import static dev.serac.filter.Fixtures.partition;
import static dev.serac.schema.Primitive.DOUBLE;
import static dev.serac.schema.Primitive.INT;
import static dev.serac.schema.Primitive.LONG;
import static dev.serac.schema.Primitive.STRING;
import static dev.serac.schema.Primitive.TIMESTAMP;
import static dev.serac.schema.Primitive.UUID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;

class PrunerTest {
  private enum Verdict {
    NEVER,
    MAYBE,
    ALWAYS
  }

  private static Term column(Type type) {
    return Term.of(Schema.of(Field.optional(1, "c", type)), "c");
  }

  private static Verdict verdict(Filter filter, Containers container) {
    Pruner pruner = new Pruner(filter);
    if (pruner.mustMatch(container).get(0)) {
      return Verdict.ALWAYS;
    }
    return pruner.mayMatch(container).get(0) ? Verdict.MAYBE : Verdict.NEVER;
  }

  @Test
  void nanIsAboveEveryBound() {
    Filter above = column(DOUBLE).greaterThan(5.0);
    assertThat(verdict(above, holding(DOUBLE, List.of(1.0, Double.NaN)))).isEqualTo(Verdict.MAYBE);
    assertThat(verdict(above, holding(DOUBLE, List.of(1.0, 2.0)))).isEqualTo(Verdict.NEVER);
    assertThat(verdict(above, bounded(DOUBLE, 1.0, 2.0))).isEqualTo(Verdict.MAYBE);
    assertThat(verdict(above.not(), holding(DOUBLE, List.of(1.0, Double.NaN))))
        .isEqualTo(Verdict.MAYBE);
    assertThat(verdict(column(DOUBLE).equal(Double.NaN), holding(DOUBLE, List.of(Double.NaN))))
        .isEqualTo(Verdict.ALWAYS);
  }

  @Test
  void bothZerosAreEqual() {
    assertThat(verdict(column(DOUBLE).atLeast(0.0), holding(DOUBLE, List.of(-0.0))))
        .isEqualTo(Verdict.ALWAYS);
    assertThat(verdict(column(DOUBLE).lessThan(0.0), holding(DOUBLE, List.of(-0.0))))
        .isEqualTo(Verdict.NEVER);
  }

  @Test
  void nanAsABoundIsIgnored() {
    assertThat(verdict(column(DOUBLE).lessThan(1.0), bounded(DOUBLE, Double.NaN, 7.0)))
        .isEqualTo(Verdict.MAYBE);
  }

  @Test
  void nullMatchesNoNegation() {
    Containers nullPartition = partition(INT, Plain.IDENTITY, null);
    assertThat(verdict(column(INT).notEqual(1), nullPartition)).isEqualTo(Verdict.NEVER);
    assertThat(verdict(column(INT).lessThan(5), nullPartition)).isEqualTo(Verdict.NEVER);
    assertThat(verdict(column(INT).equalNullSafe(1).not(), nullPartition))
        .isEqualTo(Verdict.ALWAYS);
    assertThat(verdict(column(INT).in(Arrays.asList(1, null)).not(), holding(INT, List.of(2))))
        .isEqualTo(Verdict.NEVER);
  }

  @Test
  void missingStatisticsMeanMaybe() {
    assertThat(verdict(column(INT).equal(1), bounded(INT, null, null))).isEqualTo(Verdict.MAYBE);
    assertThat(verdict(column(INT).isNull(), bounded(INT, 1, 1))).isEqualTo(Verdict.MAYBE);
    assertThat(verdict(column(INT).equal(1), bounded(INT, 2, null))).isEqualTo(Verdict.NEVER);
  }

  @Test
  void textIsOrderedByCodePoint() {
    assertThat(
            verdict(
                column(STRING).greaterThan("\ufffd"), holding(STRING, List.of(Bytes.utf8("😀")))))
        .isEqualTo(Verdict.ALWAYS);
  }

  @Test
  void uuidRangesAreNotTrusted() {
    Containers signedOrder =
        bounded(
            UUID, "f0000000-0000-0000-0000-000000000000", "f1000000-0000-0000-0000-000000000000");
    assertThat(verdict(column(UUID).equal("f0000000-0000-0000-8000-000000000000"), signedOrder))
        .isEqualTo(Verdict.MAYBE);
    assertThat(verdict(column(UUID).equal("00000000-0000-0000-0000-000000000001"), signedOrder))
        .isEqualTo(Verdict.MAYBE);
  }

  @Test
  void aRangeOfWholeDaysDecidesDayPartitions() {
    LocalDate day = LocalDate.of(2026, 7, 14);
    Term ts = column(TIMESTAMP);
    Filter filter =
        Filter.and(ts.atLeast(day.atStartOfDay()), ts.lessThan(day.plusDays(1).atStartOfDay()));
    assertThat(verdict(filter, partition(TIMESTAMP, Temporal.DAY, day))).isEqualTo(Verdict.ALWAYS);
    assertThat(verdict(filter, partition(TIMESTAMP, Temporal.DAY, day.plusDays(1))))
        .isEqualTo(Verdict.NEVER);
    assertThat(verdict(filter, partition(TIMESTAMP, Temporal.YEAR, 56))).isEqualTo(Verdict.MAYBE);
    assertThat(ts.transformed(Temporal.DAY).equal(day)).isEqualTo(filter);
  }

  @Test
  void periodsThatOldWritersRoundedUpAreKept() {
    Filter filter = column(TIMESTAMP).equal(LocalDateTime.of(1969, 12, 30, 12, 0));
    assertThat(verdict(filter, partition(TIMESTAMP, Temporal.DAY, -1))).isEqualTo(Verdict.MAYBE);
    assertThat(verdict(filter, partition(TIMESTAMP, Temporal.DAY, 0))).isEqualTo(Verdict.NEVER);
  }

  @Test
  void partitionsThatOtherWritersLetWrapAreKept() {
    long wrapped = Long.MIN_VALUE - 2;
    assertThat(verdict(column(LONG).lessThan(0), partition(LONG, new Truncate(10), wrapped)))
        .isEqualTo(Verdict.ALWAYS);
    assertThat(verdict(column(LONG).lessThan(0), partition(LONG, new Truncate(10), 10L)))
        .isEqualTo(Verdict.NEVER);
    int wrappedHour = (int) (Long.MAX_VALUE / 3_600_000_000L);
    assertThat(
            verdict(
                column(TIMESTAMP).atLeast(0L), partition(TIMESTAMP, Temporal.HOUR, wrappedHour)))
        .isEqualTo(Verdict.MAYBE);
  }

  @Test
  void bucketsPruneOnlyListedValues() {
    Bucket bucket = new Bucket(16);
    Containers other = partition(LONG, bucket, (bucket.ofLong(34) + 1) % 16);
    assertThat(verdict(column(LONG).equal(34), other)).isEqualTo(Verdict.NEVER);
    assertThat(verdict(column(LONG).notEqual(34), other)).isEqualTo(Verdict.ALWAYS);
    assertThat(verdict(column(LONG).atLeast(34), other)).isEqualTo(Verdict.MAYBE);
    assertThat(verdict(column(LONG).transformed(bucket).equal(bucket.ofLong(34)), other))
        .isEqualTo(Verdict.NEVER);
  }

  @Test
  void prefixesPruneTruncatedPartitions() {
    Containers ab = partition(STRING, new Truncate(2), "ab");
    assertThat(verdict(column(STRING).startsWith("a"), ab)).isEqualTo(Verdict.ALWAYS);
    assertThat(verdict(column(STRING).startsWith("abc"), ab)).isEqualTo(Verdict.MAYBE);
    assertThat(verdict(column(STRING).startsWith("aa"), ab)).isEqualTo(Verdict.NEVER);
  }

  @Test
  void voidAndUnknownTransformsSayNothing() {
    assertThat(verdict(column(INT).isNotNull(), partition(INT, Plain.VOID, null)))
        .isEqualTo(Verdict.MAYBE);
    assertThat(verdict(column(INT).isNull(), partition(INT, Transform.parse("zorder"), "x")))
        .isEqualTo(Verdict.MAYBE);
  }

  @Test
  void aFilterNestedTooDeeplyIsRefused() {
    Schema schema =
        Schema.of(Field.optional(1, "a", Primitive.INT), Field.optional(2, "b", Primitive.INT));
    Filter a = Term.of(schema, "a").equal(1);
    Filter b = Term.of(schema, "b").equal(1);
    Filter deep = a;
    for (int depth = 1; depth <= Filter.MAX_DEPTH; depth++) {
      deep = depth % 2 == 0 ? Filter.or(deep, a) : Filter.and(deep, b);
    }
    Filter deepest = SerializationUtils.clone(deep);
    assertThat(deepest.complement().predicates()).hasSize(Filter.MAX_DEPTH + 1);
    assertThatThrownBy(() -> Filter.and(deepest, b))
        .hasMessageContaining("more than 200 levels deep");
  }

  @Test
  void tenThousandTermsBecomeOneLeaf() {
    Term term = column(INT);
    Filter filter =
        Filter.or(IntStream.range(0, 10_000).mapToObj(i -> term.equal(i * 10)).toList());
    assertThat(filter).isInstanceOf(Predicate.class);
    assertThat(verdict(filter, bounded(INT, 50_001, 50_009))).isEqualTo(Verdict.NEVER);
    assertThat(verdict(filter, bounded(INT, 50_001, 50_010))).isEqualTo(Verdict.MAYBE);
  }

  @Test
  void aDecimalLiteralMayExceedItsColumnButNotALong() {
    DecimalType type = new DecimalType(3, 2);
    assertThat(verdict(column(type).lessThan(1000), holding(type, List.of(new BigDecimal("9.99")))))
        .isEqualTo(Verdict.ALWAYS);
    assertThatThrownBy(() -> column(type).lessThan(new BigDecimal("1e30")))
        .isInstanceOf(SeracException.class)
        .hasMessageContainingAll("1E+30", "decimal(3, 2)");
  }
}
