package dev.serac.deletes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.vector.Batch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeySetTest {
  private final Random random = new Random(5);

  static Stream<List<Type>> keyTypes() {
    return Stream.of(
        List.of(Primitive.LONG),
        List.of(Primitive.STRING),
        List.of(Primitive.STRING, Primitive.STRING),
        List.of(Primitive.LONG, Primitive.STRING));
  }

  @ParameterizedTest
  @MethodSource("keyTypes")
  void agreesWithAHashSetThroughGrowthAndMerging(List<Type> types) {
    StructType type =
        new StructType(
            IntStream.range(0, types.size())
                .mapToObj(i -> Field.optional(i, "k", types.get(i)))
                .toList());
    KeySet merged = KeySet.of(types, 0);
    Set<List<Object>> expected = new HashSet<>();
    for (int file = 0; file < 3; file++) {
      List<List<Object>> keys = Stream.generate(() -> key(types)).limit(300).toList();
      KeySet set = KeySet.of(types, -1);
      set.add(Batch.of(type, keys).columns(), keys.size());
      merged.addAll(set);
      expected.addAll(keys);
    }

    List<List<Object>> probes = Stream.generate(() -> key(types)).limit(2000).toList();
    boolean[] flags = new boolean[probes.size()];
    merged.mark(Batch.of(type, probes).columns(), probes.size(), flags);
    assertThat(merged.size()).isEqualTo(expected.size());
    assertThat(flags).contains(true, false);
    assertThat(IntStream.range(0, flags.length))
        .allMatch(row -> flags[row] == expected.contains(probes.get(row)));
  }

  /** Runs of one letter, so that only their lengths tell ("a", "aa") from ("aa", "a"). */
  private List<Object> key(List<Type> types) {
    List<Object> key = new ArrayList<>();
    for (Type type : types) {
      int number = random.nextInt(-1, random.nextBoolean() ? 6 : 900);
      Object value =
          type == Primitive.LONG
              ? (Object) (long) number
              : Bytes.utf8("a".repeat(number > 895 ? 200_000 : Math.max(0, number)));
      key.add(number < 0 ? null : value);
    }
    return key;
  }
}
