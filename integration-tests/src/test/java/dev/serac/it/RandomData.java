package dev.serac.it;

import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampNTZType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;
import static org.apache.spark.sql.types.DataTypes.createDecimalType;
import static org.apache.spark.sql.types.DataTypes.createMapType;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Seeded Spark types and values, drawn from the edges where table formats have gone wrong. */
public record RandomData(Random random) {
  public static final List<DataType> PRIMITIVES =
      List.of(
          BooleanType,
          IntegerType,
          LongType,
          FloatType,
          DoubleType,
          createDecimalType(9, 2),
          createDecimalType(18, 2),
          createDecimalType(38, 2),
          DateType,
          TimestampType,
          TimestampNTZType,
          StringType,
          BinaryType);

  private static final List<Instant> INSTANTS =
      Stream.of(
              "1500-01-01T00:00:00Z",
              "1969-12-30T12:00:00Z",
              "1969-12-31T23:59:59.999999Z",
              "1970-01-01T00:00:00Z",
              "2026-07-14T09:59:59.999999Z",
              "2026-07-14T10:00:00Z",
              "2026-08-01T00:00:00Z",
              "9999-12-31T23:59:59Z")
          .map(Instant::parse)
          .toList();

  public RandomData(long seed) {
    this(new Random(seed));
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  public boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  public DataType type(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(7)) {
      case 0, 1 -> new StructType().add("a", type(depth - 1)).add("b", type(depth - 1));
      case 2 -> createArrayType(type(depth - 1));
      case 3 -> createMapType(pick(List.of(IntegerType, StringType)), type(depth - 1));
      default -> pick(PRIMITIVES);
    };
  }

  public Object valueOrNull(DataType type) {
    return oneIn(5) ? null : value(type);
  }

  public Object value(DataType type) {
    if (type instanceof StructType struct) {
      return RowFactory.create(
          Arrays.stream(struct.fields()).map(field -> valueOrNull(field.dataType())).toArray());
    }
    if (type instanceof ArrayType array) {
      List<Object> elements = new ArrayList<>();
      random
          .ints(random.nextInt(4))
          .forEach(unused -> elements.add(valueOrNull(array.elementType())));
      return elements;
    }
    if (type instanceof MapType map) {
      Map<Object, Object> entries = new HashMap<>();
      random
          .ints(random.nextInt(3))
          .forEach(unused -> entries.put(value(map.keyType()), valueOrNull(map.valueType())));
      return entries;
    }
    return pick(samples(type));
  }

  private static List<?> samples(DataType type) {
    if (type instanceof DecimalType decimal) {
      String largest = "9".repeat(decimal.precision() - 3) + ".00";
      return Stream.of("-" + largest, "-1.29", "-0.01", "0.00", "0.09", "1.28", largest)
          .map(BigDecimal::new)
          .toList();
    }
    return switch (type.simpleString()) {
      case "boolean" -> List.of(false, true);
      case "int" -> List.of(Integer.MIN_VALUE + 100, -11, -1, 0, 1, 2, 10, Integer.MAX_VALUE);
      case "bigint" ->
          List.of(Long.MIN_VALUE + 100, -11L, -1L, 0L, 1L, 2L, 1L << 32, Long.MAX_VALUE);
      case "float" ->
          List.of(Float.NEGATIVE_INFINITY, -1f, -0f, 0f, 1.5f, Float.POSITIVE_INFINITY, Float.NaN);
      case "double" ->
          List.of(
              Double.NEGATIVE_INFINITY, -1d, -0d, 0d, 1.5d, Double.POSITIVE_INFINITY, Double.NaN);
      case "date" ->
          INSTANTS.stream().map(instant -> LocalDate.ofInstant(instant, ZoneOffset.UTC)).toList();
      case "timestamp" -> INSTANTS;
      case "timestamp_ntz" ->
          INSTANTS.stream()
              .map(instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC))
              .toList();
      case "string" ->
          List.of(
              "",
              "a",
              "a b/c%20",
              "aé",
              "b",
              "\ufffd",
              "😀",
              "a".repeat(17),
              "a".repeat(16) + "b",
              "\udbff\udfff".repeat(17));
      default ->
          List.of(
              new byte[0],
              new byte[] {0},
              new byte[] {1, 2, 3},
              new byte[] {-128},
              new byte[] {-1, -1});
    };
  }
}
