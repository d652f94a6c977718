package dev.serac.data.read;

import dev.serac.schema.Bytes;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.FixedType;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded rows of any type, rich in nulls, repeats and extremes. */
public record RandomRows(Random random) {
  private static final List<String> TEXTS =
      List.of("", "a", "b", "naïve", "😀", "long ".repeat(60));
  private static final long MICROS_PER_CENTURY = 3_155_760_000_000_000L;

  public RandomRows(long seed) {
    this(new Random(seed));
  }

  public List<List<Object>> rows(StructType type, int count) {
    return Stream.generate(() -> struct(type)).limit(count).toList();
  }

  public <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private List<Object> struct(Type type) {
    List<Object> values = new ArrayList<>();
    type.children().forEach(field -> values.add(value(field)));
    return values;
  }

  private Object value(Field field) {
    Type type = field.type();
    if (!field.required() && random.nextInt(6) == 0) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> random.nextBoolean();
      case INT -> oneOf(List.of(random.nextInt(40) - 5, random.nextInt(9), Integer.MIN_VALUE));
      case LONG -> oneOf(List.of(random.nextLong(40) - 5, random.nextLong(9), Long.MAX_VALUE));
      case FLOAT -> oneOf(List.of(random.nextFloat(), Float.NaN, Float.NEGATIVE_INFINITY));
      case DOUBLE -> oneOf(List.of(random.nextGaussian(), Double.NaN, -0.0));
      case DECIMAL -> decimal((DecimalType) type);
      case DATE -> random.nextInt(-700_000, 700_000);
      case TIME -> random.nextLong(86_400_000_000L);
      case TIMESTAMP, TIMESTAMPTZ -> random.nextLong(-9 * MICROS_PER_CENTURY, MICROS_PER_CENTURY);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> random.nextLong() / 2;
      case STRING -> Bytes.utf8(oneOf(TEXTS));
      case UUID -> bytes(16);
      case FIXED -> bytes(((FixedType) type).length());
      case BINARY -> bytes(random.nextInt(5));
      case STRUCT -> struct(type);
      case LIST ->
          Stream.generate(() -> value(type.children().get(0))).limit(random.nextInt(4)).toList();
      case MAP -> map(type);
      default -> throw new IllegalArgumentException(type.toString());
    };
  }

  private BigDecimal decimal(DecimalType type) {
    BigInteger most = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
    BigInteger small = BigInteger.valueOf(random.nextInt(-3, 3) * 64L);
    return new BigDecimal(oneOf(List.of(most, most.negate(), small, small)), type.scale());
  }

  private Map<Object, Object> map(Type type) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      map.put(value(type.children().get(0)), value(type.children().get(1)));
    }
    return map;
  }

  private Bytes bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return Bytes.copyOf(bytes);
  }
}
