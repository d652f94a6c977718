package dev.serac.parquet.write;

import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.FixedType;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Seeded types and rows, with few or many distinct values and few or many nulls in each field. */
public final class SampleRows {
  private static final List<Type> LEAVES =
      List.of(
          Primitive.BOOLEAN,
          Primitive.INT,
          Primitive.LONG,
          Primitive.FLOAT,
          Primitive.DOUBLE,
          Primitive.DATE,
          Primitive.TIME,
          Primitive.TIMESTAMP,
          Primitive.TIMESTAMPTZ,
          Primitive.TIMESTAMP_NS,
          Primitive.STRING,
          Primitive.STRING,
          Primitive.UUID,
          Primitive.BINARY,
          new FixedType(5),
          new DecimalType(9, 2),
          new DecimalType(18, 0),
          new DecimalType(25, 4));
  private static final double[] SPECIAL = {Double.NaN, 0.0, -0.0, Double.NEGATIVE_INFINITY};
  private static final int[] CODE_POINTS = {0, 'a', 'b', 0xE9, 0xD7FF, 0xFFFD, 0x1F600, 0x10FFFF};

  private final long seed;
  private final Random random;
  private int lastId;

  public SampleRows(long seed) {
    this.seed = seed;
    this.random = new Random(seed);
  }

  public StructType struct(int fieldCount, int depth) {
    List<Field> fields = new ArrayList<>();
    while (fields.size() < fieldCount) {
      int id = ++lastId;
      fields.add(Field.of(id, "c" + id, type(depth), random.nextInt(3) == 0));
    }
    return new StructType(fields);
  }

  public List<List<@Nullable Object>> rows(StructType type, int count) {
    return IntStream.range(0, count).mapToObj(row -> row(type)).toList();
  }

  private Type type(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(6)) {
      case 3 -> struct(1 + random.nextInt(3), depth - 1);
      case 4 -> ListType.of(++lastId, type(depth - 1), random.nextBoolean());
      case 5 ->
          MapType.of(++lastId, Primitive.STRING, ++lastId, type(depth - 1), random.nextBoolean());
      default -> LEAVES.get(random.nextInt(LEAVES.size()));
    };
  }

  private List<@Nullable Object> row(StructType type) {
    List<@Nullable Object> values = new ArrayList<>();
    type.fields().forEach(field -> values.add(value(field)));
    return values;
  }

  private @Nullable Object value(Field field) {
    int habit = Math.floorMod(Long.hashCode(seed) + field.id() * 7, 15);
    int nullsInAHundred = new int[] {0, 0, 2, 40, 99}[habit % 5];
    if (!field.required() && random.nextInt(100) < nullsInAHundred) {
      return null;
    }
    if (field.type() instanceof StructType struct) {
      return row(struct);
    }
    if (field.type() instanceof ListType list) {
      return IntStream.range(0, random.nextInt(4)).mapToObj(i -> value(list.element())).toList();
    }
    if (field.type() instanceof MapType map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i = random.nextInt(3); i > 0; i--) {
        entries.put(value(map.key()), value(map.value()));
      }
      return entries;
    }
    int distinct = new int[] {3, 60, 1 << 30}[habit % 3];
    return leaf(field.type(), new Random((seed + random.nextInt(distinct)) * 0x9E3779B97F4A7C15L));
  }

  private static Object leaf(Type type, Random source) {
    double real = source.nextInt(8) == 0 ? SPECIAL[source.nextInt(4)] : source.nextGaussian();
    return switch (type.kind()) {
      case BOOLEAN -> source.nextBoolean();
      case INT, DATE -> source.nextInt();
      case FLOAT -> (float) real;
      case DOUBLE -> real;
      case DECIMAL -> decimal((DecimalType) type, source);
      case STRING -> {
        int[] text = source.ints(source.nextInt(22), 0, 8).map(i -> CODE_POINTS[i]).toArray();
        yield Bytes.utf8(new String(text, 0, text.length));
      }
      case UUID -> bytes(16, source);
      case FIXED -> bytes(((FixedType) type).length(), source);
      case BINARY -> bytes(source.nextInt(80), source);
      default -> source.nextLong();
    };
  }

  private static BigDecimal decimal(DecimalType type, Random source) {
    BigInteger digits = new BigInteger(source.nextInt(type.precision() * 3), source);
    return new BigDecimal(source.nextBoolean() ? digits : digits.negate(), type.scale());
  }

  private static Bytes bytes(int length, Random source) {
    byte[] bytes = new byte[length];
    source.nextBytes(bytes);
    return Bytes.copyOf(bytes);
  }
}
