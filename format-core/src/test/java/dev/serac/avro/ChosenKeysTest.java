package dev.serac.avro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.ReadRequest;
import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.MapType;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.storage.MemoryInput;
import dev.serac.storage.MemoryOutput;
import dev.serac.vector.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.avro.file.CodecFactory;
import org.junit.jupiter.api.Test;

class ChosenKeysTest {
  private static final StructType TYPE =
      StructType.of(
          Field.required(1, "bounds", MapType.of(2, Primitive.INT, 3, Primitive.BINARY, true)),
          Field.required(4, "counts", MapType.of(5, Primitive.INT, 6, Primitive.LONG, true)));

  private final Random random = new Random(3);

  private Map<Integer, Object> map(Supplier<Object> values) {
    Map<Integer, Object> map = new LinkedHashMap<>();
    for (int i = random.nextInt(30); i > 0; i--) {
      map.put(random.nextInt(20) << (random.nextInt(3) * 8), values.get());
    }
    return map;
  }

  @Test
  void readsTheChosenKeysAndSkipsOthersOfAnyWidth() {
    List<List<Map<Integer, Object>>> rows = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      rows.add(
          List.of(
              map(() -> Bytes.utf8("é".repeat(random.nextInt(50)))),
              map(() -> random.nextLong() >> random.nextInt(64))));
    }
    MemoryOutput file = new MemoryOutput("f");
    try (AvroWriter writer = new AvroWriter(file, TYPE, "r", Map.of(), CodecFactory.nullCodec())) {
      writer.write(Batch.of(TYPE, rows));
      writer.finish();
    }

    for (Set<Integer> keys : List.<Set<Integer>>of(Set.of(), Set.of(0), Set.of(3, 256))) {
      try (AvroReader reader =
          AvroReader.open(
              new MemoryInput("f", file.toArray()), stored -> ReadRequest.of(TYPE), keys)) {
        assertThat(reader.next().toRows(TYPE))
            .isEqualTo(
                rows.stream()
                    .map(row -> row.stream().map(map -> only(keys, map)).toList())
                    .toList());
      }
    }
  }

  private static Map<Integer, Object> only(Set<Integer> keys, Map<Integer, Object> map) {
    Map<Integer, Object> kept = new HashMap<>(map);
    kept.keySet().retainAll(keys);
    return kept;
  }
}
